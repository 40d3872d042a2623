//! Where in a hostile render a pattern is looked for. A search costs by that length.

use std::ops::Range;

use super::pattern::{Pattern, Token};

/// Bytes of white space that may lie among the tokens on one side of a value.
const PADDING: usize = 48;

/// If `pattern` holds the value's `marker`, and that shows in `lower`.
pub(super) fn near_marker(pattern: &Pattern, marker: &str, lower: &str) -> Option<Range<usize>> {
    let has_marker = |token: &Token| String::from_iter(&token.text).contains(marker);
    let own = pattern.inside.start
        + pattern.tokens[pattern.inside.clone()]
            .iter()
            .position(has_marker)?;
    let (first, last) = (lower.find(marker)?, lower.rfind(marker)?);
    Some(first.saturating_sub(reach(&pattern.tokens[..=own]))..last + marker.len())
}

/// One for each of `patterns`, if `hostile` has all the text that `model` has around them, in order.
pub(super) fn between_same_text(
    patterns: &[Pattern],
    model: &str,
    hostile: &str,
) -> Option<Vec<Range<usize>>> {
    let (first, last) = (patterns.first()?, patterns.last()?);
    let (head, tail) = (&model[..first.source.start], &model[last.source.end..]);
    let rest = hostile.strip_prefix(head)?.strip_suffix(tail)?;
    let gaps = (patterns.windows(2)).map(|two| model.get(two[0].source.end..two[1].source.start));
    let gaps = gaps.collect::<Option<Vec<&str>>>()?;
    // A value may hold a gap's text too, so each is taken as early and as late as it can be.
    let (mut starts, mut ends) = (vec![0], vec![rest.len()]);
    for (early, late) in gaps.iter().zip(gaps.iter().rev()) {
        let (start, end) = (*starts.last()?, *ends.last()?);
        starts.push(start + rest[start..].find(early)? + early.len());
        ends.push(rest[..end].rfind(late)?);
    }
    let each = patterns.iter().zip(starts).zip(ends.into_iter().rev());
    let windows = each.map(|((pattern, start), end)| {
        let start = hostile[..head.len() + start].trim_end().len();
        let end = hostile.len() - hostile[head.len() + end..].trim_start().len();
        let (tokens, inside) = (&pattern.tokens, &pattern.inside);
        start.saturating_sub(reach(&tokens[..inside.start]))..end + reach(&tokens[inside.end..])
    });
    Some(windows.collect())
}

/// The most bytes that `tokens` can take. An escape makes at most ten bytes of one.
fn reach(tokens: &[Token]) -> usize {
    let width = |token: &Token| token.text.len() * if token.position().is_some() { 10 } else { 2 };
    tokens.iter().map(width).sum::<usize>() + PADDING
}

#[cfg(test)]
mod tests {
    use super::super::pattern::End;
    use super::*;

    /// Where each value can end, for a model in which each `X` is a value.
    fn ends(model: &str, hostile: &str) -> Option<Vec<usize>> {
        let patterns = model.match_indices('X').map(|(at, _)| Pattern {
            value: 0,
            tokens: Vec::new(),
            inside: 0..0,
            ends: [End::Unknown; 2],
            source: at..at + 1,
        });
        let windows = between_same_text(&Vec::from_iter(patterns), model, hostile)?;
        Some(windows.iter().map(|it| it.end - PADDING).collect())
    }

    #[test]
    fn a_window_holds_a_value_that_has_the_formatters_text_in_it() {
        assert_eq!(ends("[X](X)", "[ab](cd)"), Some(vec![3, 7]));
        assert_eq!(ends("[X](X)", "[a](b](c)"), Some(vec![5, 8]));
    }

    #[test]
    fn there_is_no_window_if_the_text_around_has_changed() {
        assert_eq!(ends("- a\n- X\n", "- #\n- a\n"), None);
        assert_eq!(ends("`X` and `X`", "`a`` or ``b`"), None);
    }
}
