//! A site, and the choice of the templates that a string is probed in.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use md_gate_judge::{Context, Placement};

use super::locate::{Seen, Showing, locate};
use super::runner::{Runner, Stop};
use super::state::State;
use super::target::{Part, Target};
use crate::fill::InputString;
use crate::template::Template;

/// One string of one state, in one template.
pub(super) struct Site {
    pub(super) state: Arc<State>,
    pub(super) part: Part,
    pub(super) placements: Vec<Placement>,
    /// The formatter parts the marker from the template's text.
    pub(super) is_taken_out: bool,
    /// A hash of how the string comes out of a test value.
    pub(super) treatment: u64,
    /// A hash of all around it that bears on how a value is read.
    pub(super) surroundings: u64,
}

impl Site {
    pub(super) fn new(state: &Arc<State>, part: Part, showing: Showing) -> Self {
        let nestings: Vec<u64> = showing.placements.iter().map(|it| it.nesting).collect();
        let around = (nestings, &showing.sides, showing.marks_nearby);
        Self {
            state: Arc::clone(state),
            part,
            surroundings: BuildHasherDefault::<DefaultHasher>::default().hash_one(around),
            placements: showing.placements,
            is_taken_out: showing.is_taken_out,
            treatment: 0,
        }
    }

    pub(super) fn string(&self) -> &InputString {
        &self.state.requests.strings[self.part.string_index]
    }

    pub(super) fn field(&self) -> &str {
        &self.string().field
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

    /// The string by itself, made on demand as it holds a whole render. `None` if it showed only
    /// beside the markers of others.
    pub(super) fn target(&self, runner: &Runner<'_>) -> Result<Option<Arc<Target>>, Stop> {
        let marker = self.string().markers.head.to_ascii_lowercase();
        let shows = |target: &Target| {
            let reading = target.clean.reading();
            reading.raw().to_ascii_lowercase().contains(&marker)
                || !reading.placements(&marker).is_empty()
        };
        let target = Target::new(runner, &self.state, vec![self.part.clone()])?;
        Ok(target.ok().filter(shows).map(Arc::new))
    }

    /// Whether the field's whole value is where a link leads.
    pub(super) fn is_destination(&self) -> bool {
        let value = self.part.template.holding(&self.string().markers.head);
        let mut destinations = self
            .placements
            .iter()
            .filter_map(|it| it.destination.as_ref());
        destinations.any(|destination| destination.eq_ignore_ascii_case(&value))
    }

    /// Whether the text around the template's hole shows too, so that the value is never blank.
    pub(super) fn shows_template(&self) -> bool {
        matches!(self.part.template, Template::Wrapped { .. }) && !self.is_taken_out
    }

    pub(super) fn into_address(mut self) -> Self {
        self.part.is_address = true;
        self
    }
}

pub(super) fn part(string_index: usize, template: Template) -> Part {
    Part {
        string_index,
        template,
        is_address: false,
    }
}

/// Each template that was tried, and what came of it.
pub(super) type Tried = Vec<(Part, Seen)>;

/// The sites of whole values: as text, as an address, or both if they show differently. `tried`
/// starts with each string in its own template, and gets the others.
pub(super) fn whole_sites(
    runner: &Runner<'_>,
    state: &Arc<State>,
    tried: &mut Tried,
    apart: &BTreeSet<String>,
) -> Result<Vec<Site>, Stop> {
    let strings = &state.requests.strings;
    let site =
        |(part, seen): &(Part, Seen)| Some(Site::new(state, part.clone(), seen.showing()?.clone()));
    let try_all = |parts: Vec<Part>| {
        let seen = locate(runner, state, &parts, &mut apart.clone())?;
        Ok(parts.into_iter().zip(seen).collect::<Tried>())
    };
    let other = |(own, _): &(Part, Seen)| match own.template {
        Template::Address(_) => Some(part(own.string_index, Template::Text)),
        Template::Text
            if runner
                .declared
                .charset(&strings[own.string_index].field)
                .is_none() =>
        {
            Some(part(
                own.string_index,
                Template::address(&runner.declared.origins),
            ))
        }
        _ => None,
    };
    let others = try_all(tried.iter().filter_map(other).collect())?;
    let mut others_left = others.iter().peekable();
    let (mut sites, mut padded, mut fallbacks) = (Vec::new(), Vec::new(), Vec::new());
    for own in tried.iter() {
        let string_index = own.0.string_index;
        let other = others_left
            .next_if(|it| it.0.string_index == string_index)
            .and_then(site);
        let (text, address) = match own.0.template {
            Template::Text => (site(own), other),
            Template::Address(_) => (other, site(own)),
            Template::Wrapped { .. } | Template::Fixed(_) => {
                sites.extend(site(own));
                continue;
            }
        };
        let is_address = |site: &Site| own.0.template != Template::Text || site.is_destination();
        match (text, address) {
            (text, Some(address)) if is_address(&address) => {
                sites.extend(text.filter(|text| !text.is_destination()));
                sites.push(address.into_address());
            }
            (Some(text), _) if text.is_destination() => sites.push(text.into_address()),
            (Some(text), _) => sites.push(text),
            // An address may only have got through by being longer than a marker.
            (None, address) => {
                padded.push(part(
                    string_index,
                    Template::padded(&strings[string_index].markers.head),
                ));
                fallbacks.push(address);
            }
        }
    }
    let padded = try_all(padded)?;
    let each = padded.iter().zip(fallbacks);
    sites.extend(each.filter_map(|(long, address)| site(long).or(address.map(Site::into_address))));
    tried.extend(others.into_iter().chain(padded));
    Ok(sites)
}
