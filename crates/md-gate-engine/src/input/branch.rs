//! The places where an input can vary, and the ways in which it does.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The arm taken at each branch, by the branch's name. A branch that is not here takes its first.
pub type Shape = BTreeMap<String, String>;

pub(crate) const SAMPLE: &str = "(sample)";

pub(super) const OPTION: &str = "?";
pub(super) const SOME: &str = "some";
pub(super) const NONE: &str = "none";
pub(super) const ABSENT: &str = "absent";
pub(super) const FLAG_ARMS: [&str; 2] = ["true", "false"];

pub(super) const DEPTH: &str = "(depth)";
pub(super) const DEPTH_ARMS: [&str; 2] = ["shallow", "deep"];
/// Past the six levels of a heading.
pub(super) const DEEP_LEVELS: usize = 8;

/// Ends the name under which a shape holds a field at a literal.
pub(super) const HELD: &str = "=";

/// Each sort of number takes a prefix of these.
pub(super) const NUMBERS: [&str; 10] = [
    "2", "1", "0", "101", "1000001", "-1", "0.5", "NaN", "inf", "-inf",
];
pub(super) const UNSIGNED: usize = 5;
pub(super) const SIGNED: usize = 6;
pub(super) const FINITE: usize = 7;

/// A branch whose arms put something else in the place of a whole part of the input.
pub(super) const INSTEAD: &str = "(instead)";

/// Whether a part of the input is replaced, which may hide what any other arm does.
pub(crate) fn is_replacing(shape: &Shape) -> bool {
    shape.keys().any(|branch| branch.ends_with(INSTEAD))
}

pub(crate) const EQUAL: &str = "equal";
/// A list whose items take the arms of their branches in turn.
pub(crate) const MIXED: &str = "mixed";
const MIXED_ITEMS: usize = 6;
/// Past ten and past a hundred, where an item's number grows wider.
pub(crate) const LONG_LENGTHS: [usize; 2] = [11, 101];
pub(crate) const MOST_ITEMS: usize = 10_000;

/// Why an arm is tried, from the best reason to the weakest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Basis {
    /// A sample, a type or a schema vouches for it.
    #[default]
    Vouched,
    /// Real input is likely to take it. A crash is a warning.
    Likely,
    /// A long list or a deep tree. A crash is a warning.
    Large,
    /// Real input may never take it, so a crash is no fault.
    Guess,
}

/// A branch that a call came to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Branch {
    pub name: String,
    /// The arms that the call did not take, at one of the branch's places or at all of them.
    pub others: Vec<(String, Basis)>,
}

/// What is known about the length of a list or a map.
#[derive(Clone, Debug)]
pub(super) struct Size {
    /// A sample's length.
    pub(super) given: Option<usize>,
    pub(super) allowed: RangeInclusive<usize>,
    /// Of the short lengths.
    pub(super) basis: Basis,
}

/// The length that a list or a map takes.
#[derive(Clone, Copy)]
pub(super) struct Length {
    pub(super) count: usize,
    /// Every item is the first.
    pub(super) is_equal: bool,
    pub(super) is_mixed: bool,
}

impl Size {
    pub(super) const ANY: Self = Self {
        given: None,
        allowed: 0..=MOST_ITEMS,
        basis: Basis::Vouched,
    };

    fn usual(&self) -> usize {
        let invented = || 1.min(*self.allowed.end()).max(*self.allowed.start());
        self.given.unwrap_or_else(invented)
    }

    /// The usual length first.
    pub(super) fn arms(&self, is_list: bool) -> Vec<(String, Basis)> {
        let usual = self.usual();
        let first = self.given.map_or(usual.to_string(), |_| "all".to_owned());
        // A list that is itself a guess gets the lengths that the code asks for.
        if self.basis == Basis::Guess {
            return vec![(first, Basis::Vouched), ("2".to_owned(), Basis::Guess)];
        }
        let short = [2, 1, 0].map(|count| (count, self.basis));
        let long = LONG_LENGTHS.map(|count| (count.min(*self.allowed.end()), Basis::Large));
        let long = long.into_iter().filter(|(count, _)| *count > usual.max(2));
        let others = (short.into_iter().chain(long))
            .filter(|(count, _)| *count != usual && self.allowed.contains(count))
            .map(|(count, basis)| (count.to_string(), basis));
        let equal =
            (is_list && self.allowed.contains(&2)).then(|| (EQUAL.to_owned(), Basis::Guess));
        std::iter::once((first, Basis::Vouched))
            .chain(others)
            .chain(equal)
            .collect()
    }

    /// `arm` may be any length, also of `equal` items, as the one that passes a size cap depends on the formatter.
    pub(super) fn length(&self, arm: Option<&str>) -> Length {
        let is_equal = arm.is_some_and(|it| it.ends_with(EQUAL));
        let asked = arm.and_then(|arm| match arm {
            EQUAL => Some(2),
            MIXED => Some(MIXED_ITEMS.min(*self.allowed.end())),
            _ => arm.trim_end_matches(EQUAL).trim_end().parse().ok(),
        });
        let allowed = asked.filter(|count| self.allowed.contains(count));
        Length {
            count: allowed.unwrap_or_else(|| self.usual()),
            is_equal,
            is_mixed: arm == Some(MIXED),
        }
    }
}

impl Length {
    pub(super) fn of(count: usize) -> Self {
        Self {
            count,
            is_equal: false,
            is_mixed: false,
        }
    }

    /// The position whose strings the item at `index` holds.
    pub(super) fn position(self, index: usize) -> usize {
        if self.is_equal { 0 } else { index }
    }

    /// Whether a formatter has no cause to single out the item at `index` by its position.
    pub(super) fn is_inner(self, index: usize) -> bool {
        !self.is_mixed && index >= 2 && index + 1 < self.count
    }
}

/// How an arm changes whether a field has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Present,
    Null,
    NoItems,
}

/// The field that `arm` of the branch called `name` puts in or leaves out.
pub(crate) fn presence<'n>(name: &'n str, arm: &str) -> Option<(&'n str, Presence)> {
    let Some(field) = name.strip_suffix(OPTION) else {
        return (name.ends_with("[]") && arm == "0").then_some((name, Presence::NoItems));
    };
    let presence = match arm {
        SOME => Presence::Present,
        _ => Presence::Null,
    };
    Some((if field.is_empty() { "." } else { field }, presence))
}

pub(crate) fn is_held(branch: &str) -> bool {
    branch.ends_with(HELD)
}

/// How many fields `shape` holds at a literal.
pub(crate) fn held_fields(shape: &Shape) -> usize {
    shape.keys().filter(|name| is_held(name)).count()
}
