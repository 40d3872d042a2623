//! Takes blank values out of a page, with the delimiters around them.
//!
//! A blank value stays where the text would read differently without it, and is then written as
//! something that does not show.

use std::ops::Range;

use md_safe_places::{BlockKind, HOLE, Hole, Markup, Place, Reading, opens_block};

use super::edits::Edits;
use super::page::Page;
use crate::chars;
use crate::target::Site;

pub(super) fn remove(page: &Page, reading: &Reading, _: &Site) -> Edits {
    let mut edits = Edits::default();
    let is_blank = |index: &usize| chars::is_blank(page.value(*index));
    if !(0..page.count()).any(|index| is_blank(&index)) {
        return edits;
    }
    let blanks = || {
        (0..page.count())
            .filter(is_blank)
            .map(|index| (&reading.holes[index], page.value(index)))
    };
    let mut gaps = Gaps {
        text: &page.text,
        gone: vec![false; page.text.len()],
    };
    for (hole, _) in blanks() {
        gaps.gone[hole.at] = match hole.place {
            Place::Prose | Place::Code(_) | Place::Info(_) => true,
            Place::Html(Markup::Text) => hole.block.kind == BlockKind::Html && hole.line.len() == 1,
            _ => false,
        };
    }
    for (hole, _) in blanks() {
        if let Place::Code(span) = &hole.place {
            let width = page.text[span.clone()]
                .bytes()
                .take_while(|&it| it == b'`')
                .count();
            match gaps.trim(span.start + width..span.end - width).is_empty() {
                true => gaps.gone[span.clone()].fill(true),
                false => gaps.gone[hole.at] = false,
            }
        }
    }
    reading.pairs.iter().for_each(|pair| gaps.tighten(pair));

    let mut done = 0;
    for (hole, value) in blanks() {
        if hole.at < done || !gaps.gone[hole.at] {
            continue;
        }
        let start = hole.at
            - gaps.gone[done..hole.at]
                .iter()
                .rev()
                .take_while(|it| **it)
                .count();
        done = hole.at + gaps.gone[hole.at..].iter().take_while(|it| **it).count();
        gaps.close(hole, value, start..done, &mut edits);
    }
    edits
}

struct Gaps<'a> {
    text: &'a str,
    /// For each byte, whether it goes.
    gone: Vec<bool>,
}

impl Gaps<'_> {
    /// `range` without the spaces and what is gone at either end.
    fn trim(&self, range: Range<usize>) -> Range<usize> {
        let shows = |at: &usize| !self.gone[*at] && self.text.as_bytes()[*at] != b' ';
        let start = range.clone().find(shows).unwrap_or(range.end);
        start
            ..(start..range.end)
                .rfind(shows)
                .map_or(start, |last| last + 1)
    }

    /// Drops emphasis around nothing, and the spaces that are left just inside any other.
    fn tighten(&mut self, [opener, closer]: &[Range<usize>; 2]) {
        let inside = self.trim(opener.end..closer.start);
        if inside.is_empty() {
            self.gone[opener.start..closer.end].fill(true);
        } else {
            self.gone[opener.end..inside.start].fill(true);
            self.gone[inside.end..closer.start].fill(true);
        }
    }

    /// Decides what takes the place of `gap`, whose first value is that of `hole`.
    fn close(&self, hole: &Hole, value: &str, gap: Range<usize>, edits: &mut Edits) {
        let (text, block) = (self.text, &hole.block);
        let line_end = hole.line.end.max(gap.end);
        let (before, after) = (
            &text[hole.line.start.min(gap.start)..gap.start],
            &text[gap.end..line_end],
        );
        let rest = self.trim(gap.end..line_end);
        let is_hollow_label = (hole.prose.label.clone()).is_some_and(|label| {
            gap.start == label.start
                && self.trim(label.clone()).is_empty()
                && !text[..label.start].ends_with("![")
        });
        let stays = match (before.as_bytes().last(), after.as_bytes().first()) {
            _ if is_hollow_label => true,
            (None, _) if rest.is_empty() => block.interrupts || block.kind == BlockKind::Heading,
            (None, Some(b' ' | b'\t')) => {
                after.starts_with("  ")
                    || opens_block(&text[rest.start..line_end])
                    || block.kind == BlockKind::Cell
            }
            (None, _) => block.kind == BlockKind::Cell && !after.ends_with('|'),
            (Some(b'!'), Some(b'[')) | (Some(b']'), Some(b'(' | b'[' | b':')) => true,
            (Some(b'\\' | b'<' | b'&'), next) => next != Some(&b' '),
            (Some(last), Some(next)) if last == next && b"`*_~$".contains(last) => true,
            // `-{} a` is no list, and `#{}` no heading.
            _ => {
                before.len() < 12
                    && !opens_block(&before_letter(before))
                    && opens_block(&[before, after].concat())
            }
        };
        if stays {
            return edits.replace_value(gap, "", "");
        }
        let is_padding = gap.len() == 1
            && !before.is_empty()
            && !after.trim().is_empty()
            && hole.place == Place::Prose
            && hole.prose.runs.iter().all(Option::is_none);
        match hole.place {
            // A blank line would end the HTML.
            Place::Html(_) => {
                edits.replace(text[..gap.start].rfind('\n').unwrap_or(0)..gap.end, "")
            }
            // More spaces after its marker would move an item's margin.
            _ if before.is_empty() && block.opens_item && after.starts_with(' ') => {
                edits.replace(gap.start..gap.end + 1, "")
            }
            _ if !is_padding => edits.replace(gap, ""),
            _ if value.bytes().all(|it| it == b' ') => edits.replace(gap, value),
            _ => edits.replace(gap, " "),
        }
    }
}

/// `text`, as it was read with a value after it.
fn before_letter(text: &str) -> String {
    format!("{text}{}", char::from(HOLE))
}
