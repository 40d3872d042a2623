//! The inline constructs of one line.

use crate::Context;
use std::ops::Range;

#[derive(Default)]
pub(super) struct Inlines {
    /// The content of each construct. An inner one comes before the one around it.
    spans: Vec<(Range<usize>, Context)>,
    /// Whether there is a link or bold text, which little but Markdown has.
    pub(super) is_distinctive: bool,
}

impl Inlines {
    pub(super) fn of(line: &str) -> Self {
        let mut inlines = Self {
            spans: Vec::new(),
            is_distinctive: has_bold(line),
        };
        let (mut at, mut brackets) = (0, Vec::new());
        while let Some(&byte) = line.as_bytes().get(at) {
            at = match byte {
                b'\\' => at + 2,
                b'`' => inlines.code_span(line, at),
                b'<' => inlines.tag(line, at),
                b'[' => {
                    brackets.push(at);
                    at + 1
                }
                b']' => brackets
                    .pop()
                    .map_or(at + 1, |open| inlines.link(line, open, at)),
                _ => at + 1,
            };
        }
        inlines
    }

    pub(super) fn context_at(&self, offset: usize) -> Option<Context> {
        self.spans
            .iter()
            .find(|(range, _)| range.contains(&offset))
            .map(|(_, context)| *context)
    }

    /// This and the methods below return where to read on.
    fn code_span(&mut self, line: &str, open: usize) -> usize {
        let run_at = |at: usize| line[at..].bytes().take_while(|byte| *byte == b'`').count();
        let start = open + run_at(open);
        let mut at = start;
        while let Some(close) = line[at..].find('`').map(|found| at + found) {
            at = close + run_at(close);
            if at - close == start - open {
                self.spans.push((start..close, Context::CodeSpan));
                return at;
            }
        }
        start
    }

    /// The attributes of a tag.
    fn tag(&mut self, line: &str, open: usize) -> usize {
        let rest = &line[open + 1..];
        match rest.find(['<', '>']).map(|length| &rest[..length]) {
            Some(tag)
                if tag.starts_with(|c: char| c.is_ascii_alphabetic()) && tag.contains("=\"") =>
            {
                self.spans.push((open..open + 1 + tag.len(), Context::Html));
                open + 1 + tag.len()
            }
            _ => open + 1,
        }
    }

    fn link(&mut self, line: &str, open: usize, close: usize) -> usize {
        let (before, after) = (&line[..open], &line[close + 1..]);
        let start = close + 2;
        if let Some(rest) = after.strip_prefix('(') {
            let length = closing_parenthesis(rest);
            let inside = &rest[..length.unwrap_or(rest.len())];
            let (destination, title) = inside.trim().split_once(' ').unwrap_or((inside, ""));
            if !title.is_empty() && !title.starts_with(['"', '\'']) {
                return close + 1;
            }
            // `table[i](x)` and `vec![a](b)` are code.
            let is_index = before
                .trim_end_matches('!')
                .ends_with(|c: char| c.is_alphanumeric() || matches!(c, ']' | ')' | '_'));
            self.is_distinctive |= !is_index && length.is_some() && !destination.is_empty();
            self.spans.push((open + 1..close, Context::LinkLabel));
            self.spans
                .push((start..start + destination.len(), Context::LinkDestination));
            return start + inside.len();
        }
        let is_definition = before.is_empty()
            && after
                .strip_prefix(": ")
                .is_some_and(|rest| !rest.trim().contains(' '));
        if is_definition {
            self.spans
                .push((start..line.len(), Context::LinkDestination));
        }
        if is_definition || after.starts_with('[') || before.ends_with(']') {
            self.spans.push((open + 1..close, Context::LinkLabel));
        }
        close + 1
    }
}

fn closing_parenthesis(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })
}

/// `**word**`, but not a glob, a power or a row of stars.
fn has_bold(line: &str) -> bool {
    let parts: Vec<&str> = line.split("**").collect();
    let is_edge = |c: char| c.is_whitespace() || matches!(c, '*' | '/');
    parts.windows(3).any(|parts| {
        let (before, inside) = (parts[0], parts[1]);
        !before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '/' | '*' | ')'))
            && inside.contains(char::is_alphanumeric)
            && !inside.starts_with(is_edge)
            && !inside.ends_with(is_edge)
            && !parts[2].starts_with(|c: char| c.is_alphanumeric() || c == '*')
    })
}
