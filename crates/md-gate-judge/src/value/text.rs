//! `text-lost`, `text-altered` and `over-escaped`: the shape held, but the text did not.

use std::collections::BTreeMap;

use super::Breach;
use super::containment::anchors;
use super::facts::{Facts, resolve_escapes};
use super::syntax::Change;
use crate::chars::{count, excerpt, words};
use crate::read::decode_entity;
use crate::rule::Rule;

/// A word of a value, or one beside it, that is in the source and not on the page.
pub(super) fn lost(change: &Change<'_>) -> Option<Breach> {
    let own = change.values.iter().find_map(|value| {
        let (first, last) = anchors(value, change.clean)?;
        // A reference label, for one, is never on the page.
        let by_design = change.clean.times_lost(value.marker);
        // A number may be that of a list which the formatter makes.
        let mut ends = [last, first]
            .into_iter()
            .filter(|word| word.contains(char::is_alphabetic));
        ends.find(|word| change.after.times_lost(word) > by_design * count(&value.text, word))
    });
    own.map(missing).or_else(|| neighbour_lost(change))
}

pub(super) fn neighbour_lost(change: &Change<'_>) -> Option<Breach> {
    let (before, after) = (surplus(change.base), surplus(change.after));
    let is_lost = |word: &&str| {
        let times = |surplus: &BTreeMap<&str, isize>| surplus.get(word).copied().unwrap_or(0);
        // Digits may be a clock's, or the numbers of a list.
        !word.contains(|c: char| c.is_ascii_digit())
            && times(&after) > times(&before).max(0)
            && (change.values.iter())
                .all(|value| !value.text.contains(word) && !word.contains(value.marker))
    };
    words(&change.clean.page).find(is_lost).map(missing)
}

/// For each word, how much more often the source has it than the tree.
fn surplus<'f>(facts: &'f Facts<'_>) -> BTreeMap<&'f str, isize> {
    let mut surplus = BTreeMap::new();
    for (text, sign) in [(&facts.decoded, 1), (&facts.page, -1), (&facts.hidden, -1)] {
        words(text).for_each(|word| *surplus.entry(word).or_default() += sign);
    }
    surplus
}

pub(super) fn punctuation_lost(change: &Change<'_>) -> Option<Breach> {
    change.consumed.map(|c| missing(&c.to_string()))
}

fn missing(text: &str) -> Breach {
    let observed = format!("{} is in the source but not on the page", excerpt(text));
    (Rule::TextLost, observed)
}

pub(super) fn altered(change: &Change<'_>) -> Option<Breach> {
    let value = change.values.iter().find(|value| {
        // Only letters at both ends prove that the source has the value as typed, and not
        // a part of its escaped form.
        let text = value.text.as_str();
        let is_bounded = [text.chars().next(), text.chars().next_back()]
            .iter()
            .all(|end| end.is_some_and(char::is_alphanumeric));
        is_bounded
            && value.whole > 0
            && resolve_escapes(text).0 != text
            && change.page_gain(text) < value.whole.min(count(&change.after.source, text))
    })?;
    let observed = format!(
        "the page shows {}",
        excerpt(&resolve_escapes(&value.text).0)
    );
    Some((Rule::TextAltered, observed))
}

pub(super) fn over_escaped(change: &Change<'_>) -> Option<Breach> {
    let gain = |number: fn(&str) -> usize| {
        number(&change.after.page).saturating_sub(number(&change.base.page))
    };
    let own_entities = change
        .values
        .iter()
        .map(|value| entities(&value.text))
        .sum::<usize>();
    let what = if gain(stray_backslashes) > change.most_shown("\\") {
        "a backslash"
    } else if change.page_gain("&") > change.most_shown("&")
        || (own_entities == 0 && gain(entities) > 0)
    {
        "an entity"
    } else {
        return None;
    };
    let observed = format!("the page shows {what} that the value does not have");
    Some((Rule::OverEscaped, observed))
}

/// `\n`, `\"` and `\\` are how JSON and `Debug` show a string on purpose, so they do not count.
fn stray_backslashes(page: &str) -> usize {
    let (mut strays, mut chars) = (0, page.chars());
    while chars.any(|c| c == '\\') {
        let is_quoting = |c: char| c.is_ascii_alphanumeric() || matches!(c, '\\' | '"' | '\'');
        strays += usize::from(!chars.next().is_some_and(is_quoting));
    }
    strays
}

fn entities(text: &str) -> usize {
    let starts = text.match_indices('&');
    starts
        .filter(|(at, _)| decode_entity(&text[*at..]).is_some())
        .count()
}
