//! Tells apart the ways in which a formatter treats a field, without parsing anything.
//!
//! A field shows in many shapes of the input, mostly through the same line of code. Where it
//! lies in the same nodes, between the same punctuation, and comes out of the same test values
//! in the same form, it is probed once.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use memchr::memmem;

use super::explore::State;
use super::runner::{Runner, Stop, Values};
use super::target::Part;
use crate::fill::Markers;

/// How many bytes before and after the markers belong to a test value.
const EDGE: usize = 3;

static TEST_VALUES: LazyLock<[[String; 3]; 3]> = LazyLock::new(|| {
    let punctuation: String = ('!'..='~').filter(char::is_ascii_punctuation).collect();
    [
        [
            "1. ",
            &format!("{punctuation} @x #1 https://evil.invalid/"),
            "#!\\",
        ],
        [" # ", "\nx\n\nx\rx\tx\u{1b}x\u{202e}x\u{2028}```", "x  "],
        ["xxx", &"語".repeat(400), "xxx"],
    ]
    .map(|parts| parts.map(str::to_owned))
});

/// A hash for each of `parts` of how it comes out. It is `None` for a part that never shows.
/// `marked` hold their markers meanwhile.
pub(super) fn treatments(
    runner: &Runner<'_>,
    state: &State,
    parts: &[Part],
    marked: &[Part],
) -> Result<Vec<Option<u64>>, Stop> {
    let markers = |part: &Part| &state.requests.strings[part.slot].markers;
    let mut hashers = vec![(DefaultHasher::new(), false); parts.len()];
    for [before, between, after] in TEST_VALUES.iter() {
        let tested = parts.iter().map(|part| {
            let Markers { head, tail } = markers(part);
            (
                part.slot,
                part.form.holding(
                    &[before, head, between, tail, after]
                        .map(String::as_str)
                        .concat(),
                ),
            )
        });
        let marked = marked
            .iter()
            .map(|part| (part.slot, part.form.holding(&markers(part).head)));
        let values: Values = tested.chain(marked).collect();
        let output = runner
            .render(&state.requests, &values)?
            .markdown()
            .unwrap_or_default();
        let lower = output.to_ascii_lowercase();
        for (part, (hasher, is_shown)) in parts.iter().zip(&mut hashers) {
            let [head, tail] =
                [&markers(part).head, &markers(part).tail].map(|word| word.to_ascii_lowercase());
            for at in memmem::find_iter(lower.as_bytes(), &head) {
                *is_shown = true;
                hash_showing(&lower, at, head.len(), &tail, hasher);
            }
            hasher.write_u8(0);
        }
    }
    Ok(hashers
        .iter()
        .map(|(hasher, is_shown)| is_shown.then(|| hasher.finish()))
        .collect())
}

fn hash_showing(output: &str, at: usize, head_len: usize, tail: &str, hasher: &mut DefaultHasher) {
    let find = |text: &str, word: &str| memmem::find(text.as_bytes(), word.as_bytes());
    let rest = &output[at + head_len..];
    let own = &rest[..find(rest, Markers::HEAD_START).unwrap_or(rest.len())];
    // A value that lost its tail was clipped or cut at a line.
    let (between, after) = match find(own, tail) {
        Some(end) => (&own[..end], &own[end + tail.len()..]),
        None => (own.lines().next().unwrap_or_default(), ""),
    };
    let before = &output.as_bytes()[at.saturating_sub(EDGE)..at];
    // Padding and clocks vary.
    let steady: Vec<u8> = between
        .bytes()
        .filter(|byte| *byte != b' ' && !byte.is_ascii_digit())
        .collect();
    (before, steady, &after.as_bytes()[..after.len().min(EDGE)]).hash(hasher);
}

/// Hashes of the punctuation before, and of that after, each `marker` in `output`.
pub(super) fn surroundings(output: &str, marker: &str) -> [u64; 2] {
    fn hash_side(chars: impl Iterator<Item = char>, hasher: &mut DefaultHasher) {
        let mut previous = None;
        for c in chars.take_while(|c| !c.is_alphanumeric()) {
            if previous.replace(c) != Some(c) || c != ' ' {
                c.hash(hasher);
            }
            if c == '\n' {
                break;
            }
        }
        hasher.write_u8(0);
    }
    let [mut before, mut after] = [DefaultHasher::new(), DefaultHasher::new()];
    for at in memmem::find_iter(output.as_bytes(), marker) {
        hash_side(output[..at].chars().rev().chain(['\n']), &mut before);
        hash_side(
            output[at + marker.len()..].chars().chain(['\n']),
            &mut after,
        );
    }
    [before.finish(), after.finish()]
}
