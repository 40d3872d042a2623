//! Finds the bytes of a hostile render that are a value's.
//!
//! The twin render says what stands around and between the pieces of the value. That pattern is
//! then looked for in the hostile render, wherever it lies, so the order of items does not matter.

mod chain;
mod output;
mod pattern;
mod showing;
mod twin;
mod window;

use crate::chars::{boundary_after, boundary_before, is_visible};
use std::cmp::Reverse;
use std::ops::Range;

pub(crate) use output::Spelling;
pub(crate) use showing::{Owned, Showing};
pub(crate) use twin::without_marks;
pub use twin::{twin_of, twin_with_marks};

use output::Output;
use pattern::Pattern;

/// With more patterns than this, each is looked for only where the one before it ended.
const FEW_PATTERNS: usize = 8;

/// One value, and the marker that stood in its place in the clean render.
pub(crate) struct Sought<'a> {
    pub(crate) text: &'a [char],
    pub(crate) marker: &'a str,
}

/// Each place where one of `values` shows in `hostile`, in the order of the source.
pub(crate) fn align(
    values: &[Sought<'_>],
    clean: &str,
    twin: Option<&str>,
    hostile: &str,
) -> Vec<Showing> {
    let texts: Vec<&[char]> = values.iter().map(|value| value.text).collect();
    let markers: Vec<&str> = values.iter().map(|value| value.marker).collect();
    let mut patterns = twin.map_or_else(Vec::new, |twin| {
        let output = Output::new(twin, differing(twin, hostile));
        pattern::from_twin(&texts, &markers, &output, hostile)
    });
    let mut model = twin.unwrap_or(clean);
    if patterns.is_empty() {
        patterns = pattern::from_clean(&texts, &markers, &Output::new(clean, 0..clean.len()));
        model = clean;
    }

    let known = window::between_same_text(&patterns, model, hostile).into_iter();
    let known = known.flatten().map(Some).chain(std::iter::repeat(None));
    let mut patterns = Vec::from_iter(patterns.into_iter().zip(known));
    if patterns.len() <= FEW_PATTERNS {
        // A short piece may be the formatter's own text, and must not take another's bytes.
        patterns.sort_by_key(|(pattern, _)| Reverse(pattern.inside.len()));
    }

    let mut output = Output::new(hostile, differing(hostile, model));
    let mut showings: Vec<Showing> = Vec::new();
    let (mut searched_to, mut model_end) = (0, 0);
    let lower = hostile.to_ascii_lowercase();
    for (pattern, known) in &patterns {
        let window = if patterns.len() <= FEW_PATTERNS {
            0..hostile.len()
        } else {
            // An escape makes at most ten bytes of one.
            searched_to
                ..searched_to + (pattern.source.end - model_end.min(pattern.source.start)) * 10
        };
        let near = window::near_marker(pattern, values[pattern.value].marker, &lower);
        let window = (near.iter().chain(known)).fold(window, |all, it| {
            all.start.max(it.start)..all.end.min(it.end)
        });
        if let Some(showing) = take(pattern, &mut output, window, model) {
            (searched_to, model_end) = (showing.source().end, pattern.source.end);
            showings.push(showing);
        }
    }
    // The formatter may show this value in places where it did not show the twin.
    for (index, value) in values.iter().enumerate() {
        let Some(pattern) = pattern::bare(index, value.text, value.marker) else {
            continue;
        };
        let mut from = 0;
        while let Some(marker) = output.find_free(value.marker, from) {
            let reach = value.text.len() * 10;
            let window = marker.start.saturating_sub(reach)..marker.end + reach;
            let found = take(&pattern, &mut output, window, model);
            if found
                .as_ref()
                .is_none_or(|found| found.source().contains(&marker.start))
            {
                from = marker.end;
            }
            showings.extend(found);
        }
    }
    for showing in &mut showings {
        let end = showing.owned[showing.owned.len() - 1].positions.end;
        let text = values[showing.value].text;
        showing.is_cut = text.iter().skip(end).any(|c| c.is_alphanumeric());
        let shown: usize = showing.owned.iter().map(|it| it.positions.len()).sum();
        showing.is_whole = shown == text.iter().filter(|c| is_visible(**c)).count()
            && showing.owned.iter().any(|it| it.is_word);
    }
    showings.sort_by_key(|showing| showing.source().start);
    showings
}

/// The best match of `pattern`, whose bytes no other pattern can then have.
fn take(
    pattern: &Pattern,
    output: &mut Output<'_>,
    window: Range<usize>,
    model: &str,
) -> Option<Showing> {
    let find = |pattern: &Pattern| showing::find(pattern, output, window.clone(), model);
    let mut best = find(pattern);
    let owned = best.as_ref().map_or(0, |showing| showing.owned.len());
    // In a sorted list the value has other neighbours than its twin, which mislead.
    if owned < pattern.value_tokens() {
        let is_better = |other: &Showing| other.is_framed && other.owned.len() > owned;
        best = find(&pattern.on_own_lines()).filter(is_better).or(best);
    }
    let showing = best?;
    showing
        .owned
        .iter()
        .for_each(|owned| output.take(&owned.source));
    Some(showing)
}

/// `text` without the start and the end that it shares with `other`. No character of a value
/// equals its twin's, so all of them lie in here.
fn differing(text: &str, other: &str) -> Range<usize> {
    let same = |(a, b): &(u8, u8)| a == b;
    let start = text.bytes().zip(other.bytes()).take_while(same).count();
    let rests = text.as_bytes()[start..]
        .iter()
        .rev()
        .zip(other.as_bytes()[start..].iter().rev());
    let end = text.len() - rests.take_while(|(a, b)| a == b).count();
    boundary_before(text, start)..boundary_after(text, end)
}
