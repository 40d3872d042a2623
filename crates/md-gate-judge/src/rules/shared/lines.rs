//! The source lines of a node.

use crate::read::Reading;
use crate::tree::NodeRef;

/// The offset and text of each whole source line that `node` touches.
pub(in crate::rules) fn lines_of<'r>(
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
pub(in crate::rules) fn content(line: &str) -> &str {
    line.trim_start_matches(['>', ' ', '\t'])
}
