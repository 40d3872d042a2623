//! Rules for a document by itself: a clean render, or a finished file.

mod run_on;
mod style;
mod swallowed;
mod table;
mod unclosed;

pub(crate) use unclosed::left_open;

use crate::read::Reading;
use crate::rule::Rule;
use crate::tree::{NodeRef, Tree};

/// A rule that a document breaks whatever its values are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// The rule.
    pub rule: Rule,
    /// The line, from 1.
    pub line: usize,
    /// What the readers made of that line.
    pub observed: String,
    /// The readers that saw it.
    pub readers: Vec<String>,
}

/// A broken rule at a byte of the source.
type Sighting = (Rule, usize, String);

const CHECKS: [fn(&Reading, &Tree) -> Vec<Sighting>; 5] = [
    table::check,
    swallowed::check,
    unclosed::check,
    run_on::check,
    style::check,
];

/// Every flaw of the document, by line, whatever the rules' levels.
pub fn flaws(reading: &Reading) -> Vec<Flaw> {
    let line_starts: Vec<usize> = memchr::memchr_iter(b'\n', reading.source().as_bytes()).collect();
    let mut sightings = Vec::new();
    for tree in reading.trees().iter().filter(|tree| tree.has_positions) {
        for (rule, offset, observed) in CHECKS.iter().flat_map(|check| check(reading, tree)) {
            sightings.push(Flaw {
                rule,
                line: line_starts.partition_point(|newline| *newline < offset) + 1,
                observed,
                readers: vec![tree.reader().to_owned()],
            });
        }
    }
    sightings.sort_by_key(|flaw| (flaw.line, flaw.rule));
    sightings.dedup_by(|later, first| {
        let same = (later.line, later.rule) == (first.line, first.rule);
        if same && !first.readers.contains(&later.readers[0]) {
            first.readers.append(&mut later.readers);
        }
        same
    });
    // pulldown-cmark alone misses some tables that GitHub shows. That is no flaw of theirs.
    let reference = reading.reference_tree().reader();
    sightings.retain(|flaw| flaw.rule != Rule::BrokenTable || flaw.readers[0] == reference);
    sightings
}

/// The offset and text of each whole source line that `node` touches.
fn lines_of<'r>(
    reading: &'r Reading,
    node: NodeRef<'_>,
) -> impl Iterator<Item = (usize, &'r str)> + use<'r> {
    let source = reading.source();
    let range = node.source_range();
    let before = &source.as_bytes()[..range.start.min(source.len())];
    let first = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    let lines = source[first..]
        .split_inclusive('\n')
        .scan(first, |next, line| {
            let start = std::mem::replace(next, *next + line.len());
            Some((start, line.trim_end()))
        });
    lines.take_while(move |(start, _)| *start < range.end)
}

/// A line without the quote marks and indentation before it.
fn content(line: &str) -> &str {
    line.trim_start_matches(['>', ' ', '\t'])
}
