//! Faults that take two strings: halves of a construct side by side, one value in several, and
//! lengths that add up.
//!
//! A field that fails alone is left out, so that it does not implicate the others.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use md_gate_judge::{Markup, Rule};

use crate::catalogue::{self, CATALOGUE, HALVES, LONG_IN_CHAT, LONGEST, Probe};
use crate::classes::Neighbours;
use crate::form::Form;
use crate::page::{Input, Page, Slot};
use crate::run::{Run, Stop};
use crate::stage::Stage;
use crate::witness::{Attempt, Source, Witnesses};

/// The slots of each of some fields.
type Fields = Vec<Vec<Slot>>;

/// Tries the halves on `pairs`, all at once, and pair by pair if that shows anything.
pub(crate) fn side_by_side(
    run: &Run<'_>,
    page: &Arc<Page>,
    pairs: &[Neighbours],
    witnesses: &mut Witnesses,
) -> Result<(), Stop> {
    let is_sound = |slot: &Slot| !witnesses.has_plain_error(run, page.field(slot));
    let mut waiting = Vec::from_iter(pairs.iter().filter(|pair| pair.iter().all(is_sound)));
    while !waiting.is_empty() {
        let mut taken = HashSet::new();
        let is_free = |pair: &mut &Neighbours| {
            pair.iter().all(|it| !taken.contains(&it.string)) && {
                taken.extend(pair.iter().map(|it| it.string));
                true
            }
        };
        let some = Vec::from_iter(waiting.extract_if(.., is_free));
        let slots = Vec::from_iter(some.iter().copied().flatten().cloned());
        let is_shared = some.len() > 1 && !run.settings.exhaustive;
        let shared = is_shared
            .then(|| Stage::of(run, page, &slots))
            .transpose()?
            .flatten();
        let mut open = Vec::from_iter(HALVES.iter().enumerate());
        if let Some(stage) = shared {
            let excerpt = stage.excerpt(run, &Vec::from_iter(0..slots.len()))?;
            let mut is_open = Vec::new();
            for (_, halves) in &open {
                let inputs = inputs(&stage, &halves[..]);
                let all = Vec::from_iter(inputs.iter().enumerate());
                let edits = stage.write_all(run, &inputs)?.edits();
                is_open.push(
                    !edits.is_some_and(|it| stage.shows_faithfully(run, &excerpt, &all, &it)),
                );
            }
            open.retain(|(rank, _)| is_open[*rank]);
        }
        for pair in some.into_iter().filter(|_| !open.is_empty()) {
            if let Some(stage) = Stage::of(run, page, pair)?.map(Arc::new) {
                let attempts = open
                    .iter()
                    .map(|(rank, halves)| attempt(&stage, *rank, &halves[..]));
                witnesses.try_all(run, &stage, &Vec::from_iter(attempts))?;
            }
        }
    }
    Ok(())
}

/// Gives all the text of `page` one value, for a branch such as `name == login`. If that is a
/// fault, it is reported for the fewest strings that it takes.
pub(crate) fn one_value(
    run: &Run<'_>,
    page: &Arc<Page>,
    witnesses: &mut Witnesses,
) -> Result<(), Stop> {
    let fields = free_text(run, page, |field| {
        run.declared.markup(field) == Markup::Text && !witnesses.has_fault_alone(run, field)
    });
    if fields.len() < 2 {
        return Ok(());
    }
    let probes = Vec::from_iter(CATALOGUE.iter().filter(|it| catalogue::is_plain(it)));
    let attempts = |stage: &Stage| {
        let each = probes.iter().zip(0..);
        Vec::from_iter(each.map(|(it, rank)| attempt(stage, rank, std::slice::from_ref(*it))))
    };
    let failing = |fields: &[Vec<Slot>]| {
        let Some(stage) = Stage::new(run, page, vec![fields.concat()])? else {
            return Ok(None);
        };
        for attempt in attempts(&stage) {
            let faults = stage.judge(run, &attempt.inputs)?.judgement.faults;
            if faults
                .iter()
                .any(|it| run.is_error(it.rule) && run.settings.reports(it))
            {
                return Ok(Some(stage));
            }
        }
        Ok(None)
    };
    let Some((stage, fields)) = fewest(fields, failing)? else {
        return Ok(());
    };
    // The finding is about a field that shows, and whose marks act: another may only steer.
    let mut order = Vec::new();
    for index in 0..fields.len() {
        let is_hidden = !witnesses.exercised.contains(page.field(&fields[index][0]));
        let left = rules_without_marks_in(run, page, &fields, index, &probes)?;
        order.push((is_hidden, left, index));
    }
    order.sort_unstable();
    let fields = Vec::from_iter(order.iter().map(|(.., index)| fields[*index].clone()));
    let stage = Arc::new(Stage::new(run, page, vec![fields.concat()])?.unwrap_or(stage));
    witnesses.try_all(run, &stage, &attempts(&stage)).map(drop)
}

/// Makes all the text of `page` long at once, as values that each fit a message may not together.
pub(crate) fn long_together(
    run: &Run<'_>,
    page: &Arc<Page>,
    witnesses: &mut Witnesses,
) -> Result<(), Stop> {
    if !run.settings.profile.is_chat() || witnesses.has_broken(Rule::TooLong) {
        return Ok(());
    }
    let fields = free_text(run, page, |_| true);
    // The first is the longest as text, and the others grow most when they are escaped.
    for probe in std::iter::once(&*LONGEST).chain(LONG_IN_CHAT.iter().step_by(2)) {
        let attempt = |stage: &Stage| attempt(stage, 0, std::slice::from_ref(probe));
        let failing = |fields: &[Vec<Slot>]| {
            let Some(stage) = Stage::new(run, page, fields.to_vec())? else {
                return Ok(None);
            };
            let faults = stage.judge(run, &attempt(&stage).inputs)?.judgement.faults;
            Ok((faults.iter().any(|it| it.rule == Rule::TooLong)).then_some(stage))
        };
        if let Some((stage, _)) = fewest(fields.clone(), failing)? {
            let attempts = [attempt(&stage)];
            return witnesses
                .try_all(run, &Arc::new(stage), &attempts)
                .map(drop);
        }
    }
    Ok(())
}

/// The slots of each field that `is_wanted`, and may hold any text.
fn free_text(run: &Run<'_>, page: &Page, is_wanted: impl Fn(&str) -> bool) -> Fields {
    let mut by_field: BTreeMap<&str, Vec<Slot>> = BTreeMap::new();
    for (index, string) in page.requests.strings.iter().enumerate() {
        let field = &*string.field;
        let is_free = string.form == Form::Text
            && !string.is_sampled_number()
            && run.declared.charset(field).is_none()
            && run.declared.trusted(field).is_none();
        if is_free && is_wanted(field) {
            let slots = by_field.entry(field).or_default();
            slots.push(Slot::new(index, Form::Text));
        }
    }
    by_field.into_values().collect()
}

/// The fewest of `fields` that are still `failing`, with their stage. `None` if all together are not.
fn fewest(
    mut fields: Fields,
    failing: impl Fn(&[Vec<Slot>]) -> Result<Option<Stage>, Stop>,
) -> Result<Option<(Stage, Fields)>, Stop> {
    let all = (!fields.is_empty()).then(|| failing(&fields));
    let Some(mut stage) = all.transpose()?.flatten() else {
        return Ok(None);
    };
    let mut size = fields.len() / 2;
    while size > 0 {
        let mut start = 0;
        while start < fields.len() && fields.len() > size {
            let mut fewer = fields.clone();
            fewer.drain(start..fields.len().min(start + size));
            match failing(&fewer)? {
                Some(smaller) => (stage, fields) = (smaller, fewer),
                None => start += size,
            }
        }
        size /= 2;
    }
    Ok(Some((stage, fields)))
}

/// How many rules `probes` still break in `fields` if the one at `index` holds their twins.
fn rules_without_marks_in(
    run: &Run<'_>,
    page: &Arc<Page>,
    fields: &[Vec<Slot>],
    index: usize,
    probes: &[&Probe],
) -> Result<usize, Stop> {
    let mut others = fields.to_vec();
    let own = others.remove(index);
    if others.is_empty() {
        return Ok(0);
    }
    let Some(stage) = Stage::new(run, page, vec![others.concat(), own])? else {
        return Ok(0);
    };
    let mut rules = BTreeSet::new();
    for probe in probes {
        let mut inputs = inputs(&stage, std::slice::from_ref(*probe));
        inputs[1] = stage.twin_of(1, &inputs[1]);
        let faults = stage.judge(run, &inputs)?.judgement.faults;
        rules.extend(faults.iter().map(|it| it.rule));
    }
    Ok(rules.len())
}

/// The members get `probes` in turn.
fn inputs(stage: &Stage, probes: &[Probe]) -> Vec<Input> {
    let each = (0..stage.members.len()).zip(probes.iter().cycle());
    each.map(|(member, probe)| stage.input(member, probe))
        .collect()
}

fn attempt<'p>(stage: &Stage, rank: usize, probes: &'p [Probe]) -> Attempt<'p> {
    Attempt {
        source: Source::Relation,
        rank,
        probes,
        inputs: inputs(stage, probes),
    }
}
