//! Finds the sites: the strings to probe, each in a shape and a template.
//!
//! Each field is probed under each arm of each choice where it shows, however alike two arms look.
//! Other shapes, with odd numbers or long lists, add the strings that show there in a new way.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::clean;
use super::cover::{Owed, join, settle};
use super::explore::{Explored, Explorer, Visit, first_call, state};
use super::locate::Seen;
use super::pending::Reason;
use super::runner::{Runner, Stop};
use super::scout::{Notes, Scout, Sighting};
use super::site::Site;
use super::state::State;
use super::steering::{self, Field, Steering};
use crate::fill::{Basis, InputString, Requests, SAMPLE, Shape, held_fields, holding};
use crate::literals::Literal;
use crate::report::Finding;
use crate::template::{Template, is_numeric};

/// How many arms get a shape of their own. The rest share theirs.
const ARMS_ALONE: usize = 8;
/// How many fields a shape may hold at a literal before no more are sought in it.
const MOST_HELD: usize = 3;
/// Takes the arm that a formatter has for every other word.
const OTHER_WORD: &str = "qqqq";

pub(super) struct Survey {
    /// Those of one state lie together.
    pub(super) sites: Vec<Site>,
    pub(super) notes: Notes,
    /// What the clean renders break.
    pub(super) findings: Vec<Finding>,
}

/// `stored` are the shapes of stored witnesses.
pub(super) fn survey(
    runner: &Runner<'_>,
    stored: BTreeSet<Shape>,
) -> Result<(Explored, Survey), Stop> {
    let mut surveyor = Surveyor {
        runner,
        literals: Arc::clone(&(runner.formatter.sources)().literals),
        explorer: Explorer::new(stored),
        scout: Scout::default(),
        sites: Vec::new(),
        findings: Vec::new(),
        numbers: HashMap::new(),
        shown_first: BTreeSet::new(),
        steerings: HashSet::new(),
        arms_alone: 0,
        owed: Vec::new(),
    };
    while let Some(visit) = surveyor.explorer.next(runner)? {
        surveyor.visit(&visit)?;
    }
    surveyor.pay_what_is_owed()?;
    let survey = Survey {
        sites: surveyor.sites,
        notes: surveyor.scout.notes,
        findings: surveyor.findings,
    };
    Ok((surveyor.explorer.explored, survey))
}

struct Surveyor<'r> {
    runner: &'r Runner<'r>,
    literals: Arc<[Literal]>,
    explorer: Explorer,
    scout: Scout,
    sites: Vec<Site>,
    findings: Vec<Finding>,
    /// A number for each field that has shown.
    numbers: HashMap<String, u32>,
    /// The fields that the first state shows.
    shown_first: BTreeSet<u32>,
    steerings: HashSet<(Vec<String>, String)>,
    arms_alone: usize,
    owed: Vec<Owed>,
}

impl Surveyor<'_> {
    fn visit(&mut self, visit: &Visit) -> Result<(), Stop> {
        let Some(state) = &visit.state else {
            // A formatter may reject all but the words that it knows.
            return self.find_literals(&visit.requests, &[], &visit.new_fields);
        };
        clean::add_findings(self.runner, state, &visit.reason, &mut self.findings);
        if let Reason::Size = visit.reason {
            return Ok(());
        }
        let (requests, is_first) = (&state.requests, self.numbers.is_empty());
        let is_steered =
            |string: &InputString| string.is_sampled && self.is_literal(&string.resting);
        let keys: Vec<&InputString> = requests
            .strings
            .iter()
            .filter(|it| is_steered(it))
            .collect();
        self.scout
            .apart
            .extend(keys.iter().map(|it| it.field.clone()));
        let sightings = (self.scout).look(self.runner, state, 0..requests.strings.len(), true)?;

        let known_count = self.numbers.len();
        let mut shown = self.number_shown(state, &sightings);
        let shows_more = !is_first && self.numbers.len() > known_count;
        if shows_more || matches!(visit.reason, Reason::First | Reason::Literal if is_first) {
            let all = requests.strings.iter().map(|string| string.field.clone());
            self.find_literals(requests, &sightings, &all.collect())?;
        } else {
            self.find_literals(requests, &sightings, &visit.new_fields)?;
        }
        if let (Reason::Literal, true) = (&visit.reason, shows_more || is_first) {
            self.explorer.vary_again(state);
        }

        let is_choice = is_choice(&visit.reason) && !self.runner.is_sparing();
        let is_whole = match &visit.reason {
            _ if self.runner.is_sparing() => false,
            _ if self.runner.settings.exhaustive || is_first => true,
            Reason::Arm { branch, .. } if branch == SAMPLE => true,
            Reason::First => state.basis <= Basis::Likely,
            _ => is_choice && self.arms_alone < ARMS_ALONE,
        };
        self.arms_alone += usize::from(is_whole && is_choice);
        let is_chosen = |it: &&Sighting| {
            it.is_new || (is_whole && !requests.strings[it.part.string_index].is_repeat)
        };
        let sites = (self.scout).sites(self.runner, state, sightings.iter().filter(is_chosen))?;
        shown.extend(
            sites
                .iter()
                .map(|site| number(&mut self.numbers, site.field())),
        );
        self.sites.extend(sites);

        if is_first {
            self.shown_first = shown;
        } else if is_choice && !is_whole {
            self.owed.push(Owed {
                shape: requests.shape.clone(),
                branch: match &visit.reason {
                    Reason::Arm { branch, .. } => Some(branch.clone()),
                    _ => None,
                },
                hidden: self.shown_first.difference(&shown).copied().collect(),
                fields: shown.into_iter().collect(),
            });
        }
        Ok(())
    }

    fn is_literal(&self, value: &str) -> bool {
        (self.literals.iter().take_while(|it| it.is_compared))
            .any(|it| it.text.eq_ignore_ascii_case(value))
    }

    fn number_shown(&mut self, state: &State, sightings: &[Sighting]) -> BTreeSet<u32> {
        let shown = sightings.iter().filter(|it| it.seen.showing().is_some());
        let fields = shown.map(|it| &state.requests.strings[it.part.string_index].field);
        fields
            .map(|field| number(&mut self.numbers, field))
            .collect()
    }

    /// Adds a shape for each literal that one of the `tried` fields steers on.
    fn find_literals(
        &mut self,
        requests: &Arc<Requests>,
        sightings: &[Sighting],
        tried: &HashSet<String>,
    ) -> Result<(), Stop> {
        if tried.is_empty() || held_fields(&requests.shape) >= MOST_HELD {
            return Ok(());
        }
        let mut strings: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
        for (string_index, string) in requests.strings.iter().enumerate() {
            if string.template == Template::Text
                && !(string.is_sampled && is_numeric(&string.resting))
            {
                strings.entry(&string.field).or_default().push(string_index);
            }
        }
        let fields = strings.into_iter().map(|(name, strings)| Field {
            name: name.clone(),
            strings,
            is_key: self.scout.apart.contains(name),
            is_tried: tried.contains(name),
        });
        let fields: Vec<Field> = fields.collect();
        let mut found = steering::search(self.runner, requests, &fields, &self.literals)?;
        // A sample may take the one arm that a literal names, and leave the other to be found.
        let takes_words = |it: &&Sighting| !matches!(it.seen, Seen::Rejected(_) | Seen::Crashed(_));
        for sighting in sightings.iter().filter(takes_words) {
            let string = &requests.strings[sighting.part.string_index];
            let steers = matches!(sighting.seen, Seen::Steers { is_cut: false })
                && !is_numeric(&string.resting);
            if string.is_sampled
                && tried.contains(&string.field)
                && (steers || self.is_literal(&string.resting))
            {
                found.push(Steering {
                    fields: vec![string.field.clone()],
                    literal: OTHER_WORD.to_owned(),
                });
            }
        }
        for Steering { fields, literal } in found {
            if !self.steerings.insert((fields.clone(), literal.clone())) {
                continue;
            }
            let hold = |shape: Shape, field: &String| holding(&shape, field, &literal);
            (self.explorer).add_literal(fields.iter().fold(requests.shape.clone(), hold));
            if let ([field], false) = (&fields[..], literal == OTHER_WORD)
                && self.runner.declared.charset(field).is_none()
            {
                let [before, after] = steering::affixes(&literal);
                let templates = [Template::around(&before, ""), Template::around("", &after)];
                self.scout
                    .affixes
                    .entry(field.clone())
                    .or_default()
                    .extend(templates);
            }
        }
        Ok(())
    }

    fn pay_what_is_owed(&mut self) -> Result<(), Stop> {
        loop {
            self.owed.retain(|arm| !arm.fields.is_empty());
            self.owed
                .sort_by_key(|arm| std::cmp::Reverse(arm.fields.len()));
            let Some(first) = self.owed.first().filter(|_| !self.runner.cuts_off()) else {
                return Ok(());
            };
            let (own_shape, debt) = (first.shape.clone(), first.fields.len());
            self.pay_in(&join(&self.owed, self.numbers.len()))?;
            // The arms did not go together.
            if self.owed[0].fields.len() == debt {
                self.pay_in(&own_shape)?;
                self.owed[0].fields.clear();
            }
        }
    }

    fn pay_in(&mut self, shape: &Shape) -> Result<(), Stop> {
        let (requests, answer) = first_call(self.runner, shape, None)?;
        let requests = Arc::new(requests);
        let state = answer
            .markdown()
            .map(|it| state(self.runner, &requests, it, Basis::Guess));
        let Some(state) = state.transpose()?.flatten() else {
            return Ok(());
        };
        let strings = &requests.strings;
        let sightings = (self.scout).look(self.runner, &state, 0..strings.len(), true)?;
        let shown = self.number_shown(&state, &sightings);
        let paid = settle(&mut self.owed, &requests, &shown);
        let is_chosen = |it: &&Sighting| {
            let string = &strings[it.part.string_index];
            let is_paid = self
                .numbers
                .get(&string.field)
                .is_some_and(|it| paid.contains(it));
            it.is_new || (is_paid && !string.is_repeat)
        };
        let sites = (self.scout).sites(self.runner, &state, sightings.iter().filter(is_chosen))?;
        self.sites.extend(sites);
        Ok(())
    }
}

/// Whether a shape takes an arm that a formatter may well have other code for: that of a flag, an
/// option, a variant, a short list or a literal.
fn is_choice(reason: &Reason) -> bool {
    match reason {
        Reason::Arm { basis, parent, .. } => {
            *basis <= Basis::Likely && parent.basis != Basis::Large
        }
        Reason::Literal => true,
        Reason::First | Reason::Size | Reason::Other => false,
    }
}

fn number(numbers: &mut HashMap<String, u32>, field: &str) -> u32 {
    numbers.get(field).copied().unwrap_or_else(|| {
        let next = numbers.len() as u32;
        numbers.insert(field.to_owned(), next);
        next
    })
}
