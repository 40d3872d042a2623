//! Step 2: sorts the strings of all pages into classes, by how they are written and where.
//!
//! The catalogue is then tried once on each class, however many shapes and items share it.

pub(crate) mod fingerprints;
pub(crate) mod forms;
pub(crate) mod showings;
pub(crate) mod words;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use fingerprints::{CONSTRUCTS, EXEMPT, LONG, MARKS, Print, prints};
use md_gate_judge::Markup;
use showings::{Habits, Showing, Side};

use crate::form::Form;
use crate::hash::quick_hash;
use crate::input::{Basis, Shape};
use crate::page::{Page, Slot};
use crate::run::{Run, Stop};
use crate::shapes::joined;

/// A page of this many bytes is as dear to render and read as a call is to make.
const BYTES_OF_A_CALL: usize = 4096;

/// So many pages, the first, also get the fingerprints that few formatters tell apart.
const MOST_THOROUGH: usize = 40;

/// One way in which a field is written, and a string of some page that is written so.
#[derive(Clone)]
pub(crate) struct Class {
    pub(crate) page: Arc<Page>,
    pub(crate) showing: Showing,
    /// A hash of what the formatter wrote between the markers of the fingerprints.
    pub(crate) written: u64,
    /// It takes no value with marks, and would spoil the render of any other.
    pub(crate) refuses_marks: bool,
    /// One for each side of each place. A class is new if any of them is.
    keys: Vec<u64>,
    /// The same sides, whatever the field, each with its key.
    sides: Vec<(u64, u64)>,
    /// One for each context. They take the place of `keys` once the field fails in all of these,
    /// as other text around it then changes no fix.
    rough_keys: Vec<u64>,
}

/// Two strings that follow each other in one block.
pub(crate) type Neighbours = [Slot; 2];

#[derive(Default)]
pub(crate) struct Classes {
    /// Each where it was first met.
    pub(crate) all: Vec<Class>,
    /// Those of each page that had two writers side by side for the first time.
    pub(crate) neighbours: Vec<(Arc<Page>, Vec<Neighbours>)>,
    /// The pages on which the catalogue may be tried, each with its classes and shown fields.
    candidates: Vec<(Vec<Class>, BTreeSet<String>)>,
    /// By key, the length of the shortest candidate that has it.
    shortest: HashMap<u64, usize>,
    probed: HashSet<u64>,
    /// The sides at which some field has passed.
    passed: HashSet<u64>,
    writers_met: HashSet<[u64; 2]>,
    pages_met: usize,
}

impl Class {
    pub(crate) fn slot(&self) -> &Slot {
        &self.showing.slot
    }

    pub(crate) fn field(&self) -> &str {
        self.page.field(self.slot())
    }

    fn new(run: &Run<'_>, page: &Arc<Page>, showing: Showing, prints: [Option<Print>; 3]) -> Self {
        let slot = &showing.slot;
        let part = |pick: fn(&Print) -> u64| quick_hash(prints.map(|it| it.as_ref().map(pick)));
        let written = part(|it| it.between);
        let (before, after) = (part(|it| it.before), part(|it| it.after));
        // Without a shortcut, no two strings are of one class.
        let own = (run.settings.exhaustive).then_some((&page.requests.shape, slot.string));
        let markup = run.declared.markup(page.field(slot)) as u8;
        let writer = (slot.is_address, showing.is_taken_out, own, markup, written);
        let sides = showing.places.iter().map(|place| {
            let edge = match place.0 {
                Side::Before => before,
                Side::After => after,
                Side::Far => 0,
            };
            let side = quick_hash((&writer, edge, place));
            (side, quick_hash((side, page.field(slot))))
        });
        let sides = Vec::from_iter(sides);
        let rough = showing
            .placements
            .iter()
            .map(|at| (at.context, at.in_cell, at.holder, at.container()));
        Self {
            page: Arc::clone(page),
            written,
            refuses_marks: prints[0].is_none(),
            keys: sides.iter().map(|(_, key)| *key).collect(),
            sides,
            rough_keys: BTreeSet::from_iter(rough)
                .iter()
                .map(|it| quick_hash((page.field(slot), &writer, it)))
                .collect(),
            showing,
        }
    }
}

impl Classes {
    /// Adds the strings of `page`. Each of `layers` has a string in one form at most.
    /// Gives the classes that are new.
    pub(crate) fn add(
        &mut self,
        run: &Run<'_>,
        page: &Arc<Page>,
        layers: Vec<Vec<Showing>>,
        habits: &mut Habits,
        is_failing: impl Fn(&Class) -> bool,
    ) -> Result<Vec<Class>, Stop> {
        let mut classes = Vec::new();
        self.pages_met += 1;
        let is_thorough = self.pages_met <= MOST_THOROUGH && page.basis != Basis::Large;
        for layer in layers {
            let mut some = fingerprint(run, page, layer, habits)?;
            let sound = some.iter_mut().filter(|it| is_thorough && !is_failing(it));
            tell_exempt(run, page, sound.collect(), habits)?;
            classes.extend(some);
        }
        let failing = classes.iter_mut().filter(|it| is_failing(it));
        failing.for_each(|class| class.keys.clone_from(&class.rough_keys));
        self.add_neighbours(run, &classes);
        let classes = Vec::from_iter(distinct(classes.iter(), &HashSet::new()).cloned());

        let length = page.clean.raw().len();
        let is_new = |class: &&Class| {
            class
                .keys
                .iter()
                .any(|key| !self.shortest.contains_key(key))
        };
        let new = Vec::from_iter(classes.iter().filter(is_new).cloned());
        let keys = classes.iter().flat_map(|class| &class.keys);
        let is_shorter =
            |key| (self.shortest.get(key)).is_none_or(|it| 2 * length + BYTES_OF_A_CALL < *it);
        if keys.clone().any(is_shorter) {
            for key in keys {
                let shortest = self.shortest.entry(*key).or_insert(length);
                *shortest = length.min(*shortest);
            }
            let fields = classes.iter().map(|it| it.field().to_owned()).collect();
            self.candidates.push((classes, fields));
        }
        self.all.extend(new.iter().cloned());
        Ok(new)
    }

    /// How many are done, and how many are left.
    pub(crate) fn counts(&self) -> (usize, usize) {
        let left = distinct(self.all.iter(), &self.probed).count();
        (self.all.len() - left, left)
    }

    /// The classes that are left on the page where trying them gains the most for its length.
    pub(crate) fn next_to_probe(&self) -> Vec<Class> {
        let best = self.ranked().into_iter().next();
        best.map_or_else(Vec::new, |(left, _)| left.into_iter().cloned().collect())
    }

    /// A shape that may show the classes of several pages at once, if there is one.
    pub(crate) fn joined_shape(&self) -> Option<Shape> {
        let mut ranked = self.ranked();
        ranked.retain(|(left, _)| left[0].page.basis != Basis::Large);
        let usual = &self.candidates.first()?.1;
        let (mut wanted, mut hidden) = (BTreeSet::new(), BTreeSet::new());
        let mut keys: HashSet<&u64> = HashSet::new();
        let mut shapes: Vec<&Shape> = Vec::new();
        for (left, shown) in ranked {
            let mut gained = left.iter().filter(|it| !hidden.contains(it.field()));
            let hides = || usual.difference(shown).map(String::as_str);
            if gained.any(|it| it.keys.iter().any(|key| !keys.contains(key)))
                && hides().all(|field| !wanted.contains(field))
            {
                wanted.extend(left.iter().map(|it| it.field()));
                keys.extend(left.iter().flat_map(|it| &it.keys));
                hidden.extend(hides());
                shapes.push(&left[0].page.requests.shape);
            }
        }
        Some(joined(shapes.iter().copied()))
            .filter(|all| shapes.len() > 1 && !shapes.contains(&all))
    }

    /// What stands beside a value varies with each optional neighbour. So a field that has passed in
    /// a context is not tried again at a side where another, which is written alike, has passed.
    pub(crate) fn note_probed(&mut self, classes: &[Class], passes: impl Fn(&Class) -> bool) {
        (self.probed).extend(
            classes
                .iter()
                .flat_map(|it| it.keys.iter().chain(&it.rough_keys)),
        );
        let sides = classes.iter().filter(|it| passes(it));
        (self.passed).extend(sides.flat_map(|it| &it.sides).map(|(side, _)| side));
        for class in self.candidates.iter().flat_map(|(classes, _)| classes) {
            if class.rough_keys.iter().all(|it| self.probed.contains(it)) && passes(class) {
                let known = class.sides.iter().filter(|it| self.passed.contains(&it.0));
                self.probed.extend(known.map(|(_, key)| key));
            }
        }
    }

    /// Leaves out the classes that are not wanted, and merges those that have failed since.
    pub(crate) fn revise(
        &mut self,
        is_wanted: impl Fn(&Class) -> bool,
        is_failing: impl Fn(&Class) -> bool,
    ) {
        let candidates = self.candidates.iter_mut().flat_map(|(classes, _)| classes);
        for class in candidates.chain(&mut self.all) {
            if !is_wanted(class) {
                class.keys.clear();
            } else if class.keys != class.rough_keys && is_failing(class) {
                class.keys.clone_from(&class.rough_keys);
            }
        }
    }

    /// What is left on each page that has any, and the fields that it shows. The best comes first.
    fn ranked(&self) -> Vec<(Vec<&Class>, &BTreeSet<String>)> {
        let left = |classes| Vec::from_iter(distinct(<[Class]>::iter(classes), &self.probed));
        let each = self
            .candidates
            .iter()
            .map(|(classes, shown)| (left(classes), shown));
        let mut ranked = Vec::from_iter(each.filter(|(left, _)| !left.is_empty()));
        ranked.sort_by_cached_key(|(left, _)| {
            let keys = left.iter().flat_map(|it| &it.keys);
            let gain =
                HashSet::<&u64>::from_iter(keys.filter(|it| !self.probed.contains(it))).len();
            std::cmp::Reverse(gain * 1000 / (4 + left[0].page.clean.raw().len() / BYTES_OF_A_CALL))
        });
        ranked
    }

    fn add_neighbours(&mut self, run: &Run<'_>, classes: &[Class]) {
        let is_plain = |class: &&Class| {
            class.slot().form == Form::Text
                && run.declared.markup(class.field()) == Markup::Text
                && run.declared.charset(class.field()).is_none()
                && run.declared.trusted(class.field()).is_none()
        };
        let places = classes.iter().filter(is_plain).flat_map(|class| {
            (class.showing.placements.iter()).map(move |at| (at.order, at.block, at.nesting, class))
        });
        let mut places = Vec::from_iter(places);
        places.sort_by_key(|(order, ..)| *order);
        let (known, mut fields, mut pairs) = (self.writers_met.len(), HashSet::new(), Vec::new());
        for two in places.windows(2).filter(|two| two[0].1 == two[1].1) {
            let [first, second] = [two[0].3, two[1].3];
            let writer = |index: usize| {
                let (_, _, nesting, class) = two[index];
                let own = (run.settings.exhaustive).then(|| class.field());
                quick_hash((nesting, class.written, own))
            };
            if first.slot() != second.slot() && fields.insert([first.field(), second.field()]) {
                self.writers_met.insert([0, 1].map(writer));
                pairs.push([first, second].map(|it| it.slot().clone()));
            }
        }
        if self.writers_met.len() > known {
            self.neighbours.push((Arc::clone(&classes[0].page), pairs));
        }
    }
}

/// Those of `classes` that have a key which is neither `known` nor an earlier one's.
fn distinct<'c>(
    classes: impl Iterator<Item = &'c Class>,
    known: &HashSet<u64>,
) -> impl Iterator<Item = &'c Class> {
    let mut met: HashSet<u64> = HashSet::new();
    classes.filter(move |class| {
        let count = met.len();
        met.extend(class.keys.iter().filter(|key| !known.contains(key)));
        met.len() > count
    })
}

/// The short fingerprint goes into every string. Of the strings that it cannot tell apart, the
/// others go into the first two and the last, which a formatter may single out.
fn fingerprint(
    run: &Run<'_>,
    page: &Arc<Page>,
    mut showings: Vec<Showing>,
    habits: &mut Habits,
) -> Result<Vec<Class>, Stop> {
    showings.sort_by_key(|it| it.placements.first().map(|at| at.order));
    let marks = prints(run, page, &Vec::from_iter(&showings), &MARKS, habits)?;
    let mut alike: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, (showing, print)) in showings.iter().zip(&marks).enumerate() {
        let string = page.string(&showing.slot);
        let own = (run.settings.exhaustive && !string.is_repeat).then_some(index);
        let key = quick_hash((&string.field, &showing.places, print, own));
        let chosen = alike.entry(key).or_default();
        chosen.truncate(2);
        chosen.push(index);
    }
    let chosen: BTreeSet<usize> = alike.into_values().flatten().collect();
    let some = Vec::from_iter(chosen.iter().map(|index| &showings[*index]));
    let constructs = prints(run, page, &some, &CONSTRUCTS, habits)?;
    let long = prints(run, page, &some, &LONG, habits)?;
    let each = chosen.into_iter().zip(constructs).zip(long);
    let classes = each.map(|((index, constructs), long)| {
        let prints = [marks[index], constructs, long];
        Class::new(run, page, showings[index].clone(), prints)
    });
    Ok(classes.collect())
}

/// Adds keys for the values that a formatter may exempt from its escaper.
fn tell_exempt(
    run: &Run<'_>,
    page: &Page,
    mut classes: Vec<&mut Class>,
    habits: &mut Habits,
) -> Result<(), Stop> {
    for (number, exempt) in EXEMPT.iter().enumerate() {
        let showings = Vec::from_iter(classes.iter().map(|it| &it.showing));
        let prints = prints(run, page, &showings, exempt, habits)?;
        for (class, print) in classes.iter_mut().zip(prints) {
            let between = print.map(|it| it.between);
            let key = quick_hash((class.field(), class.written, number, between));
            class.keys.push(key);
        }
    }
    Ok(())
}
