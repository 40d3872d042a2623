//! Chooses the forms that a string is probed in: as text, as an address, or as one word of a value
//! with structure.

use std::collections::{BTreeMap, HashMap, HashSet};

use md_gate_judge::Markup;

use super::fingerprints::{MILD, prints};
use super::showings::{Habits, Seen, Showing, Tried, locate, page_text, skeleton, try_all};
use super::words::{self, Unreached};
use crate::form::{Form, is_numeric};
use crate::hash::quick_hash;
use crate::input::{Basis, InputString};
use crate::page::{Page, Slot};
use crate::report::Finding;
use crate::run::{Run, Stop};

/// Why a field's marker did not show. Of several, the last here is told.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Obstacle {
    /// It takes only a date, a number or the like.
    Numeric,
    /// It changes the output.
    Steers,
    Fixed(String),
    Refused(String),
}

/// Suggests another form for a string.
type Hint<'a> = &'a dyn Fn(&Tried) -> Option<Form>;

/// What was learnt about each field, on all pages so far.
#[derive(Default)]
pub(crate) struct Forms {
    pub(crate) obstacles: BTreeMap<String, Obstacle>,
    pub(crate) unreached: BTreeMap<String, Unreached>,
    /// Fields whose marker did not show, though something of their text does.
    pub(crate) leaking: HashSet<String>,
    pub(crate) crashes: BTreeMap<String, Finding>,
    /// Forms that hold a literal which the field steers on.
    pub(crate) affixes: BTreeMap<String, Vec<Form>>,
    /// The fields that are a link's whole destination.
    addresses: HashSet<String>,
    /// The forms of a value, by a hash of it and of how it was seen to show.
    known: HashMap<u64, Vec<Slot>>,
}

impl Forms {
    /// Each of `strings` that takes text, in the form that its type or its sample gives it.
    pub(crate) fn own(
        &mut self,
        run: &Run<'_>,
        page: &Page,
        strings: impl Iterator<Item = usize>,
        habits: &mut Habits,
    ) -> Result<Vec<Tried>, Stop> {
        let mut slots = Vec::new();
        for (index, string) in strings.map(|it| (it, &page.requests.strings[it])) {
            match &string.form {
                Form::Fixed(value) if is_numeric(value) => self.note(string, Obstacle::Numeric),
                Form::Fixed(value) => {
                    self.note_refusal(page, string, Obstacle::Fixed(value.clone()))
                }
                form => slots.push(Slot::new(index, form.clone())),
            }
        }
        try_all(run, page, slots, habits)
    }

    /// The `own` strings in each form that is worth probing. A layer has a string at most once.
    pub(crate) fn layers(
        &mut self,
        run: &Run<'_>,
        page: &Page,
        own: &[Tried],
        habits: &mut Habits,
    ) -> Result<Vec<Vec<Showing>>, Stop> {
        let keys = self.keys(run, page, own, habits)?;
        let mut met = HashSet::new();
        let is_new = |(_, key): &(&Tried, &u64)| !self.known.contains_key(key) && met.insert(**key);
        let (new, new_keys): (Vec<Tried>, Vec<u64>) = (own
            .iter()
            .zip(&keys)
            .filter(is_new)
            .map(|(it, key)| (it.clone(), *key)))
        .unzip();
        let mut chosen = self.whole(run, page, &new, habits)?;
        let words = words::search(run, page, &new, &self.affixes, habits)?;
        // A guess may cut the page anywhere, or put the same word there by itself.
        if page.basis < Basis::Large {
            self.unreached.extend(words.unreached);
        }
        (words.slots.into_iter()).for_each(|(index, slot)| chosen[index].push(slot));
        self.known.extend(new_keys.into_iter().zip(chosen));

        let mut layers: Vec<(Vec<Showing>, Vec<Slot>)> = Vec::new();
        for ((own, seen), key) in own.iter().zip(&keys) {
            let chosen = &self.known[key];
            layers.resize_with(layers.len().max(chosen.len()), Default::default);
            for (chosen, (shown, others)) in chosen.iter().zip(&mut layers) {
                let slot = Slot {
                    string: own.string,
                    ..chosen.clone()
                };
                match seen.showing().filter(|_| slot.form == own.form) {
                    Some(showing) => shown.push(Showing {
                        slot,
                        ..showing.clone()
                    }),
                    None => others.push(slot),
                }
            }
        }
        let locate_others = |(mut shown, others): (Vec<Showing>, Vec<Slot>)| {
            let seen = locate(run, page, &others, habits)?;
            shown.extend(seen.iter().filter_map(Seen::showing).cloned());
            Ok(shown)
        };
        layers.into_iter().map(locate_others).collect()
    }

    /// An arm may parse a value that the others write whole. So a key also holds what comes of
    /// marks in an address, and in one word of the value.
    fn keys(
        &self,
        run: &Run<'_>,
        page: &Page,
        own: &[Tried],
        habits: &mut Habits,
    ) -> Result<Vec<u64>, Stop> {
        let each = own.iter().map(|(slot, seen)| {
            let string = page.string(slot);
            let value = string.is_sampled.then_some(&string.resting);
            let how = (
                std::mem::discriminant(seen),
                seen.showing().map(Showing::nestings),
            );
            let affixes = self.affixes.get(&string.field).map(Vec::len);
            quick_hash((&string.field, value, &slot.form, how, affixes))
        });
        let mut keys = Vec::from_iter(each);
        let word = |(slot, seen): &Tried| {
            words::forms(run, page.string(slot), seen)
                .into_iter()
                .next()
        };
        let hints: [Hint<'_>; 2] = [&|it| other_form(run, page, &it.0), &word];
        for hint in hints {
            let each = own
                .iter()
                .enumerate()
                .filter_map(|(index, tried @ (slot, seen))| {
                    let is_free =
                        !seen.is_refused() && !habits.is_apart(page.field(slot), &slot.form);
                    let form = hint(tried).filter(|_| is_free)?;
                    Some((index, Showing::nowhere(Slot::new(slot.string, form))))
                });
            let (indexes, hinted): (Vec<usize>, Vec<Showing>) = each.unzip();
            let prints = prints(run, page, &Vec::from_iter(&hinted), &MILD, habits)?;
            for ((index, hinted), print) in indexes.into_iter().zip(&hinted).zip(prints) {
                // Only where the form has text does an edge tell whether the marker was taken out.
                let [before, after] = hinted.slot.form.sides().map(|it| !it.is_empty());
                let print = print.map(|it| {
                    (
                        before.then_some(it.before),
                        it.between,
                        after.then_some(it.after),
                    )
                });
                keys[index] = quick_hash((keys[index], print));
            }
        }
        Ok(keys)
    }

    /// For each of `own`, the forms of its whole value: text, an address, or both if they show
    /// differently.
    fn whole(
        &mut self,
        run: &Run<'_>,
        page: &Page,
        own: &[Tried],
        habits: &mut Habits,
    ) -> Result<Vec<Vec<Slot>>, Stop> {
        let other = |(slot, _): &Tried| Some(Slot::new(slot.string, other_form(run, page, slot)?));
        let others = try_all(run, page, own.iter().filter_map(other).collect(), habits)?;
        let as_address = |it: &Showing| Slot {
            is_address: true,
            ..it.slot.clone()
        };
        let (mut others_left, mut chosen) = (others.iter().peekable(), Vec::new());
        let (mut padded, mut fallbacks) = (Vec::new(), Vec::new());
        for (slot, seen) in own {
            let other = others_left.next_if(|it| it.0.string == slot.string);
            let other = other.and_then(|(_, seen)| seen.showing());
            let (text, address) = match slot.form {
                Form::Address(_) => (other, seen.showing()),
                _ => (seen.showing(), other),
            };
            let is_address = |it: &Showing| slot.form != Form::Text || it.is_destination(page);
            chosen.push(match (text, address) {
                (text, _) if matches!(slot.form, Form::Wrapped { .. }) => {
                    Vec::from_iter(text.map(|it| {
                        match it.is_destination(page) || self.addresses.contains(page.field(slot)) {
                            true => as_address(it),
                            false => it.slot.clone(),
                        }
                    }))
                }
                (text, Some(address)) if is_address(address) => {
                    let text = text
                        .filter(|it| !it.starts_destination(page))
                        .map(|it| it.slot.clone());
                    [as_address(address)].into_iter().chain(text).collect()
                }
                (Some(text), _) if text.is_destination(page) => vec![as_address(text)],
                (Some(text), _) => vec![text.slot.clone()],
                // An address may only have got through by being longer than a marker.
                (None, address) => {
                    let form = Form::padded(&page.string(slot).markers.head);
                    padded.push(Slot::new(slot.string, form));
                    fallbacks.push((chosen.len(), address.map(as_address)));
                    Vec::new()
                }
            });
        }
        let addresses = chosen.iter().flatten().filter(|it: &&Slot| it.is_address);
        (self.addresses).extend(addresses.map(|it| page.field(it).to_owned()));
        let padded = try_all(run, page, padded, habits)?;
        for ((slot, seen), (index, address)) in padded.iter().zip(fallbacks) {
            chosen[index].extend(seen.showing().map(|_| slot.clone()).or(address));
        }

        for (slot, seen) in own {
            let string = page.string(slot);
            match seen {
                Seen::Shown(_) | Seen::Hidden => {}
                _ if string.is_sampled_number() => self.note(string, Obstacle::Numeric),
                Seen::Steers { is_cut } => {
                    self.note(string, Obstacle::Steers);
                    let is_code_known = run.code().is_some() || run.formatter.is_measured;
                    if is_code_known && (*is_cut || writes_marks(run, page, slot)?) {
                        self.leaking.insert(string.field.clone());
                    }
                }
                Seen::Rejected(why) | Seen::Crashed(why) => {
                    self.note_refusal(page, string, Obstacle::Refused(why.clone()));
                }
            }
        }
        for (slot, seen) in own.iter().chain(&others).chain(&padded) {
            let string = page.string(slot);
            // A parser that refuses what is no date has not crashed.
            if let (Seen::Crashed(why), false) = (seen, string.is_sampled_number()) {
                let crash = run.crash(
                    &page.requests,
                    vec![(slot.string, page.marked(slot))],
                    why.clone(),
                );
                let crash = if string.is_untyped {
                    crash.at_most_a_warning()
                } else {
                    crash
                };
                self.crashes.entry(string.field.clone()).or_insert(crash);
            }
        }
        Ok(chosen)
    }

    fn note_refusal(&mut self, page: &Page, string: &InputString, obstacle: Obstacle) {
        self.note(string, obstacle);
        if skeleton(&page_text(&page.clean)).contains(&skeleton(&string.resting)) {
            self.leaking.insert(string.field.clone());
        }
    }

    fn note(&mut self, string: &InputString, obstacle: Obstacle) {
        let known = self.obstacles.entry(string.field.clone());
        let known = known.or_insert(Obstacle::Numeric);
        if obstacle > *known && !matches!(known, Obstacle::Refused(_)) {
            *known = obstacle;
        }
    }
}

/// Whether marks in `slot` add marks to the output, which a hash or a length of it would not.
fn writes_marks(run: &Run<'_>, page: &Page, slot: &Slot) -> Result<bool, Stop> {
    let marks = MILD.marks();
    let count = |word: &str| {
        let value = slot
            .form
            .holding(&[word, &page.string(slot).markers.head, word].concat());
        let output = run
            .render(&page.requests, vec![(slot.string, value)])?
            .markdown();
        Ok(output.map(|it| it.bytes().filter(u8::is_ascii_punctuation).count()))
    };
    Ok(count(&marks)? > count(&"q".repeat(marks.len()))?)
}

/// Text for an address, and an address for text.
fn other_form(run: &Run<'_>, page: &Page, slot: &Slot) -> Option<Form> {
    match slot.form {
        Form::Address(_) => Some(Form::Text),
        // A body may link anywhere, so one that is only an address is no promise of a link to it.
        Form::Text if run.declared.markup(page.field(slot)) == Markup::Markdown => None,
        Form::Text if run.declared.charset(page.field(slot)).is_none() => {
            Some(Form::address(&run.declared.origins))
        }
        _ => None,
    }
}
