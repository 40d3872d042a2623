//! How a string comes out of a test value, told without parsing.
//!
//! A difference shows that other code wrote the string, and so adds a site. Likeness proves nothing.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::locate::pools;
use super::runner::{Runner, Stop, Values};
use super::state::State;
use super::target::Part;
use crate::fill::{Finder, Markers};

/// What lies before, between and after a string's two markers.
#[derive(Clone, Copy, Hash)]
pub(super) struct TestValue([&'static str; 3], usize);

/// Every ASCII punctuation mark, breaks, controls, and what acts at the ends of a line.
pub(super) const ROUGH: TestValue = TestValue(
    [
        "1. ",
        "*<|`[_&\\!\"#$%'()+,-./:;=>?@]^{}~ @x #1 https://evil.invalid/\nx\n\nx\rx\tx\u{1b}x\u{202e}```",
        " #\\",
    ],
    1,
);
/// Past where formatters cut a value.
pub(super) const LONG: TestValue = TestValue(["", "xxxx", ""], 600);
/// No bracket or space that would end one word of a string with structure.
pub(super) const MILD: TestValue = TestValue(["", "*<|`[_&\\", ""], 1);

/// How many bytes before and after the markers belong to a test value.
const EDGE: usize = 3;
/// How many bytes stand for a value that lost its tail.
const STUB: usize = 12;
/// The most bytes of test values in one render.
const MOST_BYTES: usize = 256 << 10;

impl TestValue {
    pub(super) fn between(self, Markers { head, tail }: &Markers) -> String {
        let Self([before, between, after], times) = self;
        [before, head, &between.repeat(times), tail, after].concat()
    }
}

/// For each of `parts`, a hash of each way in which it comes out. The fields that are `apart`
/// share no render.
pub(super) fn treatments(
    runner: &Runner<'_>,
    state: &State,
    test: TestValue,
    parts: &[Part],
    apart: &BTreeSet<String>,
) -> Result<Vec<BTreeSet<u64>>, Stop> {
    let markers = |part: &Part| &state.requests.strings[part.string_index].markers;
    let mut treatments = vec![BTreeSet::new(); parts.len()];
    let mut pools = pools(state, parts, apart);
    while let Some(mut pool) = pools.pop() {
        let indexes = pool.concat();
        let tested = || indexes.iter().map(|index| &parts[*index]);
        let is_too_long = pool.len() > 1 && indexes.len() * test.0[1].len() * test.1 > MOST_BYTES;
        let mut output = None;
        if !is_too_long {
            let values: Values = tested()
                .map(|part| {
                    (
                        part.string_index,
                        part.template.holding(&test.between(markers(part))),
                    )
                })
                .collect();
            output = runner.render(&state.requests, &values)?.markdown();
        }
        let Some(output) = output else {
            if pool.len() > 1 {
                pools.push(pool.split_off(pool.len() / 2));
                pools.push(pool);
            }
            continue;
        };
        let words = tested().flat_map(|part| [&*markers(part).head, &*markers(part).tail]);
        let found = Finder::new(words).find(&output);
        for (position, &(at, word)) in found.iter().enumerate().filter(|(_, it)| it.1 % 2 == 0) {
            let index = indexes[word / 2];
            let tail = found.get(position + 1).filter(|next| next.1 == word + 1);
            let length = markers(&parts[index]).head.len();
            // A neighbour's marker differs for each item of a list, and says nothing of this string.
            let start = found[..position]
                .last()
                .map_or(0, |it| at.min(it.0 + length));
            let next = found.get(position + 1 + usize::from(tail.is_some()));
            let own = &output.as_bytes()[start..next.map_or(output.len(), |it| it.0)];
            let head = at - start..at - start + length;
            treatments[index].insert(hash(test, own, head, tail.map(|it| it.0 - start)));
        }
    }
    Ok(treatments)
}

fn hash(test: TestValue, output: &[u8], head: std::ops::Range<usize>, tail: Option<usize>) -> u64 {
    let slice = |from: usize, to: usize| output.get(from..to.min(output.len())).unwrap_or_default();
    let edge = if test.0[0].is_empty() { 0 } else { EDGE };
    let before = slice(head.start.saturating_sub(edge), head.start);
    let (between, after) = match tail {
        Some(at) => (
            slice(head.end, at),
            slice(at + head.len(), at + head.len() + edge),
        ),
        // No test value has a space so early, so what follows one is its neighbour's.
        None => {
            let mut words = slice(head.end, head.end + STUB).split(u8::is_ascii_whitespace);
            (words.next().unwrap_or_default(), &[][..])
        }
    };
    // Padding and clocks vary.
    let steady = between
        .iter()
        .filter(|byte| **byte != b' ' && !byte.is_ascii_digit());
    let steady: Vec<u8> = steady.map(u8::to_ascii_lowercase).collect();
    BuildHasherDefault::<DefaultHasher>::default().hash_one((test, before, steady, after))
}
