//! Whether a piece of source ran, going by the regions that the compiler counted.

use proc_macro2::LineColumn;
use std::ops::Range;
use syn::Block;

/// A stretch of a file that has one count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// A line and a byte in it, both counted from 1.
    pub start: (usize, usize),
    /// The same, just past the region.
    pub end: (usize, usize),
    /// Whether its count is above zero.
    pub has_run: bool,
}

pub(super) type Extent = Range<LineColumn>;

/// Those of one file, in the order of their starts.
pub(super) struct Regions(Vec<(Extent, bool)>);

impl Regions {
    pub(super) fn new(regions: &[Region], lines: &[&str]) -> Self {
        // The parser counts characters, from 0.
        let position = |(line, byte): (usize, usize)| {
            let text = line.checked_sub(1).and_then(|at| lines.get(at));
            let starts = text.copied().unwrap_or_default().char_indices();
            let column = starts.take_while(|(at, _)| at + 1 < byte).count();
            LineColumn { line, column }
        };
        let each = regions.iter();
        let mut all =
            Vec::from_iter(each.map(|it| (position(it.start)..position(it.end), it.has_run)));
        all.sort_by_key(|(extent, _)| extent.start);
        Self(all)
    }

    pub(super) fn has_run_within(&self, body: &Block) -> bool {
        let span = body.brace_token.span.join();
        let (first, past) = (
            self.count_before(span.start()),
            self.count_before(span.end()),
        );
        self.0[first..past].iter().any(|(_, has_run)| *has_run)
    }

    /// Whether any part of `extent` ran. `None` for what was not compiled.
    ///
    /// How finely a statement is cut into regions differs between compilers, and the error path of a
    /// `?` is one of them. So only whole statements and branches are asked about.
    pub(super) fn has_run(&self, extent: &Extent) -> Option<bool> {
        let (before, rest) = self.0.split_at(self.count_before(extent.start));
        let mut around = before.iter().rev().filter(|(it, _)| it.end > extent.start);
        let within = rest.iter().take_while(|(it, _)| it.start < extent.end);
        let starts_one = rest.first().is_some_and(|(it, _)| it.start == extent.start);
        let all = within.chain(around.next().filter(|_| !starts_one));
        all.map(|(_, has_run)| *has_run).max()
    }

    fn count_before(&self, position: LineColumn) -> usize {
        self.0.partition_point(|(it, _)| it.start < position)
    }
}
