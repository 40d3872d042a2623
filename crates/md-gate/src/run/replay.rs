//! Tries stored witnesses: those of the corpus and of the baseline.

use std::sync::Arc;

use super::case::{Attempt, Source};
use super::explore::Explored;
use super::runner::{Runner, Stop};
use super::site::Site;
use super::state::State;
use super::survey::Survey;
use super::tally::Tally;
use super::target::{Part, Target};
use crate::store::{Stored, Witness};
use crate::template::Template;

/// What came of a [`Stored`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Replayed {
    Passes,
    Fails,
    /// The input has no string at this path.
    NoField(String),
}

pub(super) fn replay(
    runner: &Runner<'_>,
    explored: &Explored,
    survey: &Survey,
    stored: &[Stored],
) -> Result<(Vec<Replayed>, Tally), Stop> {
    let mut tally = Tally::default();
    let mut results = Vec::new();
    for Stored {
        field,
        witness,
        only_rule,
    } in stored
    {
        let targets = targets(runner, explored, survey, field, witness)?;
        let (mut own, mut fails) = (Tally::default(), false);
        for target in &targets {
            let values = std::iter::once(&witness.input)
                .chain(witness.with.iter().map(|partner| &partner.input));
            let attempt = Attempt {
                source: Source::Stored,
                rank: witness.input.len(),
                probes: &[],
                inputs: target
                    .parts
                    .iter()
                    .zip(values)
                    .map(|(part, value)| part.literal(value))
                    .collect(),
            };
            fails |= own.try_all(runner, target, &[attempt])?;
        }
        own.retain_rules(|rule| only_rule.is_none_or(|only| only == rule));
        tally.merge(own);
        results.push(if targets.is_empty() {
            let mut partners = witness.with.iter().map(|partner| &partner.field);
            let gone = partners.find(|partner| !explored.fields.contains(partner));
            Replayed::NoField(gone.unwrap_or(field).clone())
        } else if fails {
            Replayed::Fails
        } else {
            Replayed::Passes
        });
    }
    Ok((results, tally))
}

/// Every site of the field, and the shape that the witness was found in.
fn targets(
    runner: &Runner<'_>,
    explored: &Explored,
    survey: &Survey,
    field: &str,
    witness: &Witness,
) -> Result<Vec<Arc<Target>>, Stop> {
    let mut sites: Vec<&Site> = survey
        .sites
        .iter()
        .filter(|it| it.field() == field)
        .collect();
    // A site for one word of a value says nothing of a value of another form.
    let suits = |site: &&Site| {
        site.part.template == site.string().template
            || !matches!(site.part.template, Template::Wrapped { .. })
            || site.part.template.content(&witness.input).is_some()
    };
    if sites.iter().any(suits) {
        sites.retain(suits);
    }
    let mut singles = Vec::new();
    for site in sites {
        singles.extend(site.target(runner)?);
    }
    let has_field = |state: &&Arc<State>| {
        state
            .requests
            .strings
            .iter()
            .any(|string| string.field == field)
    };
    let mut states = explored.states.iter().filter(has_field);
    let own_state = states
        .clone()
        .find(|state| state.requests.shape == witness.shape);
    // A field that never shows can still make the formatter panic.
    if let Some(state) = own_state.or_else(|| states.next().filter(|_| singles.is_empty()))
        && !singles
            .iter()
            .any(|target| Arc::ptr_eq(&target.state, state))
    {
        let like = singles.first().map(|target| target.parts[0].clone());
        for part in parts_of(state, field) {
            let part = like.clone().map_or(part.clone(), |like| Part {
                string_index: part.string_index,
                ..like
            });
            let unmarked = || Target::over(state, vec![part.clone()], Arc::clone(&state.clean));
            let target =
                Target::new(runner, state, vec![part.clone()])?.unwrap_or_else(|_| unmarked());
            singles.push(Arc::new(target));
        }
    }
    if witness.with.is_empty() {
        return Ok(singles);
    }
    let mut joint = Vec::new();
    for single in singles {
        let mut parts = single.parts.clone();
        for partner in &witness.with {
            let free = parts_of(&single.state, &partner.field).filter(|part| {
                parts
                    .iter()
                    .all(|taken| taken.string_index != part.string_index)
            });
            parts.extend(free.min_by_key(|part| part.string_index.abs_diff(parts[0].string_index)));
        }
        if parts.len() > witness.with.len() {
            joint.extend(
                Target::new(runner, &single.state, parts)?
                    .ok()
                    .map(Arc::new),
            );
        }
    }
    Ok(joint)
}

fn parts_of(state: &State, field: &str) -> impl Iterator<Item = Part> {
    let strings = state.requests.strings.iter().enumerate();
    strings
        .filter(move |(_, string)| string.field == field && !string.is_repeat)
        .map(|(index, string)| Part {
            string_index: index,
            template: string.template.clone(),
            is_address: false,
        })
}
