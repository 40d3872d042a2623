//! Rules on the holes, and turns the rulings into findings.

mod evidence;
mod merge;
mod origin;
mod report;
mod ruling;
mod wording;

use crate::flow::Flow;
use crate::index::{Index, Reach};
use crate::source::Parsed;
use crate::{Audit, Options};
use std::collections::HashMap;

/// Everything that the steps before this one found.
struct Case<'a> {
    files: &'a [Parsed<'a>],
    index: &'a Index<'a>,
    flow: &'a Flow,
    options: &'a Options,
    reach: Reach,
}

pub(crate) fn judge(
    files: &[Parsed<'_>],
    index: &Index<'_>,
    flow: &Flow,
    options: &Options,
) -> Audit {
    let summaries: HashMap<_, _> = flow
        .summaries
        .iter()
        .map(|(id, summary)| (*id, summary))
        .collect();
    let reach = Reach::of(index, |id| {
        summaries
            .get(&id)
            .iter()
            .flat_map(|summary| &summary.calls)
            .map(|call| call.callee)
            .collect()
    });
    let case = Case {
        files,
        index,
        flow,
        options,
        reach,
    };
    let writers = evidence::writers(&case);
    let rulings = ruling::rule(&case, &writers);
    report::report(&case, &writers, &rulings)
}
