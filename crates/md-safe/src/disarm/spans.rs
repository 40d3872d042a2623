//! The code spans that every reader sees.
//!
//! marked 0.3, and so Mattermost, matches constructs from the left with no regard for code. Anything
//! opened before a span that can close inside it takes the span's first backtick, and frees the
//! rest. From there on backticks pair up differently, so no later span can be relied on either.

use std::ops::Range;

use super::line;
use super::lookahead::Lookahead;
use crate::chars;

/// cmark-gfm and comrak know no longer delimiter.
const WIDEST_DELIMITER: usize = 80;

/// The agreed spans of a stretch that is not HTML, in order.
pub(super) fn agreed(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let Some(last_backtick) = text.rfind('`') else {
        return spans;
    };
    let mut open = Open::new(text);
    let mut at = 0;
    while at <= last_backtick {
        at = match text.as_bytes()[at] {
            b'`' => match span_at(text, at).filter(|span| !open.can_take(span.clone())) {
                Some(span) => {
                    spans.push(span.clone());
                    span.end
                }
                None => break,
            },
            b'\\' if text[at + 1..].starts_with(['\\', '`']) && !open.url => {
                // A closer does not mind backslashes, so an escaped backtick can end a link's label.
                if open.bracket || text[at + 1..].starts_with("``") {
                    break;
                }
                at + 2
            }
            _ => open.advance(at),
        };
    }
    spans
}

/// The span that opens at `start`, if it closes on the same line.
fn span_at(text: &str, start: usize) -> Option<Range<usize>> {
    let after_run = |at: usize| text.len() - text[at..].trim_start_matches('`').len();
    let mut end = after_run(start);
    let width = end - start;
    loop {
        let run = end + text[end..].find(|c| c == '`' || line::may_break(c))?;
        end = after_run(run);
        if end == run || width > WIDEST_DELIMITER {
            return None;
        }
        if end - run == width {
            return Some(start..end);
        }
    }
}

/// What may have been opened so far, outside code.
struct Open<'a> {
    text: &'a str,
    table: bool,
    star: bool,
    underscore: bool,
    tilde: bool,
    dollar: bool,
    bracket: bool,
    /// The current word may be a URL, which runs to the next space.
    url: bool,
    dot: bool,
    /// The end of the last emphasis that is known to be closed.
    emphasis_end: usize,
    /// A tag, a destination or a reference may run as far as this.
    reach: usize,
    tag_end: Lookahead<'a>,
    label_end: Lookahead<'a>,
    last_tag_end: usize,
}

impl<'a> Open<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            table: text.contains('|') && text.split(line::may_break).any(line::is_delimiter_row),
            star: false,
            underscore: false,
            tilde: false,
            dollar: false,
            bracket: false,
            url: false,
            dot: false,
            emphasis_end: 0,
            reach: 0,
            tag_end: Lookahead::new(text, b">\"'\n\r"),
            label_end: Lookahead::new(text, b"]"),
            last_tag_end: text.rfind('>').unwrap_or(0),
        }
    }

    fn can_take(&self, span: Range<usize>) -> bool {
        let code = &self.text[span.clone()];
        // marked 0.3 skips the spaces, and takes the closing backtick for content.
        chars::is_blank(code.trim_matches('`'))
            || self.url
            || span.start < self.reach
            || span.start < self.emphasis_end && self.emphasis_end < span.end
            || self.table && code.contains('|')
            || self.star && code.contains('*')
            || self.tilde && code.contains('~')
            || self.dollar && code.contains('$')
            || self.underscore && can_close_underscore(code)
// Mattermost emphasises any one character between underscores.
|| self.text[..span.start].ends_with('_') && code.starts_with("`_")
            || self.bracket && !has_flat_brackets(code)
    }

    /// Takes in the byte at `at`, and says where to go on.
    fn advance(&mut self, at: usize) -> usize {
        let byte = self.text.as_bytes()[at];
        if !byte.is_ascii() {
            return at + 1;
        }
        let (before, after) = (&self.text[..at], &self.text[at + 1..]);
        match byte {
            b' ' | b'\n' => (self.url, self.dot) = (false, false),
            b':' => {
                self.url |= after.starts_with(|c: char| c.is_alphanumeric() || "/%".contains(c))
            }
            b'w' | b'W' => self.url |= after.get(..2).is_some_and(|w| w.eq_ignore_ascii_case("ww")),
            b'.' => self.dot = true,
            b'/' => self.url |= self.dot,
            b'_' => self.underscore = true,
            b'~' => self.tilde = true,
            b'$' => self.dollar = true,
            b'[' => self.bracket = true,
            b'*' if at >= self.emphasis_end && !is_bullet(before, after) => {
                match closed_emphasis(before, &self.text[at..]) {
                    Some(length) => self.emphasis_end = at + length,
                    None => self.star = true,
                }
            }
            b'<' if at < self.last_tag_end && !after.starts_with(' ') => {
                let is_comment = after.starts_with(['!', '?']);
                self.reach = self.reach.max(match self.tag_end.from(at) {
                    Some((end, b'>')) if !is_comment => end,
                    _ => self.last_tag_end,
                });
            }
            b']' if self.bracket
                && after.starts_with('(')
                && !is_plain_destination(&after[1..]) =>
            {
                self.reach = self.text.len();
            }
            b']' if after.trim_start().starts_with('[') => {
                let end = self.label_end.from(at + 1);
                self.reach = self.reach.max(end.map_or(0, |(end, _)| end));
            }
            _ => {}
        }
        at + 1
    }
}

fn is_bullet(before: &str, after: &str) -> bool {
    before.is_empty() && after.starts_with(' ')
}

/// The length of the `*word*` or `**words**` that `text` starts with, if nothing in it can end
/// something else and so leave the closing stars to open a new emphasis.
fn closed_emphasis(before: &str, text: &str) -> Option<usize> {
    let stars = if text.starts_with("**") { "**" } else { "*" };
    let inner = &text[stars.len()..];
    let (words, rest) =
        inner.split_at(inner.find(|c| "*_~$[])<>|\\".contains(c) || line::may_break(c))?);
    let is_closed = (before.is_empty() || before.ends_with([' ', '\n']))
        && words.starts_with(char::is_alphanumeric)
        && !words.ends_with(chars::is_space)
        && !words.contains("://")
        && rest
            .strip_prefix(stars)
            .is_some_and(|after| !after.starts_with('*'));
    is_closed.then_some(words.len() + 2 * stars.len())
}

fn can_close_underscore(code: &str) -> bool {
    let mut after_each = code.split('_').skip(1);
    after_each.any(|after| !after.starts_with(|c: char| c.is_ascii_alphanumeric()))
}

/// Whether the brackets in `code` are whole pairs with none inside another, which end no label.
fn has_flat_brackets(code: &str) -> bool {
    let mut brackets = code.matches(['[', ']']);
    while let Some(first) = brackets.next() {
        if (first, brackets.next()) != ("[", Some("]")) {
            return false;
        }
    }
    // In a label, marked ends a span at any run of backticks, and then minds backslashes.
    let has_inner_run = code.trim_matches('`').contains('`');
    !(code.contains("\\[") || code.contains("\\]") || has_inner_run && code.contains(']'))
}

/// Whether `rest`, which follows `](`, ends at its first `)` for every reader.
fn is_plain_destination(rest: &str) -> bool {
    rest.find(['(', ')', '`', '<', '\\', '\n'])
        .is_some_and(|end| {
            let inside = &rest[..end];
            let titles_close = !inside.contains('\'')
                && (!inside.contains('"')
                    || inside.ends_with('"') && inside.matches('"').count() == 2);
            rest[end..].starts_with(')') && titles_close
        })
}
