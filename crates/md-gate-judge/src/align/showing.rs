//! Decides which matched bytes are the value's. A byte in doubt is the formatter's.

use std::ops::Range;

use super::chain::{Match, best_chains};
use super::output::{Output, Spelling, is_also_in};
use super::pattern::{End, Pattern};

/// Marks that act in pairs. Those of one group also decide whether each other act.
const PAIRED: [&str; 3] = ["`*_~", "[]", "()"];

/// One place where a value is in a render.
#[derive(Clone, Debug)]
pub(crate) struct Showing {
    /// Which of the render's values it is.
    pub(crate) value: usize,
    /// In order, and never empty.
    pub(crate) owned: Vec<Owned>,
    /// The formatter wrote the same around it as around the twin.
    pub(crate) is_framed: bool,
    /// The value goes on after its last piece here.
    pub(crate) is_cut: bool,
    /// It has each visible character of the value, and a word among them.
    pub(crate) is_whole: bool,
}

/// A word or a mark of a value.
#[derive(Clone, Debug)]
pub(crate) struct Owned {
    pub(crate) source: Range<usize>,
    /// Its characters in the value.
    pub(crate) positions: Range<usize>,
    pub(crate) spelling: Spelling,
    pub(crate) is_word: bool,
}

impl Showing {
    pub(crate) fn source(&self) -> Range<usize> {
        self.owned[0].source.start..self.owned[self.owned.len() - 1].source.end
    }
}

pub(super) fn find(
    pattern: &Pattern,
    output: &Output<'_>,
    window: Range<usize>,
    model: &str,
) -> Option<Showing> {
    let [early, late] = best_chains(pattern, output, window, model);
    // The chains may differ in what they skip beyond the value, which casts no doubt on it.
    let is_framed = [&early, &late]
        .iter()
        .any(|chain| is_framed(chain, pattern, output));
    let [mut owned, agreed] =
        [&early, &late].map(|chain| owned_in(chain, is_framed, pattern, output, model));
    let is_agreed = |offset: usize| {
        let next = agreed.get(agreed.partition_point(|each| each.source.end <= offset));
        next.is_some_and(|next| next.source.start <= offset)
    };
    owned.retain(|each| is_agreed(each.source.start) && is_agreed(each.source.end - 1));
    let showing = (!owned.is_empty()).then_some(Showing {
        value: pattern.value,
        owned,
        is_framed,
        is_cut: false,
        is_whole: false,
    })?;
    let is_certain = early.iter().any(|found| found.is_certain);
    (is_certain || !is_also_in(output.text, &showing.source(), model)).then_some(showing)
}

/// The first and the last of the value's matches.
fn value_ends(chain: &[Match], pattern: &Pattern) -> Option<(usize, usize)> {
    let is_values = |found: &Match| pattern.tokens[found.token].position().is_some();
    (chain.iter().position(is_values)).zip(chain.iter().rposition(is_values))
}

/// Whether nothing lies between two matches that the pattern does not have there.
fn touches(a: &Match, b: &Match, pattern: &Pattern, output: &Output<'_>) -> bool {
    let may_be_spaced = pattern.tokens[a.token].position().is_none()
        || (pattern.tokens[a.token + 1..=b.token].iter()).any(|it| it.is_spaced);
    output.distance(a.source.end) == output.distance(b.source.start)
        && (may_be_spaced
            || !output.text[a.source.end..b.source.start].contains(char::is_whitespace))
}

/// Whether the value has the same neighbours as its twin.
fn is_framed(chain: &[Match], pattern: &Pattern, output: &Output<'_>) -> bool {
    let Some((first, last)) = value_ends(chain, pattern) else {
        return false;
    };
    let is_side_framed = |side: usize| {
        let (expected, pair, rest) = match side {
            0 => (
                pattern.tokens[..pattern.inside.start].last(),
                first
                    .checked_sub(1)
                    .map(|before| [&chain[before], &chain[first]]),
                &output.text[..chain[first].source.start],
            ),
            _ => (
                pattern.tokens.get(pattern.inside.end),
                chain.get(last + 1).map(|after| [&chain[last], after]),
                &output.text[chain[last].source.end..],
            ),
        };
        match (expected, pair) {
            (Some(expected), Some(pair)) => {
                pattern.tokens[pair[side].token].text == expected.text
                    && touches(pair[0], pair[1], pattern, output)
            }
            (Some(_), None) => false,
            (None, _) => match pattern.ends[side] {
                End::Value => true,
                End::Document => !rest.contains(crate::chars::is_visible),
                End::Unknown => false,
            },
        }
    };
    is_side_framed(0) && is_side_framed(1)
}

/// The value's matches, less the raw marks that lie beside text which the pattern does not
/// explain: a formatter that wrote that text may have written them too.
fn owned_in(
    chain: &[Match],
    is_framed: bool,
    pattern: &Pattern,
    output: &Output<'_>,
    model: &str,
) -> Vec<Owned> {
    let token = |found: &Match| &pattern.tokens[found.token];
    let is_values = |found: &Match| token(found).position().is_some();
    let Some((first, last)) = value_ends(chain, pattern) else {
        return Vec::new();
    };
    let inside = &chain[first..=last];
    let is_word = |found: &Match| is_values(found) && token(found).is_word();
    let words = (0..inside.len()).filter(|index| is_word(&inside[*index]));
    let bounds: Vec<Option<usize>> = [None]
        .into_iter()
        .chain(words.map(Some))
        .chain([None])
        .collect();
    let [mut is_explained, mut has_neighbour] = [(); 2].map(|()| vec![false; inside.len()]);
    for pair in bounds.windows(2) {
        let stretch = pair[0].unwrap_or(0)..=pair[1].unwrap_or(inside.len() - 1);
        let is_whole = inside[stretch.clone()]
            .windows(2)
            .all(|two| touches(&two[0], &two[1], pattern, output));
        if let ([Some(first), Some(second)], true) = (pair, is_whole) {
            (has_neighbour[*first], has_neighbour[*second]) = (true, true);
        }
        is_explained[stretch].fill(is_whole && (is_framed || !pair.contains(&None)));
    }

    let is_owned = |index: &usize| {
        let (found, before) = (&inside[*index], index.checked_sub(1).map(|it| &inside[it]));
        match found.spelling {
            _ if !is_values(found) => false,
            _ if is_word(found) => {
                let is_formatters = || {
                    is_inside_word(&found.source, output.text)
                        || !has_neighbour[*index]
                            && is_marked_word_of(model, &found.source, output.text)
                };
                found.is_certain || is_framed || !is_formatters()
            }
            Spelling::Raw => is_explained[*index],
            Spelling::Escaped | Spelling::Encoded => true,
            Spelling::Cut => {
                index + 1 == inside.len()
                    && is_explained[*index]
                    && before.is_some_and(|before| before.spelling == Spelling::Escaped)
            }
        }
    };
    // A stand-in for half of a pair would leave the other half to pair with one of the formatter's.
    let raw_mark = |index: usize| {
        let found = &inside[index];
        (is_values(found) && found.spelling == Spelling::Raw).then(|| token(found).text[0])
    };
    let unowned = (0..inside.len()).filter(|index| !is_owned(index));
    let around = &chain[first.saturating_sub(1)..chain.len().min(last + 2)];
    let mut in_doubt = passed_over(around, pattern, output);
    in_doubt.extend(unowned.filter_map(raw_mark));
    let is_half = |mark: char| {
        (PAIRED.iter()).any(|marks| marks.contains(mark) && marks.contains(&in_doubt[..]))
    };
    let is_sure = |index: &usize| is_owned(index) && !raw_mark(*index).is_some_and(is_half);
    let owned = (0..inside.len()).filter(is_sure).filter_map(|index| {
        let found = &inside[index];
        let start = token(found).position()?;
        Some(Owned {
            source: found.source.clone(),
            positions: start..start + token(found).text.len(),
            spelling: found.spelling,
            is_word: is_word(found),
        })
    });
    owned.collect()
}

/// The value's marks that `chain` has no match for, though one like them lies between two matches.
fn passed_over(chain: &[Match], pattern: &Pattern, output: &Output<'_>) -> Vec<char> {
    let gaps = chain
        .windows(2)
        .map(|two| two[0].source.end..two[1].source.start);
    let gaps: String = gaps.filter_map(|gap| output.text.get(gap)).collect();
    let is_matched = |index: &usize| chain.binary_search_by_key(index, |it| it.token).is_ok();
    let missing = pattern.inside.clone().filter(|index| !is_matched(index));
    let marks = missing
        .map(|index| &pattern.tokens[index])
        .filter(|it| it.position().is_some());
    marks
        .map(|it| it.text[0])
        .filter(|mark| gaps.contains(*mark))
        .collect()
}

/// Whether `model` has the same word between the same marks, as it has the `b` of its own `</b>`.
fn is_marked_word_of(model: &str, source: &Range<usize>, text: &str) -> bool {
    let is_mark = |c: char| c.is_ascii_punctuation();
    let start = text[..source.start].trim_end_matches(is_mark).len();
    let end = text.len() - text[source.end..].trim_start_matches(is_mark).len();
    start < source.start && source.end < end && model.contains(&text[start..end])
}

fn is_inside_word(source: &Range<usize>, text: &str) -> bool {
    text[..source.start].ends_with(|c: char| c.is_ascii_alphanumeric())
        || text[source.end..].starts_with(|c: char| c.is_ascii_alphanumeric())
}
