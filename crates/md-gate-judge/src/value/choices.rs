//! Syntax that a formatter adds for some values only, in characters that the value also has.
//!
//! If it drops the value's own as well, they seem to have acted. What the new node holds tells
//! the two apart. A real leak has plainer probes that show it.

use super::facts::Facts;
use super::syntax::Change;
use crate::chars::{letters, words};
use crate::tree::Kind;

pub(super) fn is_formatters_own(c: char, change: &Change<'_>) -> bool {
    match c {
        '`' => has_longer_delimiters(change) || has_stand_in(change),
        '*' | '_' | '~' => has_stand_in(change),
        '<' | '/' | '>' => has_only_own_tags(change),
        _ => false,
    }
}

/// A code span around a backtick, which the formatter gave longer delimiters.
fn has_longer_delimiters(change: &Change<'_>) -> bool {
    let number = |facts: &Facts<'_>| {
        facts
            .tree
            .of_kind(Kind::Code)
            .filter(|span| span.page_text().contains('`'))
            .count()
    };
    number(change.after) > number(change.base)
}

/// A styled word that is not the value's, such as `_none_`.
fn has_stand_in(change: &Change<'_>) -> bool {
    let is_styled = |kind| {
        matches!(
            kind,
            Kind::Emphasis | Kind::Strong | Kind::Strike | Kind::Code
        )
    };
    let styled = change
        .after
        .tree
        .nodes()
        .filter(|node| is_styled(node.kind()));
    styled
        .map(|node| node.page_text().to_ascii_lowercase())
        .any(|text| {
            // A word with digits may be a clock's.
            let is_new = |word: &str| {
                letters(word) == word
                    && !change.base.page.contains(word)
                    && !is_from_a_value(word, change)
            };
            words(&text).next().is_some() && words(&text).all(is_new)
        })
}

/// New tags, none of which a value spells: `<code>` where backticks will not do, say.
fn has_only_own_tags(change: &Change<'_>) -> bool {
    let is_spelled = |name: &str| {
        let each = change.values.iter();
        each.flat_map(|value| value.text.split('<').skip(1))
            .any(|rest| {
                let start = rest
                    .trim_start_matches('/')
                    .split(|c: char| !c.is_ascii_alphanumeric())
                    .next();
                start.is_some_and(|start| !start.is_empty() && name.starts_with(start))
            })
    };
    change.after.number_of(Kind::Tag) > change.base.number_of(Kind::Tag)
        && !change
            .after
            .tree
            .of_kind(Kind::Tag)
            .any(|tag| is_spelled(tag.literal()))
}

fn is_from_a_value(word: &str, change: &Change<'_>) -> bool {
    change
        .values
        .iter()
        .any(|value| letters(&value.text).contains(word))
}
