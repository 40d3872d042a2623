//! The replacements that make a render inert.

use std::ops::Range;

/// Bytes of the hostile render, and what takes their place.
#[derive(Clone)]
pub(crate) struct Edit {
    pub(crate) source: Range<usize>,
    pub(crate) text: String,
    /// The index of the showing that it is in.
    pub(crate) showing: usize,
}

/// Where each edit ends, before and after they are all made.
pub(super) struct Moves(Vec<(usize, usize)>);

impl Moves {
    /// `edits` are in order, and do not overlap.
    pub(super) fn of<'e>(edits: impl IntoIterator<Item = &'e Edit>) -> Self {
        let ends = edits
            .into_iter()
            .scan((0, 0), |ends, Edit { source, text, .. }| {
                *ends = (source.end, ends.1 + (source.start - ends.0) + text.len());
                Some(*ends)
            });
        Self(ends.collect())
    }

    pub(super) fn moved(&self, offset: usize) -> usize {
        let earlier = &self.0[..self.0.partition_point(|(old, _)| *old <= offset)];
        earlier
            .last()
            .map_or(offset, |(old, new)| new + (offset - old))
    }
}

/// `source` with `edits`, which are in order, made.
pub(super) fn edited<'e>(source: &str, edits: impl IntoIterator<Item = &'e Edit>) -> String {
    let (mut text, mut copied) = (String::with_capacity(source.len() + 64), 0);
    for edit in edits {
        text.push_str(&source[copied..edit.source.start]);
        text.push_str(&edit.text);
        copied = edit.source.end;
    }
    text + &source[copied..]
}
