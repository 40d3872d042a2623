//! The shapes that are still to be visited.
//!
//! Most arms of a large answer change nothing that its tool writes. So where calls are dear, arms
//! are taken in batches, and a batch is halved only if its clean render is not its parent's. One
//! arm may undo another, as in `locked && !archived`, so those of a quiet batch are then parted.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::state::State;
use crate::fill::{Basis, Requests, Shape};

/// Why a shape is visited.
#[derive(Clone, Default)]
pub(super) enum Reason {
    /// It is the first, or it differs in one arm from one that gave no Markdown.
    #[default]
    First,
    /// It differs from `parent` in one arm.
    Arm {
        parent: Arc<State>,
        branch: String,
        arm: String,
        basis: Basis,
    },
    /// It holds a field at a literal that the formatter tells from other words.
    Literal,
    /// A list is long enough for the output to pass a site's size cap.
    Size,
    /// It mixes arms, or a stored witness has it.
    Other,
}

#[derive(Clone, Default)]
pub(super) struct Pending {
    pub(super) shape: Shape,
    pub(super) choices: Option<Vec<u8>>,
    pub(super) basis: Basis,
    pub(super) reason: Reason,
}

/// Arms of different branches of one state.
pub(super) struct Batch(Vec<Pending>);

impl Pending {
    /// Whether it makes a long list of items that have hundreds of strings each.
    pub(super) fn is_huge(&self) -> bool {
        const MOST_STRINGS: usize = 10_000;
        let Reason::Arm {
            parent,
            branch,
            arm,
            basis: Basis::Large,
        } = &self.reason
        else {
            return false;
        };
        let strings = parent.requests.strings.iter();
        // The parent has two items, if nothing says otherwise.
        let of_item = strings.filter(|it| it.field.starts_with(branch)).count() / 2;
        arm.parse()
            .is_ok_and(|count: usize| count * of_item > MOST_STRINGS)
    }

    /// Long lists stay out of batches, as several of them together are huge.
    fn arm_for_batch(&self) -> Option<(&Arc<State>, &String)> {
        match &self.reason {
            Reason::Arm {
                parent,
                branch,
                basis,
                ..
            } if *basis != Basis::Large => Some((parent, branch)),
            _ => None,
        }
    }
}

impl Batch {
    /// The first of `queue`, and all others that can go with it.
    pub(super) fn take_from(queue: &mut VecDeque<Pending>) -> Option<Self> {
        let first = queue.pop_front()?;
        let Some((parent, branch)) = first.arm_for_batch() else {
            return Some(Self(vec![first]));
        };
        let mut branches = HashSet::from([branch.clone()]);
        let fits = |other: &Pending| {
            other.arm_for_batch().is_some_and(|(own_parent, branch)| {
                Arc::ptr_eq(parent, own_parent) && branches.insert(branch.clone())
            })
        };
        let (mut members, rest): (VecDeque<_>, _) = queue.drain(..).partition(fits);
        *queue = rest;
        members.push_front(first);
        Some(Self(members.into()))
    }

    /// Gives the batch back unless it has one member.
    pub(super) fn into_only(self) -> Result<Pending, Self> {
        <[Pending; 1]>::try_from(self.0)
            .map(|[only]| only)
            .map_err(Self)
    }

    /// Its choices that the call came to, leaving out odd numbers and the like.
    pub(super) fn choices(&self, requests: &Requests) -> Vec<Pending> {
        let is_choice = |each: &&Pending| matches!(&each.reason, Reason::Arm { branch, basis: Basis::Vouched | Basis::Likely, .. } if requests.has_branch(branch));
        self.0.iter().filter(is_choice).cloned().collect()
    }

    /// A few batches such that each of `arms` is in one that lacks any given other: for each bit
    /// of an arm's number, those that have it and those that do not.
    pub(super) fn parting(arms: &[Pending]) -> Vec<Self> {
        if let [only] = arms {
            return vec![Self(vec![only.clone()])];
        }
        let bits = 0..arms.len().next_power_of_two().ilog2();
        let part = |bit: u32, side: usize| {
            let numbered = arms.iter().enumerate();
            let members = numbered.filter(|(number, _)| number >> bit & 1 == side);
            Self(members.map(|(_, arm)| arm.clone()).collect())
        };
        bits.flat_map(|bit| [part(bit, 0), part(bit, 1)]).collect()
    }

    pub(super) fn together(&self) -> Pending {
        Pending {
            shape: self.0.iter().flat_map(|each| each.shape.clone()).collect(),
            choices: None,
            basis: self
                .0
                .iter()
                .map(|each| each.basis)
                .max()
                .unwrap_or_default(),
            reason: Reason::Other,
        }
    }

    /// Whether `markdown`, which came of all its arms, is its parent's but for digits.
    pub(super) fn changes_nothing(&self, requests: &Requests, markdown: &str) -> bool {
        let steady = |requests: &Requests, text| {
            (requests.unmark(text, "")).replace(|c: char| c.is_ascii_digit(), "")
        };
        self.0[0].arm_for_batch().is_some_and(|(parent, _)| {
            parent.requests.is_refused == requests.is_refused
                && steady(&parent.requests, parent.clean.raw()) == steady(requests, markdown)
        })
    }

    /// The second half comes first, for a stack.
    pub(super) fn halves(mut self) -> [Self; 2] {
        [Self(self.0.split_off(self.0.len() / 2)), self]
    }

    /// The arms whose branch the call did not come to, as another arm left it out.
    pub(super) fn unreached(self, requests: &Requests) -> Vec<Self> {
        let is_unreached = |each: &Pending| {
            each.arm_for_batch()
                .is_some_and(|(_, branch)| !requests.has_branch(branch))
        };
        let count = self.0.len();
        let rest = Self(self.0.into_iter().filter(is_unreached).collect());
        match rest.0.len() {
            0 => Vec::new(),
            // A server need not ask for the same twice.
            all if all == count => rest.halves().into(),
            _ => vec![rest],
        }
    }
}
