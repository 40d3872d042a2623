//! Tries stored witnesses: those of the corpus and of the baseline.

use std::sync::Arc;

use super::{Attempt, Source, Witnesses};
use crate::classes::{Class, Classes};
use crate::form::Form;
use crate::page::{Page, Slot};
use crate::run::{Run, Stop};
use crate::shapes::Shapes;
use crate::stage::Stage;
use crate::stored::{Stored, Witness};

/// What came of a [`Stored`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Replayed {
    Passes,
    Fails,
    /// The input has no string at this path.
    NoField(String),
}

pub(crate) fn replay(
    run: &Run<'_>,
    shapes: &Shapes,
    classes: &Classes,
    Stored {
        field,
        witness,
        only_rule,
    }: &Stored,
    witnesses: &mut Witnesses,
) -> Result<Replayed, Stop> {
    let (mut own, mut fails, mut is_tried) = (Witnesses::default(), false, false);
    for (page, slot) in slots(shapes, classes, field, witness) {
        let Some((members, values)) = with_partners(&page, slot, witness) else {
            continue;
        };
        let inputs = members
            .iter()
            .zip(values)
            .map(|(slots, value)| slots[0].literal(value));
        let attempt = Attempt {
            source: Source::Stored,
            rank: witness.input.len(),
            probes: &[],
            inputs: inputs.collect(),
        };
        // A field that takes no marker can still make the formatter panic.
        let unmarked = || Stage::over(&page, members.clone(), Arc::clone(&page.clean), false);
        let stage = Stage::new(run, &page, members.clone())?.unwrap_or_else(unmarked);
        fails |= own.try_all(run, &Arc::new(stage), &[attempt])?;
        is_tried = true;
    }
    witnesses.merge(run, own, |rule| only_rule.is_none_or(|only| only == rule));
    let mut partners = witness.with.iter().map(|partner| &partner.field);
    Ok(match (is_tried, fails) {
        (false, _) => {
            let gone = partners.find(|partner| !shapes.fields.contains(partner));
            Replayed::NoField(gone.unwrap_or(field).clone())
        }
        (true, true) => Replayed::Fails,
        (true, false) => Replayed::Passes,
    })
}

/// One for each class of the field, and its strings in the shape that the witness was found in.
fn slots(
    shapes: &Shapes,
    classes: &Classes,
    field: &str,
    witness: &Witness,
) -> Vec<(Arc<Page>, Slot)> {
    let mut own = Vec::from_iter(classes.all.iter().filter(|it| it.field() == field));
    // A class for one word of a value says nothing of a value of another form.
    let suits = |class: &&Class| {
        let form = &class.slot().form;
        *form == class.page.string(class.slot()).form
            || !matches!(form, Form::Wrapped { .. })
            || form.content(&witness.input).is_some()
    };
    if own.iter().any(suits) {
        own.retain(suits);
    }
    let mut slots = Vec::from_iter(
        own.iter()
            .map(|it| (Arc::clone(&it.page), it.slot().clone())),
    );
    let mut pages = shapes
        .pages
        .iter()
        .filter(|it| strings_of(it, field).next().is_some());
    let stored = pages
        .clone()
        .find(|page| page.requests.shape == witness.shape);
    if let Some(page) = stored.or_else(|| pages.next().filter(|_| own.is_empty()))
        && !own.iter().any(|class| Arc::ptr_eq(&class.page, page))
    {
        slots.extend(strings_of(page, field).map(|slot| {
            let like = own.first().map(|it| Slot {
                string: slot.string,
                ..it.slot().clone()
            });
            (Arc::clone(page), like.unwrap_or(slot))
        }));
    }
    slots
}

/// The members of a stage for `witness`, and the value of each. Strings with one value are one.
fn with_partners<'w>(
    page: &Page,
    slot: Slot,
    witness: &'w Witness,
) -> Option<(Vec<Vec<Slot>>, Vec<&'w str>)> {
    let first = slot.string;
    let (mut members, mut values) = (vec![vec![slot]], vec![&*witness.input]);
    for partner in &witness.with {
        let is_free = |it: &Slot| {
            members
                .iter()
                .flatten()
                .all(|taken| taken.string != it.string)
        };
        let free = strings_of(page, &partner.field).filter(is_free);
        let nearest = free.min_by_key(|it| it.string.abs_diff(first))?;
        if partner.input == witness.input {
            members[0].push(nearest);
        } else {
            members.push(vec![nearest]);
            values.push(&partner.input);
        }
    }
    Some((members, values))
}

fn strings_of(page: &Page, field: &str) -> impl Iterator<Item = Slot> {
    let strings = page.requests.strings.iter().enumerate();
    let own = strings.filter(move |(_, string)| string.field == field && !string.is_repeat);
    own.map(|(index, string)| Slot::new(index, string.form.clone()))
}
