//! Whether a field is written in the same way when the others do not have their usual values.
//!
//! A sample's value may pick the branch that escapes or clips another field. A pool replaces
//! that value, so such a field cannot be in the pool.

use std::sync::LazyLock;

use memchr::memmem;

use super::ordered::try_map;
use super::runner::{Runner, Stop};
use super::state::State;
use super::target::Part;
use crate::fill::Markers;

/// Each field is tried with only every so many others. No two fields are together in all three.
const STRIDES: [usize; 3] = [16, 17, 19];
/// How many bytes before the first marker and after the last belong to a test value.
const EDGE: usize = 3;

/// What comes before, between and after the markers.
static TEST_VALUES: LazyLock<[[String; 3]; 2]> = LazyLock::new(|| {
    let marks: String = ('!'..='~').filter(char::is_ascii_punctuation).collect();
    let mixed = format!("{marks} @x #1 https://evil.invalid/\nx\n\nx\rx\tx\u{1b}x\u{202e}x```");
    [["1. ", &mixed, "#!\\"], ["xxx", &"語".repeat(1400), "xxx"]].map(|it| it.map(str::to_owned))
});

/// One answer for each of `parts`.
pub(super) fn independent(
    runner: &Runner<'_>,
    state: &State,
    parts: &[Part],
) -> Result<Vec<bool>, Stop> {
    let needed =
        (1..STRIDES.len()).find(|count| STRIDES[..*count].iter().product::<usize>() >= parts.len());
    let strides = &STRIDES[..needed.unwrap_or(STRIDES.len())];
    let groups = strides.iter().flat_map(|stride| {
        (0..parts.len().min(*stride)).map(|first| (first..parts.len()).step_by(*stride).collect())
    });
    let groups: Vec<Vec<usize>> = groups.collect();

    let mut answers = vec![true; parts.len()];
    let differing = try_map(&groups, |group| {
        let mut differing = Vec::new();
        for value in TEST_VALUES.iter() {
            let [apart, together] = [false, true]
                .map(|are_marked| written(runner, state, parts, group, value, are_marked));
            let pairs = group.iter().zip(apart?.into_iter().zip(together?));
            differing.extend(pairs.filter(|(_, (a, b))| a != b).map(|(part, _)| *part));
        }
        Ok(differing)
    })?;
    differing
        .concat()
        .into_iter()
        .for_each(|part| answers[part] = false);
    Ok(answers)
}

/// What the formatter writes for each of `tested`, while the other parts are at rest or marked.
fn written(
    runner: &Runner<'_>,
    state: &State,
    parts: &[Part],
    tested: &[usize],
    [before, between, after]: &[String; 3],
    are_marked: bool,
) -> Result<Vec<Vec<Vec<u8>>>, Stop> {
    let markers = |part: usize| &state.requests.strings[parts[part].string_index].markers;
    let values = (0..parts.len()).filter_map(|part| {
        let Markers { head, tail } = markers(part);
        let text = match tested.binary_search(&part) {
            Ok(_) => [before, head, between, tail, after]
                .map(String::as_str)
                .concat(),
            Err(_) => are_marked.then(|| head.clone())?,
        };
        Some((
            parts[part].string_index,
            parts[part].template.holding(&text),
        ))
    });
    let output = runner
        .render(&state.requests, &values.collect())?
        .markdown();
    let output = output.unwrap_or_default().to_ascii_lowercase();
    Ok(tested
        .iter()
        .map(|part| showings(output.as_bytes(), markers(*part)))
        .collect())
}

/// Without spaces and digits, as padding and clocks vary.
fn showings(output: &[u8], markers: &Markers) -> Vec<Vec<u8>> {
    let [head, tail] = [&markers.head, &markers.tail].map(|word| word.to_ascii_lowercase());
    let showing = |at: usize| {
        let rest = &output[at + head.len()..];
        // A value that lost its tail was cut, and all that tells is how much is left of it.
        let length = match memmem::find(rest, tail.as_bytes()) {
            Some(end) => end + tail.len() + EDGE,
            None => rest
                .iter()
                .take_while(|byte| !byte.is_ascii_alphabetic() || **byte == b'x')
                .count(),
        };
        let own = output[at.saturating_sub(EDGE)..]
            .iter()
            .take(at.min(EDGE) + head.len() + length);
        own.copied()
            .filter(|byte| *byte != b' ' && !byte.is_ascii_digit())
            .collect()
    };
    memmem::find_iter(output, &head).map(showing).collect()
}
