//! Lets the client see what its variables hold, before a write is reported as unreached.
//!
//! By the source alone, nearly any line of a large program may write input. So the shapes are
//! traced once more with marks, which tell raw input from escaped input and from settings.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::input::{Requests, Scouting};
use crate::run::{Run, Stop};
use crate::trace::{REVIEW_MARKS, Tracing};

pub(super) fn review(
    run: &Run<'_>,
    inputs: &[Arc<Requests>],
    marked: &BTreeSet<String>,
) -> Result<(), Stop> {
    for (input, count) in inputs.iter().zip(1..) {
        let scouting = Scouting {
            tracing: Some(match count == inputs.len() {
                true => Tracing::Review,
                false => Tracing::Values,
            }),
            marked: marked.clone(),
            marks: REVIEW_MARKS.to_owned(),
        };
        run.scout(input.shape.clone(), input.is_padded, scouting)?;
    }
    Ok(())
}
