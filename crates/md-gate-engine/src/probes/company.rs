//! Chooses the classes that share their renders.
//!
//! One value may decide how another is written: it sizes the fence around both, or a sample's word
//! picks the branch. So a class joins others only if its fingerprint is the same beside theirs.
//!
//! A template escapes a mark only if its block has a partner for it, and a block may hold hundreds
//! of fields. So once one class has passed undisturbed, those that are written like it may join too.

use std::collections::{BTreeSet, HashSet};

use crate::classes::Class;
use crate::classes::fingerprints::{UNPAIRED, together};
use crate::classes::showings::showings;
use crate::hash::quick_hash;
use crate::run::{Run, Stop};
use crate::stage::Stage;

/// The ways of writing that have passed with no neighbour changing them.
#[derive(Default)]
pub(crate) struct Passed(HashSet<u64>);

#[derive(Clone, Copy)]
struct Member<'c> {
    class: &'c Class,
    /// Its fingerprint while the others are at rest.
    alone: Option<u64>,
    /// A hash of that, and of its kind of place.
    way: u64,
}

/// Gives each of `classes`, which are of one page, to `try_group` once. That says whether the whole
/// group passed.
pub(super) fn try_in_groups(
    run: &Run<'_>,
    classes: &[Class],
    Passed(passed): &mut Passed,
    mut try_group: impl FnMut(&[&Class]) -> Result<bool, Stop>,
) -> Result<(), Stop> {
    let is_solitary =
        |class: &&Class| class.refuses_marks || run.settings.exhaustive || classes.len() == 1;
    let (solitary, mut waiting): (Vec<&Class>, Vec<&Class>) = classes.iter().partition(is_solitary);
    while !waiting.is_empty() {
        // A string in two forms takes two renders.
        let mut strings = BTreeSet::new();
        let layer = Vec::from_iter(waiting.extract_if(.., |it| strings.insert(it.slot().string)));
        let mut open = vec![members(run, &layer)?];
        while let Some(mut group) = open.pop() {
            let classes = Vec::from_iter(group.iter().map(|it| it.class));
            let mut fits = fit_together(run, &group, passed)?.into_iter();
            let others = Vec::from_iter(group.extract_if(.., |_| fits.next() != Some(true)));
            if group.is_empty() {
                open.extend(others.chunks(others.len().div_ceil(2)).map(Vec::from));
            } else if !others.is_empty() {
                open.extend([group, others]);
            } else if try_group(&classes)? {
                let new = HashSet::<u64>::from_iter(group.iter().map(|it| it.way));
                let is_freed = |it: &Member<'_>| new.contains(&it.way) && !passed.contains(&it.way);
                if open.iter().flatten().any(is_freed) {
                    open = vec![open.concat()];
                }
                passed.extend(new);
            }
        }
    }
    (solitary.into_iter()).try_for_each(|class| try_group(&[class]).map(drop))
}

/// For each of `members`, whether it keeps its place among them, and is written as it is alone or
/// in a way that has `passed`.
fn fit_together(
    run: &Run<'_>,
    members: &[Member<'_>],
    passed: &HashSet<u64>,
) -> Result<Vec<bool>, Stop> {
    let classes = Vec::from_iter(members.iter().map(|it| it.class));
    let [first, _, ..] = classes[..] else {
        return Ok(vec![true]);
    };
    let slots = Vec::from_iter(classes.iter().map(|it| it.slot().clone()));
    let Some(stage) = Stage::of(run, &first.page, &slots)? else {
        return Ok(vec![false; members.len()]);
    };
    let shown = showings(&first.page, &stage.clean, &Vec::from_iter(&slots));
    let each = members.iter().zip(shown).zip(written(run, &classes)?);
    let fits = each.map(|((member, shown), written)| {
        (written == member.alone || written.is_some() && passed.contains(&member.way))
            && shown.is_some_and(|it| it.nestings() == member.class.showing.nestings())
    });
    Ok(fits.collect())
}

/// Each class is tried in two sparse companies, and by itself only if those disagree.
fn members<'c>(run: &Run<'_>, classes: &[&'c Class]) -> Result<Vec<Member<'c>>, Stop> {
    let side = classes.len().isqrt() + 1;
    let mut tries = vec![Vec::new(); classes.len()];
    for stride in [side, side + 1].into_iter().filter(|_| classes.len() > 1) {
        for first in 0..stride {
            let mut waiting = Vec::from_iter((first..classes.len()).step_by(stride));
            // One that has been by itself needs no second try.
            waiting.retain(|it| tries[*it].len() < 2);
            while !waiting.is_empty() {
                let mut blocks = HashSet::new();
                let block = |index: usize| classes[index].showing.placements.first();
                let is_apart = |it: &mut usize| blocks.insert(block(*it).map(|at| at.block));
                let company = Vec::from_iter(waiting.extract_if(.., is_apart));
                let some = Vec::from_iter(company.iter().map(|it| classes[*it]));
                let times = if company.len() == 1 { 2 } else { 1 };
                for (index, written) in company.iter().zip(written(run, &some)?) {
                    tries[*index].extend(std::iter::repeat_n(written, times));
                }
            }
        }
    }
    let each = classes.iter().zip(tries).map(|(class, tries)| {
        let alone = match tries[..] {
            [.., first, second] if first == second && first.is_some() => first,
            _ => written(run, &[class])?[0],
        };
        let markup = run.declared.markup(class.field()) as u8;
        let place = (class.showing.nestings(), class.slot().is_address, markup);
        let way = quick_hash((alone, place));
        Ok(Member { class, alone, way })
    });
    each.collect()
}

fn written(run: &Run<'_>, classes: &[&Class]) -> Result<Vec<Option<u64>>, Stop> {
    let showings = Vec::from_iter(classes.iter().map(|it| &it.showing));
    Ok(
        match together(run, &classes[0].page, &showings, &UNPAIRED)? {
            Some(prints) => prints.iter().map(|print| Some(print.between)).collect(),
            None => vec![None; classes.len()],
        },
    )
}
