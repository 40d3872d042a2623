//! Which white space in and around a showing is the value's.

use std::ops::Range;

use crate::align::{Showing, Sought};
use crate::chars::{count, is_line_break, is_visible};

/// Bytes of the hostile render, and what takes their place.
type Replacement = (Range<usize>, String);

/// Bytes between two pieces of a value that hold a line break and are the formatter's.
pub(crate) struct Join(pub(crate) Range<usize>);

/// Puts `stand_in` in each gap that is only white space. The other line breaks go to `joins`.
pub(super) fn inner(
    showing: &Showing,
    value: &[char],
    source: &str,
    stand_in: char,
    joins: &mut Vec<Join>,
) -> Vec<Replacement> {
    let mut replacements = Vec::new();
    // Where the line starts once the gaps so far are filled.
    let mut line_start = source[..showing.source().start]
        .rfind('\n')
        .map_or(0, |at| at + 1);
    let mut is_in_url = ends_in_bare_url(&source[line_start..showing.source().start]);
    for pair in showing.owned.windows(2) {
        let gap = pair[0].source.end..pair[1].source.start;
        let written = &source[gap.clone()];
        let is_white = !written.contains(is_visible);
        let ends_url = written.contains(char::is_whitespace) && std::mem::take(&mut is_in_url);
        let Some(last_break) = written.rfind('\n') else {
            // With a stand-in for that space, a bare URL would run on into the formatter's text.
            if ends_url {
                continue;
            }
            replacements.extend((is_white && !gap.is_empty()).then(|| (gap, stand_in.to_string())));
            continue;
        };
        let own = String::from_iter(&value[pair[0].positions.end..pair[1].positions.start]);
        let (own_indent, has_blank_line) = (indent_of(&own), count(written, "\n") > 1);
        // A heading cannot hold a second paragraph, and an indent that the value lacks was meant.
        let is_choice = (is_heading(&source[line_start..])
            && (has_blank_line || !own.contains(is_line_break)))
            || (has_blank_line && width(indent_of(written)) > width(own_indent));
        if is_white && !is_choice {
            replacements.push((gap, stand_in.to_string()));
            continue;
        }
        let prefix = written[last_break..].strip_suffix(own_indent);
        if width(own_indent) >= 4 && prefix.is_some_and(|prefix| prefix.ends_with([' ', '\n'])) {
            replacements.push((gap.end - own_indent.len()..gap.end, String::new()));
        }
        line_start = gap.start + last_break + 1;
        // The two pieces may be of two showings, with words of either author between them.
        let is_apart = own.contains(char::is_alphanumeric)
            || !own.contains(char::is_whitespace) && written.contains(char::is_alphabetic);
        joins.extend((!is_apart).then_some(Join(gap)));
    }
    replacements
}

/// Gives each end of the showing the white space that the marker had there.
pub(super) fn outer(
    showing: &Showing,
    value: &Sought<'_>,
    clean: &str,
    source: &str,
) -> Vec<Replacement> {
    if !showing.is_framed {
        return Vec::new();
    }
    let lower = clean.to_ascii_lowercase();
    let markers: Vec<usize> = lower
        .match_indices(value.marker)
        .map(|(at, _)| at)
        .collect();
    let own = showing.source();
    let start = showing.owned[0].positions.start;
    let end = showing.owned[showing.owned.len() - 1]
        .positions
        .end
        .min(value.text.len());

    let left = Side::before(&source[..own.start]);
    let usual = markers.iter().map(|at| Side::before(&clean[..*at]));
    let line = source[..own.start - left.space.len()].rsplit('\n').next();
    let ends_url = !left.space.contains('\n') && line.is_some_and(ends_in_bare_url);
    let left = (left
        .without(&value.text[..start], usual)
        .filter(|_| !ends_url))
    .map(|usual| (own.start - left.space.len()..own.start, usual.to_owned()));
    let right = Side::after(&source[own.end..]);
    let usual = markers
        .iter()
        .map(|at| Side::after(&clean[at + value.marker.len()..]));
    // Spaces before the value's first break end a line, and indent none.
    let edge = &value.text[end..];
    let edge = &edge[edge.iter().take_while(|c| !is_line_break(**c)).count()..];
    let right = (right.without(edge, usual))
        .map(|usual| (own.end..own.end + right.space.len(), usual.to_owned()));
    left.into_iter().chain(right).collect()
}

/// The white space on one side of a value, and the marks beyond it.
#[derive(Clone, Copy)]
struct Side<'a> {
    space: &'a str,
    marks: &'a str,
}

impl<'a> Side<'a> {
    fn before(text: &'a str) -> Self {
        let rest = text.trim_end_matches(|c| !is_visible(c));
        let mark = rest.chars().next_back().filter(char::is_ascii_punctuation);
        Self {
            space: &text[rest.len()..],
            marks: &rest[rest.trim_end_matches(|c| Some(c) == mark).len()..],
        }
    }

    fn after(text: &'a str) -> Self {
        let rest = text.trim_start_matches(|c| !is_visible(c));
        let mark = rest.chars().next().filter(char::is_ascii_punctuation);
        Self {
            space: &text[..text.len() - rest.len()],
            marks: &rest[..rest.len() - rest.trim_start_matches(|c| Some(c) == mark).len()],
        }
    }

    /// What decides how the space is read. Padding does not.
    fn effect(self) -> (usize, usize, bool) {
        let has_space = self.space.contains(char::is_whitespace);
        (
            count(self.space, "\n"),
            width(indent_of(self.space)),
            has_space,
        )
    }

    /// The white space of the `usual` side that this would be but for `own`, the value's edge.
    fn without<'u>(self, own: &[char], usual: impl Iterator<Item = Side<'u>>) -> Option<&'u str> {
        let alike: Vec<Side<'u>> = usual.filter(|usual| usual.marks == self.marks).collect();
        if alike.iter().any(|usual| usual.effect() == self.effect()) {
            return None;
        }
        let own_breaks = own.iter().filter(|c| is_line_break(**c)).count();
        let has_indent = own.iter().any(|c| matches!(c, ' ' | '\t'));
        let (breaks, indent, has_space) = self.effect();
        let explains = |usual: &&Side<'_>| {
            let (usual_breaks, usual_indent, is_spaced) = usual.effect();
            (usual_breaks..=usual_breaks + own_breaks).contains(&breaks)
                && (has_space || !is_spaced)
                && (indent <= usual_indent || has_indent || breaks > usual_breaks)
        };
        let nearest = alike
            .iter()
            .filter(explains)
            .max_by_key(|usual| usual.effect());
        nearest.map(|usual| usual.space)
    }
}

/// The spaces and tabs that start the last line of `gap`, if it has several lines.
fn indent_of(gap: &str) -> &str {
    let line = gap.rsplit_once(is_line_break).map_or("", |(_, line)| line);
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn width(indent: &str) -> usize {
    indent.len() + 3 * count(indent, "\t")
}

fn ends_in_bare_url(line: &str) -> bool {
    let (before, word) = line.rsplit_once(' ').unwrap_or(("", line));
    let is_bare = |start: usize| {
        let lead = &word[..start];
        !lead.contains(['<', '"', '\'']) && count(lead, "](") <= count(lead, ")")
    };
    let starts = ["http://", "https://", "www."].map(|start| word.rfind(start));
    let is_url = starts.into_iter().flatten().any(is_bare);
    is_url && !before.ends_with("]:")
}

fn is_heading(line: &str) -> bool {
    let content = line.trim_start_matches(|c: char| " >-*+.".contains(c) || c.is_ascii_digit());
    content.starts_with('#') && content.trim_start_matches('#').starts_with(' ')
}
