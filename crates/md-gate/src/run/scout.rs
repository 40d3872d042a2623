//! Looks at one state: which strings show, which of them in a new way, and in which templates
//! they are to be probed.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use super::locate::{Seen, locate};
use super::runner::{Runner, Stop};
use super::site::{Site, Tried, part, whole_sites};
use super::state::State;
use super::target::Part;
use super::treatment::{LONG, ROUGH, treatments};
use super::words::{Unreached, words};
use crate::fill::InputString;
use crate::report::Finding;
use crate::template::{Template, is_numeric};

/// Why a field's marker did not show. Of several, the last here is told.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Obstacle {
    /// It takes only a date, a number or the like.
    Numeric,
    /// It changes the output.
    Steers,
    Fixed(String),
    Refused(String),
}

/// What was learnt about the fields, in all states so far.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) obstacles: BTreeMap<String, Obstacle>,
    pub(super) unreached: BTreeMap<String, Unreached>,
    /// By field.
    pub(super) crashes: BTreeMap<String, Finding>,
}

#[derive(Default)]
pub(super) struct Scout {
    pub(super) notes: Notes,
    /// Fields whose markers change the page, and so share no render.
    pub(super) apart: BTreeSet<String>,
    /// By field, templates that hold a literal which it steers on.
    pub(super) affixes: BTreeMap<String, Vec<Template>>,
    /// By field, a hash of each way in which it was seen to show.
    ways: HashMap<String, HashSet<u64>>,
    /// For a value whose own template does not show, one that does.
    stand_ins: HashMap<(String, Option<String>), Template>,
}

/// One string of a state.
pub(super) struct Sighting {
    pub(super) part: Part,
    pub(super) seen: Seen,
    /// It shows in a new way, or its other templates are still to be tried.
    pub(super) is_new: bool,
    treatment: u64,
}

impl Scout {
    /// `compares` is false if there is no other state to tell this one from.
    pub(super) fn look(
        &mut self,
        runner: &Runner<'_>,
        state: &State,
        indexes: impl Iterator<Item = usize>,
        compares: bool,
    ) -> Result<Vec<Sighting>, Stop> {
        let strings = &state.requests.strings;
        let mut parts = Vec::new();
        for string_index in indexes {
            let string = &strings[string_index];
            match (&string.template, self.stand_ins.get(&value_key(string))) {
                (Template::Fixed(value), _) if is_numeric(value) => {
                    self.note(string, Obstacle::Numeric)
                }
                (Template::Fixed(value), _) => self.note(string, Obstacle::Fixed(value.clone())),
                (_, Some(stand_in)) => parts.push(part(string_index, stand_in.clone())),
                (own, _) => parts.push(part(string_index, own.clone())),
            }
        }
        let seen = locate(runner, state, &parts, &mut self.apart)?;
        let shown = parts
            .iter()
            .zip(&seen)
            .filter(|(_, seen)| seen.showing().is_some());
        let shown: Vec<Part> = shown.map(|(part, _)| part.clone()).collect();
        let mut treated = Vec::new();
        for test in [ROUGH, LONG].into_iter().filter(|_| compares) {
            treated.push(treatments(runner, state, test, &shown, &self.apart)?.into_iter());
        }
        let each = parts.into_iter().zip(seen).map(|(part, seen)| {
            let string = &strings[part.string_index];
            let ways = self.ways.entry(string.field.clone()).or_default();
            let (known, mut treatment) = (ways.len(), 0);
            match seen.showing() {
                Some(showing) => {
                    let nestings: BTreeSet<u64> =
                        showing.placements.iter().map(|it| it.nesting).collect();
                    let treated: Vec<BTreeSet<u64>> =
                        treated.iter_mut().filter_map(Iterator::next).collect();
                    treatment = hash(treated.first());
                    let treated = treated.into_iter().flatten();
                    let details = showing.sides.iter().copied().chain(treated).chain([0]);
                    ways.extend(details.map(|detail| hash((&nestings, detail))));
                }
                // A sample that starts to show may do so only in another template.
                None => {
                    let how = std::mem::discriminant(&seen);
                    ways.insert(hash((how, value_key(string))));
                }
            }
            let is_new = ways.len() > known;
            Sighting {
                part,
                seen,
                is_new,
                treatment,
            }
        });
        Ok(each.collect())
    }

    /// Every site of the `chosen` strings.
    pub(super) fn sites<'s>(
        &mut self,
        runner: &Runner<'_>,
        state: &Arc<State>,
        chosen: impl Iterator<Item = &'s Sighting>,
    ) -> Result<Vec<Site>, Stop> {
        let strings = &state.requests.strings;
        let (mut tried, mut unknown): (Tried, Vec<Part>) = Default::default();
        let mut treated = HashMap::new();
        for Sighting {
            part: used,
            seen,
            treatment,
            ..
        } in chosen
        {
            treated.insert(used.string_index, *treatment);
            match &strings[used.string_index].template {
                own if *own == used.template => tried.push((used.clone(), seen.clone())),
                own => unknown.push(part(used.string_index, own.clone())),
            }
        }
        let seen = locate(runner, state, &unknown, &mut self.apart)?;
        tried.extend(unknown.into_iter().zip(seen));
        tried.sort_by_key(|(part, _)| part.string_index);
        let own_count = tried.len();

        let mut sites = whole_sites(runner, state, &mut tried, &self.apart)?;
        let words = words(
            runner,
            state,
            &tried[..own_count],
            &self.affixes,
            &self.apart,
        )?;
        sites.extend(words.sites);
        sites.sort_by_key(|site| site.part.string_index);
        sites
            .iter_mut()
            .for_each(|site| site.treatment = treated[&site.part.string_index]);
        self.notes.unreached.extend(words.unreached);

        for (own, seen) in tried[..own_count]
            .iter()
            .filter(|it| it.1.showing().is_none())
        {
            let first =
                sites.get(sites.partition_point(|site| site.part.string_index < own.string_index));
            if let Some(site) = first.filter(|site| site.part.string_index == own.string_index) {
                let template = site.part.template.clone();
                self.stand_ins.insert(value_key(site.string()), template);
            }
            let string = &strings[own.string_index];
            match seen {
                Seen::Shown(_) | Seen::Hidden => {}
                _ if string.is_sampled && is_numeric(&string.resting) => {
                    self.note(string, Obstacle::Numeric)
                }
                Seen::Steers { .. } => self.note(string, Obstacle::Steers),
                Seen::Rejected(why) | Seen::Crashed(why) => {
                    self.note(string, Obstacle::Refused(why.clone()))
                }
            }
        }
        for (part, seen) in tried {
            let string = &strings[part.string_index];
            // A parser that refuses what is no date has not crashed.
            if let (Seen::Crashed(why), false) =
                (seen, string.is_sampled && is_numeric(&string.resting))
            {
                let values = Arc::new([(
                    part.string_index,
                    part.template.holding(&string.markers.head),
                )]);
                let crash = runner.crash(&state.requests, values, why);
                let crash = if string.is_untyped {
                    crash.at_most_a_warning()
                } else {
                    crash
                };
                self.notes
                    .crashes
                    .entry(string.field.clone())
                    .or_insert(crash);
            }
        }
        Ok(sites)
    }

    fn note(&mut self, string: &InputString, obstacle: Obstacle) {
        let known = self.notes.obstacles.entry(string.field.clone());
        let known = known.or_insert(Obstacle::Numeric);
        if obstacle > *known && !matches!(known, Obstacle::Refused(_)) {
            *known = obstacle;
        }
    }
}

/// All invented values of a field are alike.
fn value_key(string: &InputString) -> (String, Option<String>) {
    let sample = string.is_sampled.then(|| string.resting.clone());
    (string.field.clone(), sample)
}

fn hash(value: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
