//! Cuts a text into the stretches that are not a code block to every reader.

use std::ops::Range;

use super::fence::Opener;
use super::line::{self, Start};
use super::lists::Containers;
use super::{definition, html_block};

/// Text that no inline construct reaches into or out of. It may be several blocks.
pub(super) struct Stretch {
    pub(super) range: Range<usize>,
    /// Some reader may pass it through as HTML, where backticks mean nothing.
    pub(super) may_be_html: bool,
}

/// With `is_for_commonmark`, marked 0.3's ways with fences and closing tags do not count.
pub(super) fn stretches(text: &str, is_for_commonmark: bool) -> Vec<Stretch> {
    let mut html = html_block::Blocks::new(text, is_for_commonmark);
    let mut definitions = definition::Labels::new(text);
    let mut containers = Containers::default();
    let mut stretches: Vec<Stretch> = Vec::new();
    // After a fence that readers dispute, one's opening line may be another's closing line.
    let mut in_step = true;
    let mut after_blank = true;
    let mut after_block = true;
    let mut fence_end = 0;

    for (offset, line) in line::with_offsets(text) {
        if offset < fence_end {
            continue;
        }
        let mut end = offset + line.len();
        let in_html = offset < html.reach() || !after_block && ends_in_html(&stretches);
        let start = Start::of(line);
        if line.is_empty() {
            containers.advance(line, &start, after_blank);
            html.pass_blank_line();
            after_blank = true;
            after_block = offset >= html.reach();
            continue;
        }

        in_step = in_step && !line::has_break(line);
        let is_indented = line.starts_with("    ") || line.starts_with('\t');
        let may_be_code = in_step && !in_html;
        if may_be_code && is_indented && after_blank && containers.are_closed() && start.quotes == 0
        {
            continue;
        }
        containers.advance(line, &start, after_blank);
        after_blank = false;

        // marked lets a fence follow a task's box.
        in_step = in_step && (start.past_marks()).is_none_or(|rest| Opener::of(&rest).is_none());
        let opener = Opener::of(&start).filter(|_| in_step);
        if let Some(opener) = &opener {
            let body = text[end..].find('\n').map_or(text.len(), |at| end + at + 1);
            let agreed = opener
                .agreed_end(&text[body..], &containers, is_for_commonmark)
                .filter(|length| {
                    let is_cut = definitions.reach() > offset
                        || !containers.are_closed() && definitions.start_in(body..body + length);
                    // A reader that takes the whole of it for HTML is in step again after it.
                    let is_whole =
                        || containers.are_closed() && !html.may_end_in(offset..body + length);
                    !is_cut && (!in_html || is_whole())
                });
            in_step = agreed.is_some();
            if let Some(length) = agreed {
                (fence_end, end) = (body + length, body + length);
                if !in_html {
                    after_block = true;
                    continue;
                }
            }
        }

        let is_fence = opener.is_some() && in_step;
        if !is_fence {
            definitions.start_in(offset..end);
        }
        let may_be_html = !is_fence && html.start_in(offset..end) || in_html || start.may_be_cut();
        match stretches.last_mut() {
            Some(last) if !after_block => {
                last.range.end = end;
                last.may_be_html |= may_be_html;
            }
            _ => stretches.push(Stretch {
                range: offset..end,
                may_be_html,
            }),
        }
        after_block = false;
    }
    stretches
}

fn ends_in_html(stretches: &[Stretch]) -> bool {
    stretches.last().is_some_and(|last| last.may_be_html)
}
