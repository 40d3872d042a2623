//! Finds the sites: each distinct way in which a field reaches the output.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use md_gate_judge::{Context, Placement, Reading};

use super::explore::{Explored, State};
use super::runner::{Answer, Runner, Stop};
use super::target::{Part, Target};
use super::treatment::{surroundings, treatments};
use crate::report::Finding;
use crate::template::Form;

/// One slot of one state, in one form.
pub(super) struct Site {
    pub(super) target: Arc<Target>,
    pub(super) placements: Vec<Placement>,
    pub(super) treatment: Option<u64>,
}

impl Site {
    pub(super) fn part(&self) -> &Part {
        &self.target.parts[0]
    }

    /// A marker in the source and in no tree, as in an unused definition, counts as prose.
    pub(super) fn contexts(&self) -> Vec<Context> {
        match self.placements.is_empty() {
            true => vec![Context::Prose],
            false => self
                .placements
                .iter()
                .flat_map(Placement::contexts)
                .collect(),
        }
    }

    /// The field, how it is treated and the nodes that it lies in.
    pub(super) fn way(&self) -> Way {
        let nestings = self.placements.iter().map(|placement| placement.nesting);
        (
            self.target.field().to_owned(),
            self.treatment,
            nestings.collect(),
        )
    }
}

pub(super) type Way = (String, Option<u64>, Vec<u64>);

#[derive(Default)]
pub(super) struct Survey {
    /// In the order of their states.
    pub(super) sites: Vec<Site>,
    /// Why a field refused its marker.
    pub(super) refusals: BTreeMap<String, String>,
    /// At most one for each field.
    pub(super) crashes: Vec<Finding>,
    seen: BTreeSet<(Way, bool, u64)>,
}

/// A slot whose marker shows.
struct Showing {
    part: Part,
    clean: Arc<Reading>,
    /// The clean render in lower case.
    lower: String,
    placements: Vec<Placement>,
}

pub(super) fn survey(runner: &Runner<'_>, explored: &Explored) -> Result<Survey, Stop> {
    let mut survey = Survey::default();
    for state in &explored.states {
        survey.add_state(runner, state, 0..state.requests.slots.len())?;
    }
    Ok(survey)
}

impl Survey {
    pub(super) fn add_state(
        &mut self,
        runner: &Runner<'_>,
        state: &Arc<State>,
        slots: std::ops::Range<usize>,
    ) -> Result<(), Stop> {
        let is_invented = state.is_invented();
        let parts: Vec<Part> = slots
            .map(|slot| part(slot, state.requests.slots[slot].form.clone()))
            .collect();
        // Invented strings do not steer the formatter, so one call can test them all.
        let is_free =
            |part: &&Part| is_invented && matches!(part.form, Form::Text | Form::Address(_));
        let free: Vec<Part> = parts.iter().filter(is_free).cloned().collect();
        let together = if free.len() > 1 {
            treatments(runner, state, &free, &[])?
        } else {
            Vec::new()
        };

        for own in parts {
            let shared = free
                .iter()
                .zip(&together)
                .find(|(each, _)| each.slot == own.slot);
            let shared = shared.and_then(|(_, treatment)| *treatment);
            let first = self.show(runner, state, own.clone())?;
            let mut treatment = None;
            if let Some(showing) = &first {
                treatment =
                    shared.map_or_else(|| alone(runner, state, &own), |known| Ok(Some(known)))?;
                if !self.is_new(state, showing, treatment) && !runner.settings.exhaustive {
                    continue;
                }
            }
            for showing in self.forms(runner, state, &own, first)? {
                let is_own = showing.part.form == own.form;
                let treatment = if is_own {
                    treatment
                } else {
                    alone(runner, state, &showing.part)?
                };
                if is_own || self.is_new(state, &showing, treatment) || runner.settings.exhaustive {
                    self.sites.push(Site {
                        target: Arc::new(Target::over(state, vec![showing.part], showing.clean)),
                        placements: showing.placements,
                        treatment,
                    });
                }
            }
        }
        Ok(())
    }

    fn is_new(&mut self, state: &State, showing: &Showing, treatment: Option<u64>) -> bool {
        let slot = &state.requests.slots[showing.part.slot];
        let nestings = showing
            .placements
            .iter()
            .map(|placement| placement.nesting)
            .collect();
        let way: Way = (slot.field.clone(), treatment, nestings);
        let [before, after] = surroundings(&showing.lower, &slot.markers.head.to_ascii_lowercase());
        self.seen.insert((way.clone(), false, before)) | self.seen.insert((way, true, after))
    }

    /// The forms to probe a slot in: as text, as an address, or both if they show differently.
    fn forms(
        &mut self,
        runner: &Runner<'_>,
        state: &Arc<State>,
        own: &Part,
        first: Option<Showing>,
    ) -> Result<Vec<Showing>, Stop> {
        let slot = &state.requests.slots[own.slot];
        let mut other = |form| self.show(runner, state, part(own.slot, form));
        let (text, address) = match &own.form {
            Form::Address(_) => (other(Form::Text)?, first),
            Form::Text if runner.declared.charset.contains_key(&slot.field) => (first, None),
            Form::Text => (first, other(Form::address(&runner.declared.origins))?),
            Form::Wrapped { .. } | Form::Fixed(_) => return Ok(first.into_iter().collect()),
        };
        let is_destination = |showing: &Showing| {
            let value = showing.part.form.holding(&slot.markers.head);
            let mut destinations = showing
                .placements
                .iter()
                .filter_map(|placement| placement.destination.as_ref());
            destinations.any(|destination| destination.eq_ignore_ascii_case(&value))
        };
        let as_address = |mut showing: Showing| {
            showing.part.is_address = true;
            showing
        };
        let is_given_as_address = own.form != Form::Text;
        Ok(match (text, address) {
            (Some(text), Some(address)) if is_given_as_address || is_destination(&address) => {
                let text = (!is_destination(&text)).then_some(text);
                text.into_iter().chain([as_address(address)]).collect()
            }
            (Some(text), _) if is_destination(&text) => vec![as_address(text)],
            (Some(text), _) => vec![text],
            (None, Some(address)) if is_given_as_address || is_destination(&address) => {
                vec![as_address(address)]
            }
            // An address may only have got through by being longer than a marker.
            (None, address) => other(Form::padded(&slot.markers.head))?
                .or(address.map(as_address))
                .into_iter()
                .collect(),
        })
    }

    fn show(
        &mut self,
        runner: &Runner<'_>,
        state: &Arc<State>,
        part: Part,
    ) -> Result<Option<Showing>, Stop> {
        let slot = &state.requests.slots[part.slot];
        let marker = slot.markers.head.to_ascii_lowercase();
        let value = part.form.holding(&slot.markers.head);
        let mut refuse = |why: String| {
            self.refusals.entry(slot.field.clone()).or_insert(why);
        };
        if let Form::Fixed(_) = part.form {
            refuse("its type takes no text but a value of its own form".to_owned());
            return Ok(None);
        }
        let mut rendered = None;
        if value != slot.resting {
            let values: Arc<[_]> = Arc::new([(part.slot, value)]);
            match runner.render(&state.requests, &values)? {
                Answer::Markdown(markdown) => rendered = Some(markdown),
                Answer::Rejected(why) | Answer::Unfillable(why) if part.form == slot.form => {
                    refuse(format!("it rejected a plain word ({why})"));
                    return Ok(None);
                }
                Answer::Crashed(why)
                    if self
                        .crashes
                        .iter()
                        .all(|known| known.field.as_ref() != Some(&slot.field)) =>
                {
                    self.crashes
                        .push(runner.crash(&state.requests, values, why));
                    return Ok(None);
                }
                _ => return Ok(None),
            }
        }
        let lower = rendered
            .as_deref()
            .unwrap_or(state.clean.raw())
            .to_ascii_lowercase();
        // Letters that are written as entities show only after parsing.
        let is_in_source = lower.contains(&marker);
        if !is_in_source && !lower.contains("&#") {
            return Ok(None);
        }
        let clean = match rendered {
            Some(markdown) => Arc::new(runner.read(markdown)?),
            None => Arc::clone(&state.clean),
        };
        let placements = clean.placements(&marker);
        Ok((is_in_source || !placements.is_empty()).then_some(Showing {
            part,
            clean,
            lower,
            placements,
        }))
    }
}

fn part(slot: usize, form: Form) -> Part {
    Part {
        slot,
        form,
        is_address: false,
    }
}

fn alone(runner: &Runner<'_>, state: &State, part: &Part) -> Result<Option<u64>, Stop> {
    Ok(treatments(runner, state, std::slice::from_ref(part), &[])?[0])
}
