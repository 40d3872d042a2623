//! The part of a long page that bears on how some values are read.
//!
//! Of each block around a value, it has the first and the last child, and the children next to the
//! value's own. So judging a field takes no longer for there being many rows.

use std::ops::Range;
use std::sync::Arc;

use md_gate_judge::{Clean, NodeRef, Reading};

use super::carve::{Edit, edited};
use crate::run::{Run, Stop};

/// A page of fewer bytes is read whole.
const SHORT: usize = 300;

pub(crate) struct Excerpt {
    whole: Clean,
    /// The bytes that are left out, in order, and the rest.
    part: Option<(Vec<Range<usize>>, Clean)>,
}

impl Excerpt {
    /// `places` are the offsets of `markers` in `page`, in order.
    pub(super) fn new(
        run: &Run<'_>,
        page: &Arc<Reading>,
        markers: Vec<String>,
        places: &[usize],
    ) -> Result<Self, Stop> {
        let (source, whole) = (page.source(), Clean::new(Arc::clone(page), markers.clone()));
        let is_local = source == page.raw() && page.is_local() && !places.is_empty();
        let mut left_out = Vec::new();
        if is_local && source.len() > SHORT && !run.settings.exhaustive {
            prune(
                source,
                page.reference_tree().root(),
                source.len(),
                places,
                &mut left_out,
            );
        }
        let mut part = None;
        if left_out.iter().map(Range::len).sum::<usize>() * 4 > source.len() {
            let cuts = left_out.iter().map(|it| Edit {
                source: it.clone(),
                text: String::new(),
            });
            let rest = run.read(edited(source, &Vec::from_iter(cuts)))?;
            let rest = Clean::new(Arc::new(rest), markers);
            let nestings = |it: &Clean| Vec::from_iter(it.placements().map(|at| at.nesting));
            part = (nestings(&rest) == nestings(&whole)).then_some((left_out, rest));
        }
        Ok(Self { whole, part })
    }

    /// The clean text and the edited one: of the whole page, if an edit lies outside the excerpt.
    pub(super) fn with(&self, edits: &[Edit]) -> (&Clean, String) {
        let part = self.part.as_ref().map(|(_, rest)| rest);
        let edited_part = part.and_then(|rest| Some((rest, self.edited_like(rest, edits)?)));
        edited_part.unwrap_or_else(|| (&self.whole, edited(self.whole.reading().raw(), edits)))
    }

    /// `clean`, which [`Excerpt::with`] gave, with other `edits` if it has room for them.
    pub(super) fn edited_like(&self, clean: &Clean, edits: &[Edit]) -> Option<String> {
        let left_out = match &self.part {
            Some((left_out, rest)) if std::ptr::eq(rest, clean) => &left_out[..],
            _ => &[],
        };
        let (mut gaps, mut shift) = (left_out.iter().peekable(), 0);
        let moved = edits.iter().map(|Edit { source, text }| {
            while let Some(gap) = gaps.next_if(|gap| gap.end <= source.start) {
                shift += gap.len();
            }
            gaps.peek()
                .is_none_or(|gap| source.end <= gap.start)
                .then(|| Edit {
                    source: source.start - shift..source.end - shift,
                    text: text.clone(),
                })
        });
        Some(edited(
            clean.reading().raw(),
            &moved.collect::<Option<Vec<_>>>()?,
        ))
    }
}

/// Adds the lines of the blocks below `node` that are far from all of `places`. The node ends by
/// `end`, which the range of an HTML element does not tell.
fn prune(
    source: &str,
    node: NodeRef<'_>,
    end: usize,
    places: &[usize],
    left_out: &mut Vec<Range<usize>>,
) {
    let line_start = |child: NodeRef<'_>| {
        let before = source
            .as_bytes()
            .get(..child.source_range().start)
            .unwrap_or_default();
        memchr::memrchr(b'\n', before).map_or(0, |at| at + 1)
    };
    let blocks = node.children().filter(|it| it.is_block());
    let mut children = Vec::from_iter(blocks.map(|it| (line_start(it), it)));
    children.dedup_by(|later, first| later.0 <= first.0);
    let start = |index: usize| children.get(index).map_or(end, |it| it.0);
    let has_place = |from: usize, to: usize| {
        let next = places.get(places.partition_point(|at| *at < start(from)));
        next.is_some_and(|at| *at < start(to))
    };
    for (index, (_, child)) in children.iter().enumerate() {
        let is_end = index == 0 || index + 1 == children.len();
        if is_end || has_place(index - 1, index + 2) {
            prune(source, *child, start(index + 1), places, left_out);
        } else if left_out.last().is_none_or(|it| it.end <= start(index)) {
            left_out.push(start(index)..start(index + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use md_gate_judge::{Limits, Profile};

    use super::*;

    fn excerpt(page: &str, value: &str) -> String {
        let reading = Reading::new(page.to_owned(), Profile::Github, &Limits::default()).unwrap();
        let (root, mut left_out) = (reading.reference_tree().root(), Vec::new());
        prune(
            page,
            root,
            page.len(),
            &[page.find(value).unwrap()],
            &mut left_out,
        );
        let cuts = left_out.into_iter().map(|source| Edit {
            source,
            text: String::new(),
        });
        edited(page, &Vec::from_iter(cuts))
    }

    #[test]
    fn a_row_keeps_its_header_its_neighbours_and_the_element_around_it() {
        let rows: String = (1..10).map(|it| format!("| r{it} |\n")).collect();
        let page = format!("# T\n\nOne\n\nTwo\n\n<details>\n\n| H |\n|---|\n{rows}\n</details>\n");
        assert_eq!(
            excerpt(&page, "r5"),
            "# T\n\nTwo\n\n<details>\n\n| H |\n|---|\n| r4 |\n| r5 |\n| r6 |\n| r9 |\n\n</details>\n"
        );
    }

    #[test]
    fn the_block_after_a_value_stays() {
        let page = "<details>\n<summary>i</summary>\n\nbody\n#### In\n| N |\n| - |\n| i |\n\n</details>\n\nEnd\n";
        assert_eq!(excerpt(page, "body"), page);
    }
}
