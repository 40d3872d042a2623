//! Chooses the classes that share their renders.
//!
//! One value may decide how another is written: it sizes the fence around both, or a sample's word
//! picks the branch. So a class joins others only if its fingerprint is the same beside theirs.

use std::collections::BTreeSet;

use crate::classes::Class;
use crate::classes::fingerprints::{CONSTRUCTS, together};
use crate::classes::showings::showings;
use crate::run::{Run, Stop};
use crate::stage::Stage;

/// Each of `classes`, which are of one page, is in one group.
pub(super) fn groups<'c>(run: &Run<'_>, classes: &'c [Class]) -> Result<Vec<Vec<&'c Class>>, Stop> {
    let is_solitary =
        |class: &&Class| class.refuses_marks || run.settings.exhaustive || classes.len() == 1;
    let (solitary, sociable): (Vec<&Class>, Vec<&Class>) = classes.iter().partition(is_solitary);
    let mut groups = Vec::new();
    let mut waiting = sociable;
    while !waiting.is_empty() {
        // A string in two forms takes two renders.
        let mut strings = BTreeSet::new();
        let layer = Vec::from_iter(waiting.extract_if(.., |it| strings.insert(it.slot().string)));
        let alone = alone(run, &layer)?;
        let mut open = vec![Vec::from_iter(0..layer.len())];
        while let Some(mut group) = open.pop() {
            let members = Vec::from_iter(group.iter().map(|it| layer[*it]));
            let mut is_steady =
                steady(run, &members, group.iter().map(|it| alone[*it]))?.into_iter();
            let changed = Vec::from_iter(group.extract_if(.., |_| is_steady.next() != Some(true)));
            match (group.is_empty(), changed.is_empty()) {
                (_, true) => groups.push(members),
                (false, false) => open.extend([changed, group]),
                (true, false) => {
                    open.extend(changed.chunks(changed.len().div_ceil(2)).map(Vec::from))
                }
            }
        }
    }
    groups.extend(solitary.into_iter().map(|class| vec![class]));
    Ok(groups)
}

/// For each of `members`, whether it shows and is written among them as it is `alone`.
fn steady(
    run: &Run<'_>,
    members: &[&Class],
    alone: impl Iterator<Item = Option<u64>>,
) -> Result<Vec<bool>, Stop> {
    let [first, _, ..] = members else {
        return Ok(vec![true]);
    };
    let slots = Vec::from_iter(members.iter().map(|it| it.slot().clone()));
    let Some(stage) = Stage::of(run, &first.page, &slots)? else {
        return Ok(vec![false; members.len()]);
    };
    let shown = showings(&first.page, &stage.clean, &Vec::from_iter(&slots));
    let each = members
        .iter()
        .zip(shown)
        .zip(written(run, members)?.into_iter().zip(alone));
    let is_steady = each.map(|((class, shown), (written, alone))| {
        written == alone && shown.is_some_and(|it| it.nestings() == class.showing.nestings())
    });
    Ok(is_steady.collect())
}

/// How each of `classes` is written while the others are at rest. It is tried in two sparse
/// companies, and by itself only if those disagree.
fn alone(run: &Run<'_>, classes: &[&Class]) -> Result<Vec<Option<u64>>, Stop> {
    let side = classes.len().isqrt() + 1;
    let mut tries = [0, 1].map(|_| vec![None; classes.len()]);
    for (results, stride) in tries
        .iter_mut()
        .zip([side, side + 1])
        .filter(|_| classes.len() > 1)
    {
        for first in 0..stride.min(classes.len()) {
            let some = Vec::from_iter(classes.iter().copied().skip(first).step_by(stride));
            let own = results.iter_mut().skip(first).step_by(stride);
            own.zip(written(run, &some)?)
                .for_each(|(result, written)| *result = written);
        }
    }
    let each = tries[0].iter().zip(&tries[1]).zip(classes);
    let agreed = each.map(
        |((first, second), class)| match first == second && first.is_some() {
            true => Ok(*first),
            false => Ok(written(run, &[class])?[0]),
        },
    );
    agreed.collect()
}

fn written(run: &Run<'_>, classes: &[&Class]) -> Result<Vec<Option<u64>>, Stop> {
    let showings = Vec::from_iter(classes.iter().map(|it| &it.showing));
    Ok(
        match together(run, &classes[0].page, &showings, &CONSTRUCTS)? {
            Some(prints) => prints.iter().map(|print| Some(print.between)).collect(),
            None => vec![None; classes.len()],
        },
    )
}
