//! Reads `// md-gate: allow EXPRESSION: reason` comments.

use proc_macro2::{TokenStream, TokenTree};
use std::ops::Range;

const MARKER: &str = "md-gate:";

pub(crate) struct Allow {
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) expression: String,
    pub(crate) has_reason: bool,
}

impl Allow {
    /// Whether it excuses `expression`. Spacing and a leading `&` make no difference.
    pub(crate) fn excuses(&self, expression: &str) -> bool {
        fn significant(text: &str) -> impl Iterator<Item = char> {
            text.trim_start_matches('&')
                .chars()
                .filter(|c| !c.is_whitespace())
        }
        self.has_reason && significant(&self.expression).eq(significant(expression))
    }
}

pub(super) fn find(code: &str, tokens: TokenStream) -> Vec<Allow> {
    if !code.contains(MARKER) {
        return Vec::new();
    }
    let literals = literal_ranges(tokens);
    let mut allows = Vec::new();
    let mut offset = 0;
    for (index, line) in code.split_inclusive('\n').enumerate() {
        let in_literal = |at: usize| {
            let next = literals.partition_point(|range| range.end <= offset + at);
            literals
                .get(next)
                .is_some_and(|range| range.contains(&(offset + at)))
        };
        if let Some((at, _)) = line.match_indices("//").find(|(at, _)| !in_literal(*at))
            && let Some(directive) = line[at + 2..].trim().strip_prefix(MARKER)
            && let Some(rest) = directive.trim_start().strip_prefix("allow")
            && rest
                .chars()
                .next()
                .is_none_or(|c| c.is_whitespace() || c == ':')
        {
            let (expression, reason) = split_reason(rest);
            allows.push(Allow {
                line: index + 1,
                column: line[..at].chars().count() + 1,
                expression: expression.trim().to_owned(),
                has_reason: !reason.trim().is_empty(),
            });
        }
        offset += line.len();
    }
    allows
}

/// The bytes of each literal, in order. Doc comments are literals too.
fn literal_ranges(tokens: TokenStream) -> Vec<Range<usize>> {
    let (mut ranges, mut streams) = (Vec::new(), vec![tokens]);
    while let Some(stream) = streams.pop() {
        for token in stream {
            match token {
                TokenTree::Group(group) => streams.push(group.stream()),
                TokenTree::Literal(literal) => ranges.push(literal.span().byte_range()),
                _ => {}
            }
        }
    }
    ranges.sort_by_key(|range| range.start);
    ranges
}

/// Splits at the first colon that is no part of the expression: not in a `::`, a string or brackets.
fn split_reason(text: &str) -> (&str, &str) {
    text.match_indices(':')
        .map(|(at, _)| (&text[..at], &text[at + 1..]))
        .find(|(before, after)| {
            !before.ends_with(':')
                && !after.starts_with(':')
                && before.parse::<TokenStream>().is_ok()
        })
        .unwrap_or((text, ""))
}
