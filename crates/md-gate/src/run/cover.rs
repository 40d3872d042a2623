//! Joins arms into few shapes, so that each field is probed under each arm where it shows.
//!
//! With a shape for each arm, a record of n optional fields would have n² sites.

use std::collections::BTreeSet;

use crate::fill::{Requests, SAMPLE, Shape};

/// An arm under which some fields are still to be probed. Fields go by their numbers.
pub(super) struct Owed {
    pub(super) shape: Shape,
    /// `None` for a literal.
    pub(super) branch: Option<String>,
    pub(super) fields: Vec<u32>,
    /// The fields that show without the arm, and not with it.
    pub(super) hidden: Vec<u32>,
}

/// The first of `owed`, and each other that can go with it and shows more than it hides.
pub(super) fn join(owed: &[Owed], field_count: usize) -> Shape {
    let mut shape = owed[0].shape.clone();
    let (mut is_hidden, mut wanted) = (vec![false; field_count], vec![0_usize; field_count]);
    for (index, arm) in owed.iter().enumerate() {
        let open = |fields: &[u32]| -> Vec<usize> {
            let each = fields.iter().map(|it| *it as usize);
            each.filter(|it| !is_hidden[*it]).collect()
        };
        let (gained, lost) = (open(&arm.fields), open(&arm.hidden));
        let agrees = |(name, arm): (&String, &String)| shape.get(name).is_none_or(|it| it == arm);
        let fits = arm.shape.iter().all(agrees) && arm.shape.get(SAMPLE) == shape.get(SAMPLE);
        if index == 0 || (fits && gained.len() > lost.iter().map(|it| wanted[*it]).sum()) {
            shape.extend(arm.shape.clone());
            gained.into_iter().for_each(|it| wanted[it] += 1);
            lost.into_iter().for_each(|it| is_hidden[it] = true);
        }
    }
    shape
}

/// Takes from `owed` what probing the `shown` fields of a call pays, and gives those fields.
pub(super) fn settle(
    owed: &mut [Owed],
    requests: &Requests,
    shown: &BTreeSet<u32>,
) -> BTreeSet<u32> {
    let mut paid = BTreeSet::new();
    for arm in owed {
        let is_taken = (arm.shape.iter()).all(|(name, arm)| requests.shape.get(name) == Some(arm))
            && arm.branch.as_ref().is_none_or(|it| requests.has_branch(it));
        if is_taken {
            paid.extend(arm.fields.extract_if(.., |field| shown.contains(field)));
        }
    }
    paid
}
