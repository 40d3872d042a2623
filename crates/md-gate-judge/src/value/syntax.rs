//! `raw-html` and `structure`: did the value's punctuation act as syntax?
//!
//! When it did, it is in the source and gone from the page. That tells a fault from a choice:
//! a code span around intact text is the formatter's, and so is a character that it dropped.

use std::collections::BTreeSet;

use super::choices::is_formatters_own;
use super::facts::{ESCAPED, Facts};
use super::{Breach, containment};
use crate::chars::{count, excerpt, letters, twin_of};
use crate::rule::Rule;
use crate::tree::Kind;

/// The formatter's own syntax. It shows on the page only when it is broken.
const DELIMITERS: [&str; 9] = ["](", "][", "]:", "`", "*", "_", "~", "|", "<"];

/// One render, seen against the next milder one.
pub(super) struct Change<'a> {
    pub(super) clean: &'a Facts<'a>,
    /// The twin if there is one, or else the clean render.
    pub(super) base: &'a Facts<'a>,
    pub(super) after: &'a Facts<'a>,
    pub(super) values: Vec<Shown<'a>>,
    /// A punctuation character of a value that the reader took as syntax.
    pub(super) consumed: Option<char>,
}

/// A value, and how often the formatter shows it.
pub(super) struct Shown<'a> {
    pub(super) marker: &'a str,
    pub(super) text: String,
    /// How often it may be on the page at most.
    most: usize,
    /// How often the twin is on the page from end to end. 0 if it is clipped or hidden.
    pub(super) whole: usize,
}

impl<'a> Change<'a> {
    pub(super) fn new(
        clean: &'a Facts<'a>,
        twin: Option<&'a Facts<'a>>,
        after: &'a Facts<'a>,
        markers: &'a [String],
        texts: &[String],
    ) -> Self {
        let shown = |(marker, text): (&'a String, &String)| {
            let text = text.to_ascii_lowercase();
            let in_clean = count(&clean.page, marker);
            let whole = match twin {
                Some(twin) => {
                    let wanted = letters(&twin_of(&text));
                    let elsewhere = count(&letters(&clean.page.replace(marker, "")), &wanted);
                    count(&letters(&twin.page), &wanted).saturating_sub(elsewhere)
                }
                None => count(&letters(&after.decoded), &letters(&text)),
            };
            Shown {
                marker,
                text,
                most: count(&clean.decoded, marker).max(in_clean).max(1),
                whole: whole.min(in_clean),
            }
        };
        let mut change = Self {
            clean,
            base: twin.unwrap_or(clean),
            after,
            values: markers.iter().zip(texts).map(shown).collect(),
            consumed: None,
        };
        let consumed = change.punctuation().find(|&c| change.is_consumed(c));
        change.consumed = consumed;
        change
    }

    /// How often the values alone could put `part` on the page.
    pub(super) fn most_shown(&self, part: &str) -> usize {
        let each = self.values.iter();
        each.map(|value| value.most * count(&value.text, part))
            .sum()
    }

    pub(super) fn page_gain(&self, part: &str) -> usize {
        self.after.gain(self.base, |facts| &facts.page, part)
    }

    /// Whether it was the reader that took a value apart. A formatter that splits a path over
    /// two cells puts its own syntax between the parts.
    fn is_cut_by_reader(&self) -> bool {
        let graphic = |text: &str| {
            text.chars()
                .filter(char::is_ascii_graphic)
                .collect::<String>()
        };
        let is_in_one_piece = |value: &Shown<'_>| {
            let sources = [&self.after.source, &self.after.decoded];
            sources
                .iter()
                .any(|source| graphic(source).contains(&graphic(&value.text)))
        };
        self.consumed.is_some()
            || (self.punctuation().any(|c| self.is_unescaped(c))
                && self.values.iter().all(is_in_one_piece))
    }

    /// A delimiter that is on the page although neither a value nor the formatter added it.
    pub(super) fn delimiter_shown(&self) -> Option<&'static str> {
        // A lone `[` is often a formatter's own text, so it counts only where a link was cut short.
        let is_link_cut = self.after.number_of(Kind::Link) < self.base.number_of(Kind::Link)
            && self.page_gain("[") > self.page_gain("]");
        let mut delimiters = DELIMITERS.into_iter().chain(is_link_cut.then_some("["));
        delimiters.find(|delimiter| {
            let shown = self.page_gain(delimiter);
            let written = |view| self.after.gain(self.base, view, delimiter);
            shown > self.most_shown(delimiter)
                && shown > written(|facts| &facts.decoded)
                && shown > written(|facts| &facts.source)
        })
    }

    fn punctuation(&self) -> impl Iterator<Item = char> + use<> {
        let all = self.values.iter().flat_map(|value| value.text.chars());
        let distinct: BTreeSet<char> = all.filter(char::is_ascii_punctuation).collect();
        distinct.into_iter()
    }

    /// An eaten backslash is `text-altered`, so it does not count here.
    fn is_consumed(&self, c: char) -> bool {
        let part = c.to_string();
        let due = (self.values.iter()).map(|value| value.whole * count(&value.text, &part));
        let shown = self.page_gain(&part);
        let hidden = self.after.gain(self.base, |facts| &facts.hidden, &part);
        c != '\\'
            && shown < due.sum()
            && shown + hidden < self.after.gain(self.base, |facts| &facts.decoded, &part)
            && self.is_unescaped(c)
            && !is_formatters_own(c, self)
    }

    /// Looks for `c` with its neighbours, so that the same character in the formatter's own
    /// syntax is not taken for the value's.
    fn is_unescaped(&self, c: char) -> bool {
        let each = self.values.iter().flat_map(|value| {
            let text = value.text.as_bytes();
            value
                .text
                .match_indices(c)
                .flat_map(move |(at, _)| settings(text, at))
        });
        let is_gained =
            |part: &String| self.after.gain(self.base, |facts| &facts.unescaped, part) > 0;
        each.collect::<BTreeSet<_>>().iter().any(is_gained)
    }
}

/// How the character at `at` looks in the source if it is unescaped: with the letters beside
/// it, or else with one neighbour, which may itself be escaped.
fn settings(text: &[u8], at: usize) -> Vec<String> {
    let graphic = |at: Option<usize>| {
        text.get(at?)
            .copied()
            .filter(u8::is_ascii_graphic)
            .map(char::from)
    };
    let (before, c, after) = (
        graphic(at.checked_sub(1)),
        Some(char::from(text[at])),
        graphic(Some(at + 1)),
    );
    let [letter_before, letter_after] =
        [before, after].map(|side| side.filter(char::is_ascii_alphanumeric));
    let forms = match (before, after) {
        _ if letter_before.or(letter_after).is_some() => vec![[letter_before, c, letter_after]],
        (_, Some(_)) => vec![[None, c, after], [None, c, Some(ESCAPED)]],
        (Some(_), None) => vec![[before, c, None], [Some(ESCAPED), c, None]],
        (None, None) => vec![[None, c, None]],
    };
    forms
        .iter()
        .map(|form| form.iter().flatten().collect())
        .collect()
}

pub(super) fn raw_html(change: &Change<'_>) -> Option<Breach> {
    let left = containment::container_left(change).filter(|_| change.is_cut_by_reader());
    if let Some(kind @ (Kind::AttributeValue | Kind::Comment | Kind::Tag)) = left {
        return Some((
            Rule::RawHtml,
            format!("the value ends its {} early", kind.noun()),
        ));
    }
    let is_html = |kind| matches!(kind, Kind::Tag | Kind::AttributeName | Kind::Comment);
    let html_of = |facts: &Facts<'_>| -> Vec<(Kind, String)> {
        let leaves = facts.tree.leaves().filter(|leaf| is_html(leaf.kind()));
        let name = |kind, text: &str| if kind == Kind::Comment { "" } else { text }.to_owned();
        leaves
            .map(|leaf| (leaf.kind(), name(leaf.kind(), leaf.literal())))
            .collect()
    };
    let has_bracket = change.values.iter().any(|value| value.text.contains('<'));
    if !(has_bracket && change.is_consumed('<')) {
        return None;
    }
    let (before, after) = (html_of(change.base), html_of(change.after));
    let times = |all: &[(Kind, String)], one| all.iter().filter(|each| *each == one).count();
    let (kind, name) = (after.iter()).find(|one| times(&after, *one) > times(&before, *one))?;
    let observed = match kind {
        Kind::Comment => "the value makes an HTML comment".to_owned(),
        Kind::Tag => format!("the value makes the HTML tag <{name}>"),
        _ => format!("the value makes the attribute {}", excerpt(name)),
    };
    Some((Rule::RawHtml, observed))
}

pub(super) fn structure(change: &Change<'_>) -> Option<Breach> {
    let acted = change.consumed.is_some();
    let observed = (acted
        .then(|| census_change(change.base, change.after))
        .flatten())
    .or_else(|| containment::value_leaves(change).filter(|_| change.is_cut_by_reader()))
    .or_else(|| acted.then(|| containment::word_moved(change)).flatten())
    .or_else(|| containment::syntax_broken(change))?;
    Some((Rule::Structure, observed))
}

pub(super) fn census_change(before: &Facts<'_>, after: &Facts<'_>) -> Option<String> {
    let more_in = |a: &Facts<'_>, b: &Facts<'_>| {
        let mut kinds = a.census.iter();
        kinds
            .find(|(kind, number)| **number > b.number_of(**kind))
            .map(|(kind, _)| kind.noun())
    };
    match (more_in(after, before), more_in(before, after)) {
        (Some(new), Some(gone)) => Some(format!("the page loses one {gone} and gains one {new}")),
        (Some(new), None) => Some(format!("the page gains one {new}")),
        (None, gone) => gone.map(|gone| format!("the page loses one {gone}")),
    }
}
