//! Finds the sites: each distinct way in which a field reaches the output.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use md_gate_judge::{Context, Placement, Reading};

use super::explore::{Explored, State};
use super::runner::{Answer, Runner, Stop};
use super::target::{Part, Target};
use super::treatment::{surroundings, treatments};
use crate::report::Finding;
use crate::template::Template;

/// One string of one state, in one template.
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
    pub(super) fn key(&self) -> SiteKey {
        let nestings = self.placements.iter().map(|placement| placement.nesting);
        (
            self.target.field().to_owned(),
            self.treatment,
            nestings.collect(),
        )
    }
}

pub(super) type SiteKey = (String, Option<u64>, Vec<u64>);

#[derive(Default)]
pub(super) struct Survey {
    /// In the order of their states.
    pub(super) sites: Vec<Site>,
    /// Why a field refused its marker.
    pub(super) refusals: BTreeMap<String, String>,
    /// At most one for each field.
    pub(super) crashes: Vec<Finding>,
    seen: BTreeSet<(SiteKey, bool, u64)>,
}

/// A string whose marker shows. It becomes a site unless one like it is known.
struct Candidate {
    part: Part,
    clean: Arc<Reading>,
    /// The clean render in lower case.
    lower: String,
    placements: Vec<Placement>,
}

pub(super) fn survey(runner: &Runner<'_>, explored: &Explored) -> Result<Survey, Stop> {
    let mut survey = Survey::default();
    for state in &explored.states {
        survey.add_state(runner, state, 0..state.requests.strings.len())?;
    }
    Ok(survey)
}

impl Survey {
    pub(super) fn add_state(
        &mut self,
        runner: &Runner<'_>,
        state: &Arc<State>,
        indexes: std::ops::Range<usize>,
    ) -> Result<(), Stop> {
        let is_invented = state.is_invented();
        let parts: Vec<Part> = indexes
            .map(|index| part(index, state.requests.strings[index].template.clone()))
            .collect();
        // Invented strings do not steer the formatter, so one call can test them all.
        let is_free = |part: &&Part| {
            is_invented && matches!(part.form, Template::Text | Template::Address(_))
        };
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
            if let Some(candidate) = &first {
                treatment =
                    shared.map_or_else(|| alone(runner, state, &own), |known| Ok(Some(known)))?;
                if !self.is_new(state, candidate, treatment) && !runner.settings.exhaustive {
                    continue;
                }
            }
            for candidate in self.templates(runner, state, &own, first)? {
                let is_own = candidate.part.form == own.form;
                let treatment = if is_own {
                    treatment
                } else {
                    alone(runner, state, &candidate.part)?
                };
                if is_own || self.is_new(state, &candidate, treatment) || runner.settings.exhaustive
                {
                    self.sites.push(Site {
                        target: Arc::new(Target::over(
                            state,
                            vec![candidate.part],
                            candidate.clean,
                        )),
                        placements: candidate.placements,
                        treatment,
                    });
                }
            }
        }
        Ok(())
    }

    fn is_new(&mut self, state: &State, candidate: &Candidate, treatment: Option<u64>) -> bool {
        let string = &state.requests.strings[candidate.part.slot];
        let nestings = candidate
            .placements
            .iter()
            .map(|placement| placement.nesting)
            .collect();
        let key: SiteKey = (string.field.clone(), treatment, nestings);
        let [before, after] =
            surroundings(&candidate.lower, &string.markers.head.to_ascii_lowercase());
        self.seen.insert((key.clone(), false, before)) | self.seen.insert((key, true, after))
    }

    /// The templates to probe a string in: as text, as an address, or both if they show differently.
    fn templates(
        &mut self,
        runner: &Runner<'_>,
        state: &Arc<State>,
        own: &Part,
        first: Option<Candidate>,
    ) -> Result<Vec<Candidate>, Stop> {
        let string = &state.requests.strings[own.slot];
        let mut other = |template| self.show(runner, state, part(own.slot, template));
        let (text, address) = match &own.form {
            Template::Address(_) => (other(Template::Text)?, first),
            Template::Text if runner.declared.charset(&string.field).is_some() => (first, None),
            Template::Text => (first, other(Template::address(&runner.declared.origins))?),
            Template::Wrapped { .. } | Template::Fixed(_) => {
                return Ok(first.into_iter().collect());
            }
        };
        let is_destination = |candidate: &Candidate| {
            let value = candidate.part.form.holding(&string.markers.head);
            let mut destinations = candidate
                .placements
                .iter()
                .filter_map(|placement| placement.destination.as_ref());
            destinations.any(|destination| destination.eq_ignore_ascii_case(&value))
        };
        let as_address = |mut candidate: Candidate| {
            candidate.part.is_address = true;
            candidate
        };
        let is_given_as_address = own.form != Template::Text;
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
            (None, address) => other(Template::padded(&string.markers.head))?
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
    ) -> Result<Option<Candidate>, Stop> {
        let string = &state.requests.strings[part.slot];
        let marker = string.markers.head.to_ascii_lowercase();
        let value = part.form.holding(&string.markers.head);
        let mut refuse = |why: String| {
            self.refusals.entry(string.field.clone()).or_insert(why);
        };
        if let Template::Fixed(_) = part.form {
            refuse("its type takes no text but a value of its own form".to_owned());
            return Ok(None);
        }
        let mut rendered = None;
        if value != string.resting {
            let values: Arc<[_]> = Arc::new([(part.slot, value)]);
            match runner.render(&state.requests, &values)? {
                Answer::Markdown(markdown) => rendered = Some(markdown),
                Answer::Rejected(why) | Answer::Unfillable(why) if part.form == string.template => {
                    refuse(format!("it rejected a plain word ({why})"));
                    return Ok(None);
                }
                Answer::Crashed(why)
                    if self
                        .crashes
                        .iter()
                        .all(|known| known.field.as_ref() != Some(&string.field)) =>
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
        Ok(
            (is_in_source || !placements.is_empty()).then_some(Candidate {
                part,
                clean,
                lower,
                placements,
            }),
        )
    }
}

fn part(index: usize, template: Template) -> Part {
    Part {
        slot: index,
        form: template,
        is_address: false,
    }
}

fn alone(runner: &Runner<'_>, state: &State, part: &Part) -> Result<Option<u64>, Stop> {
    Ok(treatments(runner, state, std::slice::from_ref(part), &[])?[0])
}
