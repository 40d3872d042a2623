//! Puts many arms into few shapes.
//!
//! A wide input has thousands of arms. Each is taken in two shapes, and no two arms meet in both,
//! so no one arm can hide what another does.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::input::{Basis, Requests, SAMPLE, Shape, is_held, is_replacing};
use crate::page::Page;

/// Each arm has a shape of its own while that makes no more shapes than this.
const MOST_ALONE: usize = 100;
/// Batches are kept thin, as each arm in one may hide a part of the input.
const LEAST_SIDE: usize = 11;
/// The most strings that long lists may add to one input, and to all of them together.
const MOST_STRINGS: usize = 2_500;
const MOST_IN_ALL: usize = 10_000;

/// One way to take a branch.
#[derive(Clone, Default)]
pub(super) struct Arm {
    /// Empty for a whole shape that is a guess.
    pub(super) branch: String,
    pub(super) name: String,
    /// It, and the arms that lead to its branch.
    pub(super) shape: Shape,
    /// The weakest of those arms'.
    pub(super) basis: Basis,
    pub(super) is_vouched: bool,
    /// No batch came to its branch.
    pub(super) was_hidden: bool,
    /// The page that differs in this arm alone.
    pub(super) parent: Option<Arc<Page>>,
    /// About how many strings it adds, if it makes a list long or a tree deep. Otherwise 0.
    pub(super) strings: usize,
}

impl Arm {
    pub(super) fn is_literal(&self) -> bool {
        is_held(&self.branch)
    }

    pub(super) fn is_taken_by(&self, requests: &Requests) -> bool {
        (self.is_literal() || requests.has_branch(&self.branch))
            && (self.shape.iter()).all(|(branch, name)| requests.shape.get(branch) == Some(name))
    }

    /// Whether `branch` lies inside the part of the input that this arm is about.
    pub(super) fn leads_to(&self, branch: &str) -> bool {
        let rest = (branch.strip_prefix(path_of(&self.branch))).filter(|_| !self.branch.is_empty());
        rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    }
}

fn path_of(branch: &str) -> &str {
    let path = branch.strip_suffix("(depth)").unwrap_or(branch);
    let path = path.strip_suffix("{}").unwrap_or(path);
    path.trim_end_matches(['?', '|'])
}

/// For [`Arm::strings`].
pub(super) fn strings_of(requests: &Requests, branch: &str, arm: &str, basis: Basis) -> usize {
    if basis != Basis::Large {
        return 0;
    }
    let inside = (requests.strings.iter()).filter(|it| it.field.starts_with(path_of(branch)));
    let (mut counts, times) = (HashMap::new(), arm.parse().unwrap_or(8));
    inside.for_each(|string| *counts.entry(&string.field).or_insert(0) += 1);
    // A sample's own items make way for the new ones.
    times * counts.len().max(1)
}

/// Drops the longest lists of `arms` that there is no room for, beside the strings already `spent`.
pub(super) fn keep_small(arms: &mut Vec<Arm>, spent: &mut usize) {
    let mut sizes = Vec::from_iter(arms.iter().map(|arm| arm.strings).zip(0..));
    sizes.sort_unstable();
    let mut is_kept = vec![false; arms.len()];
    for (strings, index) in sizes {
        is_kept[index] = strings <= MOST_STRINGS && *spent + strings <= MOST_IN_ALL;
        *spent += if is_kept[index] { strings } else { 0 };
    }
    let mut is_kept = is_kept.into_iter();
    arms.retain(|_| is_kept.next() == Some(true));
}

/// The shapes in which to take `arms`, after so many were `visited`.
pub(super) fn plan(arms: &[Arm], visited: usize, is_exhaustive: bool) -> Vec<Vec<Arm>> {
    let alone = |arms: Vec<&Arm>| Vec::from_iter(arms.into_iter().map(|arm| vec![arm.clone()]));
    let (large, small): (Vec<&Arm>, _) = arms.iter().partition(|arm| arm.strings > 0);
    // Each sample is an input of its own, and so is one with a part replaced.
    let (samples, small): (Vec<&Arm>, Vec<&Arm>) = small
        .into_iter()
        .partition(|arm| arm.branch == SAMPLE || is_replacing(&arm.shape));
    let side = side(&small);
    let mut batches = alone(samples);
    if is_exhaustive || arms.len() <= MOST_ALONE.saturating_sub(visited).max(2 * side) {
        batches.extend(alone(small).into_iter().chain(alone(large)));
        return batches;
    }
    // The arms lie in a square. One shape takes a column, and another a diagonal.
    for slope in [0, 1] {
        let mut lines = vec![Vec::new(); side];
        for (index, arm) in small.iter().enumerate() {
            lines[(index + slope * (index / side)) % side].push(*arm);
        }
        batches.extend(lines.into_iter().flat_map(pack));
    }
    // Lists of one depth never lie in each other, so their lengths do not multiply.
    let mut by_depth: BTreeMap<(&str, usize), Vec<&Arm>> = BTreeMap::new();
    for arm in large {
        let depth = arm.branch.matches([']', '}']).count();
        by_depth.entry((&arm.name, depth)).or_default().push(arm);
    }
    batches.extend(by_depth.into_values().flat_map(pack));
    batches
}

/// Shapes such that any two of `arms` which can meet do so in one. If `is_traced`, the code leads
/// to most pairs that matter, so there are none for many arms.
pub(super) fn pairs(arms: &[Shape], is_traced: bool) -> Vec<Shape> {
    const MOST_PAIRS: usize = 200;
    const MOST_LINES: usize = 400;
    let later = |index: usize| arms[index + 1..].iter().map(move |it| [&arms[index], it]);
    let is_pair = |[a, b]: &[&Shape; 2]| {
        agree(a, b)
            && a.keys().any(|it| !b.contains_key(it))
            && b.keys().any(|it| !a.contains_key(it))
    };
    let all = Vec::from_iter(
        (0..arms.len())
            .flat_map(later)
            .filter(is_pair)
            .take(MOST_PAIRS + 1),
    );
    if all.len() <= MOST_PAIRS {
        return all.into_iter().map(|it| joined(it.into_iter())).collect();
    }
    if is_traced {
        return Vec::new();
    }
    let arms = Vec::from_iter(arms.iter().filter(|it| !is_replacing(it)).cloned());
    // In a square whose side is prime, any two places lie on one line.
    let is_prime = |number: &usize| (2..*number).all(|it| !number.is_multiple_of(it));
    let side = (arms.len().isqrt() + 1..).find(is_prime).unwrap_or(2);
    let lines = (0..=side).flat_map(|slope| (0..side).map(move |start| (slope, start)));
    let shapes = lines.flat_map(|(slope, start)| {
        let is_on_line = |(index, _): &(usize, &Shape)| match slope == side {
            true => index / side == start,
            false => (index + slope * (index / side)) % side == start,
        };
        let line = Vec::from_iter(arms.iter().enumerate().filter(is_on_line).map(|it| it.1));
        // Two arms of one branch each need a shape in which they meet the rest of the line.
        let mut shapes: Vec<Shape> = Vec::new();
        for pair in line
            .iter()
            .flat_map(|a| line.iter().map(move |b| [*a, *b]))
            .filter(is_pair)
        {
            let has = |shape: &Shape, arm: &Shape| arm.iter().all(|(k, v)| shape.get(k) == Some(v));
            if !shapes
                .iter()
                .any(|shape| pair.iter().all(|arm| has(shape, arm)))
            {
                shapes.push(joined(pair.into_iter().chain(line.iter().copied())));
            }
        }
        shapes
    });
    shapes.take(MOST_LINES).collect()
}

/// Enough for a square of `arms`, and for all the arms of one branch to lie in different lines.
fn side(arms: &[&Arm]) -> usize {
    let of_branch = arms.chunk_by(|a, b| a.branch == b.branch).map(<[_]>::len);
    (of_branch.chain([arms.len().isqrt() + 1])).fold(LEAST_SIDE, usize::max)
}

/// As few groups as hold no two arms of one branch, and not too many strings.
fn pack(arms: Vec<&Arm>) -> Vec<Vec<Arm>> {
    let mut groups: Vec<(Shape, usize, Vec<Arm>)> = Vec::new();
    for arm in arms {
        let fits = |(shape, strings, _): &(Shape, usize, _)| {
            agree(shape, &arm.shape) && strings + arm.strings <= MOST_STRINGS
        };
        let index = groups.iter().position(fits).unwrap_or_else(|| {
            groups.push(Default::default());
            groups.len() - 1
        });
        let (shape, strings, members) = &mut groups[index];
        shape.extend(arm.shape.clone());
        *strings += arm.strings;
        members.push(arm.clone());
    }
    groups.into_iter().map(|(_, _, members)| members).collect()
}

fn agree(first: &Shape, second: &Shape) -> bool {
    first.get(SAMPLE) == second.get(SAMPLE)
        && (second.iter()).all(|(branch, arm)| first.get(branch).is_none_or(|it| it == arm))
}

/// The first of `shapes`, with each other that agrees with those before it.
pub(crate) fn joined<'s>(mut shapes: impl Iterator<Item = &'s Shape>) -> Shape {
    let mut all = shapes.next().cloned().unwrap_or_default();
    for shape in shapes {
        if agree(&all, shape) {
            all.extend(shape.clone());
        }
    }
    all
}

/// Those of `items` that fail alone, given that all of them fail together.
pub(super) fn culprits<T: Clone, E>(
    items: &[T],
    fails: &mut impl FnMut(&[T]) -> Result<bool, E>,
) -> Result<Vec<T>, E> {
    if items.len() < 2 {
        return Ok(items.to_vec());
    }
    let mut found = Vec::new();
    for half in items.chunks(items.len().div_ceil(2)) {
        if fails(half)? {
            found.extend(culprits(half, fails)?);
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arms(branches: usize, each: usize) -> Vec<Arm> {
        let arm = |index: usize| {
            let (branch, name) = (format!("b{}", index / each), (index % each).to_string());
            Arm {
                shape: Shape::from([(branch.clone(), name.clone())]),
                branch,
                name,
                ..Arm::default()
            }
        };
        (0..branches * each).map(arm).collect()
    }

    #[test]
    fn few_arms_are_each_taken_alone() {
        assert!(plan(&arms(30, 2), 1, false).iter().all(|it| it.len() == 1));
    }

    #[test]
    fn of_many_arms_each_is_in_two_shapes_and_no_two_meet_twice() {
        let batches = plan(&arms(200, 7), 1, false);
        assert!(batches.len() < 90, "{}", batches.len());
        let mut meetings = HashMap::new();
        for batch in &batches {
            for (a, b) in batch.iter().flat_map(|a| batch.iter().map(move |b| (a, b))) {
                assert!(a.branch != b.branch || a.name == b.name);
                *meetings.entry((&a.shape, &b.shape)).or_insert(0) += 1;
            }
        }
        assert!((meetings.iter()).all(|((a, b), times)| *times == 1 + usize::from(a == b)));
    }

    #[test]
    fn any_two_arms_of_different_branches_meet() {
        for (branches, each) in [(6, 1), (40, 1), (20, 3)] {
            let arms = Vec::from_iter(arms(branches, each).into_iter().map(|it| it.shape));
            let shapes = pairs(&arms, false);
            assert!(shapes.len() <= 5 * arms.len(), "{}", shapes.len());
            for (a, b) in arms.iter().flat_map(|a| arms.iter().map(move |b| (a, b))) {
                let has = |it: &Shape| a.iter().chain(b).all(|(k, v)| it.get(k) == Some(v));
                assert!(
                    a.keys().eq(b.keys()) || shapes.iter().any(has),
                    "{a:?} {b:?}"
                );
            }
        }
    }

    #[test]
    fn halving_finds_each_culprit() {
        let fails = &mut |some: &[u8]| Ok::<_, ()>(some.contains(&3) || some.contains(&40));
        assert_eq!(culprits(&Vec::from_iter(0..64), fails), Ok(vec![3, 40]));
    }
}
