//! Takes blank values out of a page, with the delimiters around them.
//!
//! A blank value stays where the text would read differently without it, and is then written as
//! something that does not show.

use std::ops::Range;

use md_safe_places::{BlockKind, HOLE, Hole, Place, Reading, opens_block};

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
        holes: &reading.holes,
        gone: vec![false; page.text.len()],
    };
    for (hole, _) in blanks() {
        gaps.gone[hole.at] = match hole.place {
            Place::Prose | Place::Code(_) | Place::Info(_) => true,
            Place::Html(_) | Place::Title(_) => {
                hole.block.kind != BlockKind::Verbatim && hole.line.len() == 1
            }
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

    let (mut done, mut next) = (0, 0);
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
        next = gaps.next_shown(done.max(next));
        gaps.close(hole, value, start..done, next, &mut edits);
    }
    edits
}

struct Gaps<'a> {
    text: &'a str,
    holes: &'a [Hole],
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

    fn next_shown(&self, from: usize) -> usize {
        let shows =
            |at: &usize| !self.gone[*at] && !self.text.as_bytes()[*at].is_ascii_whitespace();
        (from..self.text.len())
            .find(shows)
            .unwrap_or(self.text.len())
    }

    /// Whether the line of `hole` lacks the markers of its containers, and is in them as it follows text.
    fn is_lazy(&self, hole: &Hole) -> bool {
        let lead = self.text[..hole.line.start].rsplit(['\n', '\r']).next();
        let width =
            |it: &str| it.len() + 3 * it.matches('\t').count() + usize::from(it.ends_with('>'));
        lead.map(width) < hole.block.prefix.as_deref().map(str::len)
    }

    /// Whether a blank line at `hole` would put what shows `next` out of its item, quote or table.
    fn would_drop(&self, hole: &Hole, next: usize) -> bool {
        let block = &hole.block;
        match self.holes.binary_search_by_key(&next, |it| it.at) {
            Ok(index) => {
                let later = &self.holes[index];
                let is_row = [block.kind, later.block.kind] == [BlockKind::Cell; 2];
                later.at == later.line.start
                    && (is_row || next < block.range.end && self.is_lazy(later))
            }
            Err(_) => {
                let is_quoted = block.prefix.as_deref().is_some_and(|it| it.contains('>'));
                is_quoted && self.text[next..].starts_with('>') && self.is_lazy(hole)
            }
        }
    }

    /// Decides what takes the place of `gap`, whose first value is that of `hole`.
    fn close(&self, hole: &Hole, value: &str, gap: Range<usize>, next: usize, edits: &mut Edits) {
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
        let is_emphasized =
            hole.prose.is_emphasized() && !text[gap.clone()].contains(['*', '_', '~']);
        let is_first = gap.start <= block.range.start && block.kind != BlockKind::Cell;
        let is_held = before.is_empty()
            && rest.is_empty()
            && (matches!(hole.place, Place::Html(_) | Place::Title(_))
                || is_emphasized
                || hole.prose.label.is_some()
                || self.would_drop(hole, next));
        // A blank line would end what holds the value, so its line goes too.
        if is_held && !is_first {
            let above = text[..gap.start].rfind(['\n', '\r']).unwrap_or(0);
            let start = above
                - usize::from(text[..above].ends_with('\r') && text[above..].starts_with('\n'));
            return edits.replace(start..gap.end, "");
        }
        let stays = match (before.as_bytes().last(), after.as_bytes().first()) {
            _ if is_hollow_label || is_held => true,
            _ if is_emphasized && (before.is_empty() || rest.is_empty()) => true,
            (None, _) if rest.is_empty() => {
                block.interrupts && is_first || block.kind == BlockKind::Heading
            }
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
        match is_padding {
            // More spaces after its marker would move an item's margin.
            _ if before.is_empty() && block.opens_item && after.starts_with(' ') => {
                edits.replace(gap.start..gap.end + 1, "")
            }
            false => edits.replace(gap, ""),
            true if value.bytes().all(|it| it == b' ') => edits.replace(gap, value),
            true => edits.replace(gap, " "),
        }
    }
}

/// `text`, as it was read with a value after it.
fn before_letter(text: &str) -> String {
    format!("{text}{}", char::from(HOLE))
}
