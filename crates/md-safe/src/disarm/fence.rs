//! Fences, and whether every reader opens and closes one in the same places.

use super::line::{self, Start};
use super::lists::{BLANK_LINES_ENDING_LIST, Containers};
use crate::chars;

/// A line that some reader could take for the start of a fence.
pub(super) struct Opener<'a> {
    pub(super) prefix: &'a str,
    pub(super) marker: &'a str,
    info: &'a str,
}

impl<'a> Opener<'a> {
    pub(super) fn of(start: &Start<'a>) -> Option<Self> {
        let mark = start.content.chars().next().filter(|c| "`~".contains(*c))?;
        let info = start.content.trim_start_matches(mark);
        let marker = &start.content[..start.content.len() - info.len()];
        let is_code_span = mark == '`' && info.contains('`') && info.trim().contains(' ');
        (marker.len() >= 3 && !is_code_span).then_some(Self {
            prefix: start.prefix,
            marker,
            info,
        })
    }

    /// Where the fence ends in `rest`, the text after this line, if all readers agree on it.
    pub(super) fn agreed_end(
        &self,
        rest: &str,
        containers: &Containers,
        is_for_commonmark: bool,
    ) -> Option<usize> {
        if !self.is_plain(containers, is_for_commonmark) {
            return None;
        }
        let is_nested = !self.prefix.is_empty() || !containers.are_closed();
        let mut blank_lines = 0;
        for (offset, line) in line::with_offsets(rest) {
            let inner = match line.strip_prefix(self.prefix) {
                Some(inner) => inner,
                None if line.trim_end_matches(' ') == self.prefix.trim_end() => "",
                None => return None,
            };
            if self.is_closed_by(inner) {
                return Some(offset + line.len());
            }
            blank_lines = if chars::is_blank(inner) {
                blank_lines + 1
            } else {
                0
            };
            if self.may_be_closed_by(inner)
                || blank_lines >= BLANK_LINES_ENDING_LIST
                    && !containers.are_closed()
                    && !is_for_commonmark
                || is_nested && may_end_container(inner, containers)
            {
                return None;
            }
        }
        None
    }

    fn is_plain(&self, containers: &Containers, is_for_commonmark: bool) -> bool {
        let indent = line::indent(self.prefix);
        let is_placed = match self.prefix {
            "> " => containers.are_closed(),
            _ if indent < self.prefix.len() => false,
            _ if containers.are_disputed() => indent < 4,
            _ => indent < containers.content_column() + 4,
        };
        // marked 0.3 allows one word after the marker, and cmark-gfm miscounts a very long marker.
        let mut info = self.info.trim_matches(' ').chars();
        is_placed
            && self.marker.len() <= 255
            && info.all(|c| {
                !"`~|".contains(c)
                    && (is_for_commonmark || !chars::is_space(c))
                    && !line::may_break(c)
            })
    }

    fn is_closed_by(&self, inner: &str) -> bool {
        let run = inner.trim_end_matches(' ');
        run.starts_with(self.marker) && run.trim_start_matches(&self.marker[..1]).is_empty()
    }

    /// marked 0.3 closes a fence at a marker that ends any line.
    fn may_be_closed_by(&self, inner: &str) -> bool {
        inner.contains(self.marker)
            && inner
                .split(line::may_break)
                .map(chars::trim)
                .any(|line| line.starts_with(self.marker) || line.ends_with(self.marker))
    }
}

/// Whether a line of a fence could end the list or quote around it, for a reader that finds the
/// container's end before it looks inside.
fn may_end_container(inner: &str, containers: &Containers) -> bool {
    let is_rule_or_blank = inner
        .chars()
        .all(|c| "-*_".contains(c) || chars::is_space(c));
    line::has_break(inner)
        || containers.are_disputed() && (Start::of(inner).has_marker() || is_rule_or_blank)
}
