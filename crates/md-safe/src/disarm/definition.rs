//! Link definitions, as loosely as any reader matches them.

use std::ops::Range;

use super::line;
use super::lookahead::Lookahead;
use crate::chars;

const TITLE_OPENERS: [char; 3] = ['"', '\'', '('];

/// What follows the label of something that could be a definition.
pub(super) struct Definition {
    pub(super) url_start: usize,
    /// Whether it could take in later lines.
    runs_on: bool,
}

impl Definition {
    /// The definition whose label the `]` at `close` could end.
    pub(super) fn after(text: &str, close: usize) -> Option<Self> {
        let after_colon = text[close..].strip_prefix("]:")?;
        let url = after_colon.trim_start_matches(is_gap);
        let has_empty_label = text[..close].ends_with("\n\n[");
        if has_empty_label || url.is_empty() || url.starts_with("\n\n") {
            return None;
        }
        let url_start = text.len() - url.len();
        if url.starts_with(line::may_break) {
            return Some(Self {
                url_start,
                runs_on: true,
            });
        }
        let bare_end = url
            .find(|c| is_gap(c) || line::may_break(c))
            .unwrap_or(url.len());
        let bracketed_end = url
            .strip_prefix('<')
            .and_then(|inside| inside.find(['>', '\\', '<', '\n']))
            .map(|at| at + 2);
        // CommonMark ends `<a b>` at the bracket, and marked 0.3 at the space.
        let runs_on = match bracketed_end {
            Some(end) if url[..end].ends_with('\\') => Some(true),
            Some(end) if url[..end].ends_with('>') && end <= bare_end => title_runs_on(&url[end..]),
            Some(end) if url[..end].ends_with('>') => {
                title_runs_on(&url[end..]).max(title_runs_on(&url[bare_end..]))
            }
            _ => title_runs_on(&url[bare_end..]),
        }?;
        Some(Self { url_start, runs_on })
    }
}

fn is_gap(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{a0}')
}

/// Whether a title could take in later lines, or `None` if what follows a URL is no title at all.
fn title_runs_on(after_url: &str) -> Option<bool> {
    let (line, ending) =
        after_url.split_at(after_url.find(line::may_break).unwrap_or(after_url.len()));
    let later = match ending.strip_prefix('\n').or(ending.strip_prefix("\r\n")) {
        Some(later) => later,
        None if ending.is_empty() => "",
        // Readers differ on whether the line ends here.
        None => return Some(true),
    };
    let title = chars::trim(line);
    if title.is_empty() {
        let next = later.trim_start_matches(|c| is_gap(c) || c == '>');
        return Some(next.starts_with(TITLE_OPENERS));
    }

    let inside = title
        .strip_prefix(TITLE_OPENERS)
        .filter(|_| line.starts_with(is_gap))?;
    let closer = if title.starts_with('(') {
        ")"
    } else {
        &title[..1]
    };
    let is_open = !inside.contains(closer) || inside.contains('\\');
    // Only marked lets a title cross a blank line, and only one in double quotes or parentheses.
    let is_cut_off = closer == "'" && later.starts_with('\n');
    (is_open && !is_cut_off || inside.ends_with(['"', '\'', ')'])).then_some(is_open)
}

/// Definitions as marked finds them: ahead of any fence, so that one can swallow an opening line.
pub(super) struct Labels<'a> {
    text: &'a str,
    bracket: Lookahead<'a>,
    /// The `]` that was looked at last, and whether it could end a definition's label.
    last: Option<(usize, bool)>,
    reach: usize,
}

impl<'a> Labels<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text,
            bracket: Lookahead::new(text, b"]"),
            last: None,
            reach: 0,
        }
    }

    /// How far the definitions that were seen could go.
    pub(super) fn reach(&self) -> usize {
        self.reach
    }

    /// Whether a definition may start in `lines`.
    pub(super) fn start_in(&mut self, lines: Range<usize>) -> bool {
        if !self.text[lines.clone()].contains('[') {
            return false;
        }
        let mut found = false;
        for at in line::label_offsets(&self.text[lines.clone()]) {
            if let Some((close, _)) = self.bracket.from(lines.start + at) {
                found |= self.ends_label(close);
            }
        }
        found
    }

    fn ends_label(&mut self, close: usize) -> bool {
        if let Some((_, known)) = self.last.filter(|&(last, _)| last == close) {
            return known;
        }
        let definition = Definition::after(self.text, close);
        if let Some(definition) = &definition {
            let reach = if definition.runs_on {
                self.text.len()
            } else {
                close
            };
            self.reach = self.reach.max(reach);
        }
        self.last = Some((close, definition.is_some()));
        definition.is_some()
    }
}
