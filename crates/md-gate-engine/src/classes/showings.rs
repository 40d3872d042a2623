//! Finds where strings show, with the markers of as many as possible in one render.
//!
//! A marker in one field can change what becomes of the others. So a render counts only if it has
//! the clean one's nodes, and otherwise its fields are halved.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use md_gate_judge::{Context, Kind, NodeRef, Placement, Reading};

use crate::form::Form;
use crate::hash::quick_hash;
use crate::input::Basis;
use crate::page::{Page, Slot};
use crate::run::{Answer, Run, Stop};

/// The marks that one of a value's could pair with, anywhere in its block.
const PAIRING: &[u8] = b"`*_~[]()<>$\"'";

/// How many sampled values of one field are tried alone, lest one that steers hides the others.
const MOST_ALONE: usize = 48;

/// What came of a slot's marker.
#[derive(Clone)]
pub(crate) enum Seen {
    Shown(Showing),
    Hidden,
    /// It does not show, but it changes the output.
    Steers {
        /// The marker's first letters show.
        is_cut: bool,
    },
    Rejected(String),
    Crashed(String),
}

/// A slot, and the places where it shows.
#[derive(Clone)]
pub(crate) struct Showing {
    pub(crate) slot: Slot,
    pub(crate) placements: Arc<[Placement]>,
    /// All that bears on how a value is read in each place, as a hash for each part of it.
    pub(crate) places: BTreeSet<(Side, u64)>,
    /// The formatter parted the marker from the text of its form.
    pub(crate) is_taken_out: bool,
}

/// A part of what stands around a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Side {
    Before,
    After,
    /// Whether its block has one of the [`PAIRING`] marks.
    Far,
}

/// What fields were seen to do on earlier pages, which spares the search for who does it.
#[derive(Default)]
pub(crate) struct Habits {
    /// Those whose marker changes the page, and so share no render.
    apart: HashSet<u64>,
    /// By such a field, the values that were tried alone, and whether each left the page as it was.
    keeps_page: HashMap<String, HashMap<u64, bool>>,
    /// Those that take no marker, and what came of it.
    unmarkable: HashMap<u64, Seen>,
    /// Those that take no fingerprint of some sort.
    pub(super) refused: HashSet<u64>,
}

impl Habits {
    pub(crate) fn is_apart(&self, field: &str, form: &Form) -> bool {
        !self.apart.is_empty()
            && [form, &Form::Text]
                .iter()
                .any(|it| self.apart.contains(&quick_hash((field, it))))
    }
}

impl Seen {
    pub(crate) fn showing(&self) -> Option<&Showing> {
        match self {
            Self::Shown(showing) => Some(showing),
            _ => None,
        }
    }

    pub(crate) fn is_refused(&self) -> bool {
        matches!(self, Self::Rejected(_) | Self::Crashed(_))
    }
}

impl Showing {
    /// For a slot that is not known to show.
    pub(super) fn nowhere(slot: Slot) -> Self {
        Self {
            slot,
            placements: Arc::new([]),
            places: BTreeSet::new(),
            is_taken_out: false,
        }
    }

    /// A marker in the source and in no tree, as in an unused definition, counts as prose.
    pub(crate) fn contexts(&self) -> Vec<Context> {
        match self.placements.is_empty() {
            true => vec![Context::Prose],
            false => self
                .placements
                .iter()
                .flat_map(Placement::contexts)
                .collect(),
        }
    }

    pub(crate) fn nestings(&self) -> BTreeSet<u64> {
        self.placements.iter().map(|at| at.nesting).collect()
    }

    /// Whether the slot's whole value is where a link leads.
    pub(crate) fn is_destination(&self, page: &Page) -> bool {
        self.after_value(page).any(|rest| rest == 0)
    }

    /// Whether it is that, or the start of it.
    pub(crate) fn starts_destination(&self, page: &Page) -> bool {
        self.after_value(page).next().is_some()
    }

    /// How many bytes follow the slot's whole value, in each destination that it starts.
    fn after_value(&self, page: &Page) -> impl Iterator<Item = usize> {
        let value = page.marked(&self.slot).to_ascii_lowercase();
        let destinations = self
            .placements
            .iter()
            .filter_map(|at| at.destination.as_ref());
        destinations.filter_map(move |it| Some(it.to_ascii_lowercase().strip_prefix(&value)?.len()))
    }
}

/// A slot, and what came of its marker.
pub(crate) type Tried = (Slot, Seen);

/// As [`locate`], with each slot beside its answer.
pub(super) fn try_all(
    run: &Run<'_>,
    page: &Page,
    slots: Vec<Slot>,
    habits: &mut Habits,
) -> Result<Vec<Tried>, Stop> {
    let seen = locate(run, page, &slots, habits)?;
    Ok(slots.into_iter().zip(seen).collect())
}

/// One answer for each of `slots`, which are of different strings.
pub(crate) fn locate(
    run: &Run<'_>,
    page: &Page,
    slots: &[Slot],
    habits: &mut Habits,
) -> Result<Vec<Seen>, Stop> {
    let key = |index: usize| {
        let (string, form) = (page.string(&slots[index]), &slots[index].form);
        quick_hash((
            &string.field,
            string.is_sampled.then_some(&string.resting),
            form,
        ))
    };
    let mark = |indexes: &[usize]| {
        mark(
            run,
            page,
            &Vec::from_iter(indexes.iter().map(|it| &slots[*it])),
        )
    };
    let mut seen = vec![Seen::Hidden; slots.len()];
    // Those that took no marker on another page most likely all take none again.
    let (refusing, mut open): (Vec<usize>, Vec<usize>) =
        (0..slots.len()).partition(|it| habits.unmarkable.contains_key(&key(*it)));
    if !refusing.is_empty() && mark(&refusing)?.0[0].is_refused() {
        (refusing.iter()).for_each(|it| seen[*it] = habits.unmarkable[&key(*it)].clone());
    } else {
        open.extend(refusing);
    }

    // Each group has some fields, and each field some indexes.
    let mut by_field: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    (open.iter()).for_each(|it| {
        by_field
            .entry(page.field(&slots[*it]))
            .or_default()
            .push(*it)
    });
    let is_together =
        |(field, own): &(&str, Vec<usize>)| !habits.is_apart(field, &slots[own[0]].form);
    let (together, apart): (Vec<_>, Vec<_>) = by_field.into_iter().partition(is_together);
    let mut groups = vec![Vec::from_iter(together.into_iter().map(|(_, own)| own))];
    for (field, own) in apart {
        let known = habits.keeps_page.get(field);
        let is_harmless =
            |it: &usize| known.is_some_and(|known| known.get(&key(*it)) == Some(&true));
        let parts: [Vec<usize>; 2] = own.into_iter().partition::<Vec<_>, _>(is_harmless).into();
        groups.extend(
            parts
                .into_iter()
                .filter(|it| !it.is_empty())
                .map(|it| vec![it]),
        );
    }
    groups.retain(|group| !group.is_empty());
    while let Some(mut group) = groups.pop() {
        let indexes = group.concat();
        let (answers, keeps_page) = mark(&indexes)?;
        if !keeps_page && group.len() > 1 {
            groups.extend([group.split_off(group.len() / 2), group]);
            continue;
        }
        let is_any_shown = answers.iter().any(|answer| answer.showing().is_some());
        if answers[0].is_refused() {
            (habits.unmarkable).extend(indexes.iter().map(|it| (key(*it), answers[0].clone())));
            // One item's marker may be refused where another's is not.
            let values = grouped(indexes.iter().copied(), key);
            let alone = values.iter().take(16).filter(|_| values.len() > 1);
            groups.extend(alone.map(|alike| vec![vec![alike[0]]]));
        } else if !keeps_page {
            let slot = &slots[indexes[0]];
            habits
                .apart
                .insert(quick_hash((page.field(slot), &slot.form)));
        } else if let [only] = indexes[..] {
            habits.unmarkable.remove(&key(only));
        }
        let is_steered = !keeps_page && !answers[0].is_refused();
        (indexes.iter().zip(answers)).for_each(|(index, answer)| seen[*index] = answer);

        // One value of a field may steer, and so hide its others.
        let is_own = |it: &usize| is_steered && slots[*it].form == page.string(&slots[*it]).form;
        let values = grouped(indexes.into_iter().filter(is_own), key);
        for alike in values.iter().filter(|_| values.len() > 1) {
            let field = page.field(&slots[alike[0]]).to_owned();
            let known = habits.keeps_page.entry(field).or_default();
            let is_hidden = alike.iter().all(|it| seen[*it].showing().is_none());
            if is_hidden && known.len() < MOST_ALONE && !known.contains_key(&key(alike[0])) {
                let (answers, keeps_page) = mark(alike)?;
                known.insert(key(alike[0]), keeps_page);
                (alike.iter().zip(answers)).for_each(|(index, answer)| seen[*index] = answer);
            }
        }

        // Another string's marker may have hidden these.
        let is_open = |index: &usize| {
            let slot = &slots[*index];
            seen[*index].showing().is_none() && page.marked(slot) != page.string(slot).resting
        };
        group.iter_mut().for_each(|field| field.retain(is_open));
        group.retain(|field| !field.is_empty());
        if is_any_shown && keeps_page && !group.is_empty() {
            groups.push(group);
        }
    }
    Ok(seen)
}

/// In the order in which each `key` first comes.
fn grouped(indexes: impl Iterator<Item = usize>, key: impl Fn(usize) -> u64) -> Vec<Vec<usize>> {
    let mut groups: HashMap<u64, Vec<usize>> = HashMap::new();
    indexes.for_each(|it| groups.entry(key(it)).or_default().push(it));
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_unstable();
    groups
}

/// Renders `slots` with their markers. Also says whether the page kept its nodes.
fn mark(run: &Run<'_>, page: &Page, slots: &[&Slot]) -> Result<(Vec<Seen>, bool), Stop> {
    let mut values = Vec::from_iter(slots.iter().map(|slot| (slot.string, page.marked(slot))));
    values.retain(|(string, value)| *value != page.requests.strings[*string].resting);
    let all = |seen: Seen, keeps_page| Ok((vec![seen; slots.len()], keeps_page));
    let mut rendered = None;
    if !values.is_empty() {
        rendered = match run.render(&page.requests, values)? {
            Answer::Markdown(markdown) if markdown == page.clean.raw() => None,
            Answer::Markdown(markdown) => match run.read(markdown) {
                Err(Stop::Error(_)) if slots.len() > 1 || page.basis >= Basis::Large => {
                    return all(Seen::Hidden, false);
                }
                reading => Some(reading?),
            },
            Answer::Crashed(why) => return all(Seen::Crashed(why), false),
            Answer::Rejected(why) | Answer::Refused(why) | Answer::Unfillable(why) => {
                return all(Seen::Rejected(why), false);
            }
        };
    }
    let reading = rendered.as_ref().unwrap_or(&page.clean);
    let showings = showings(page, reading, slots);
    if showings.iter().any(Option::is_some) {
        // The text of another form may well make nodes of its own.
        let is_own = slots.iter().all(|slot| slot.form == page.string(slot).form);
        let keeps_page = rendered.is_none() || !is_own || kinds(reading) == kinds(&page.clean);
        let each = showings
            .into_iter()
            .map(|it| it.map_or(Seen::Hidden, Seen::Shown));
        return Ok((each.collect(), keeps_page));
    }
    // Digits vary with the clock.
    let steady = |reading: &Reading| reading.raw().replace(|c: char| c.is_ascii_digit(), "");
    if rendered.is_none() || steady(reading) == steady(&page.clean) {
        return all(Seen::Hidden, true);
    }
    let head = &page.string(slots[0]).markers.head;
    let start = head.get(..2).unwrap_or(head);
    let starts = |reading: &Reading| reading.raw().to_ascii_lowercase().matches(start).count();
    let is_cut = starts(reading) > starts(&page.clean);
    all(Seen::Steers { is_cut }, false)
}

/// How many nodes of each kind, as a formatter may sort by what it is given.
fn kinds(reading: &Reading) -> BTreeMap<Kind, usize> {
    let mut counts = BTreeMap::new();
    for node in reading.reference_tree().nodes() {
        *counts.entry(node.kind()).or_default() += 1;
    }
    counts
}

/// One for each of `slots` whose marker is in `reading`.
pub(crate) fn showings(page: &Page, reading: &Reading, slots: &[&Slot]) -> Vec<Option<Showing>> {
    let indexes: HashMap<usize, usize> = slots.iter().map(|slot| slot.string).zip(0..).collect();
    let heads = |text: &str| {
        let found = page.markers_in(text).into_iter().filter(|it| !it.is_tail);
        Vec::from_iter(found.filter_map(|it| Some((*indexes.get(&it.string)?, it))))
    };
    let source = reading.source();
    let mut sides = vec![Vec::new(); slots.len()];
    for (index, found) in heads(source) {
        let (before, after) = (&source[..found.start], &source[found.end..]);
        sides[index].push([side(before.chars().rev()), side(after.chars())]);
    }
    // Letters that are written as entities show only after parsing.
    let (mut placements, mut blocks) = (vec![Vec::new(); slots.len()], HashMap::new());
    for leaf in reading.reference_tree().nodes() {
        for (index, found) in heads(leaf.literal()) {
            let at = Placement::at(leaf, found.start);
            let block = leaf.block().source_range();
            let marks = *(blocks.entry(block.clone()))
                .or_insert_with(|| pairing_marks(source.get(block).unwrap_or_default()));
            let around = quick_hash((at.context, at.nesting, names(page, leaf)));
            placements[index].push((at, (around, marks)));
        }
    }
    // An escaper keeps a form whole on the page, and a formatter with none in the source.
    let mut is_parted = vec![[false; 2]; slots.len()];
    if slots.iter().any(|it| it.form != Form::Text) {
        for (view, text) in [&page_text(reading), source]
            .map(skeleton)
            .iter()
            .enumerate()
        {
            for (index, found) in heads(text) {
                let (before, after) = (&text[..found.start], &text[found.end..]);
                is_parted[index][view] |= !has_form(&slots[index].form, before, after);
            }
        }
    }
    let each = slots.iter().zip(sides).zip(placements).zip(is_parted);
    let showings = each.map(|(((slot, sides), placements), is_parted)| {
        (sides.len() + placements.len() > 0).then(|| Showing {
            slot: (*slot).clone(),
            places: places(&placements, &sides),
            placements: placements.into_iter().map(|(at, _)| at).collect(),
            is_taken_out: is_parted == [true; 2],
        })
    });
    showings.collect()
}

/// Pairs each place in the tree with its sides in the source, or with all if that is in doubt.
fn places(placements: &[(Placement, (u64, u32))], sides: &[[u64; 2]]) -> BTreeSet<(Side, u64)> {
    let is_paired = placements.len() == sides.len();
    let all = [0, 1].map(|side| quick_hash(BTreeSet::from_iter(sides.iter().map(|it| it[side]))));
    let in_tree = placements.iter().map(|(_, around)| *around);
    let each = in_tree.chain(placements.is_empty().then_some((0, 0)));
    let parts = each.enumerate().flat_map(|(index, (around, marks))| {
        let [before, after] = if is_paired { sides[index] } else { all };
        let far =
            (0..PAIRING.len()).map(move |bit| (Side::Far, quick_hash((bit, marks >> bit & 1))));
        let near = [(Side::Before, before), (Side::After, after)];
        (near.into_iter().chain(far)).map(move |(side, part)| (side, quick_hash((around, part))))
    });
    parts.collect()
}

/// The tags, the attribute and the fence's language that `leaf` lies in.
fn names<'t>(page: &Page, leaf: NodeRef<'t>) -> Vec<&'t str> {
    let is_name = |it: &NodeRef<'_>| matches!(it.kind(), Kind::Tag | Kind::Info);
    let own = leaf
        .lineage()
        .filter_map(|it| it.children().next().filter(is_name));
    let siblings = leaf
        .parent()
        .filter(|_| leaf.kind() == Kind::AttributeValue);
    let earlier = (siblings.into_iter().flat_map(NodeRef::children))
        .take_while(|it| it.literal().as_ptr() != leaf.literal().as_ptr());
    let names = own.chain(earlier.last()).map(NodeRef::literal);
    names.filter(|it| page.markers_in(it).is_empty()).collect()
}

fn pairing_marks(block: &str) -> u32 {
    let bits = PAIRING
        .iter()
        .map(|mark| u32::from(block.as_bytes().contains(mark)));
    bits.fold(0, |all, bit| all << 1 | bit)
}

/// A hash of the few marks that `chars` start with, up to a word or the end of the cell or line.
fn side(chars: impl Iterator<Item = char>) -> u64 {
    const REACH: usize = 4;
    let mut near = Vec::with_capacity(REACH);
    for c in chars.chain(['\n']) {
        let c = if c.is_alphanumeric() { 'a' } else { c };
        if near.last() != Some(&c) {
            near.push(c);
        }
        if matches!(c, 'a' | '\n' | '|') || near.len() == REACH {
            break;
        }
    }
    quick_hash(near)
}

/// Only the nearest characters count, as a formatter may clip a long value.
fn has_form(form: &Form, text_before: &str, text_after: &str) -> bool {
    const NEAREST: usize = 2;
    let [before, after] = form.sides().map(skeleton);
    text_before.ends_with(&before[before.len().saturating_sub(NEAREST)..])
        && text_after.starts_with(&after[..after.len().min(NEAREST)])
}

pub(crate) fn page_text(reading: &Reading) -> String {
    reading.reference_tree().root().page_text()
}

/// The part of `text` that folding, escaping and a change of case leave alone.
pub(crate) fn skeleton(text: &str) -> String {
    let visible = text.chars().filter(char::is_ascii_graphic);
    visible.map(|c| c.to_ascii_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_ends_at_a_word_a_cell_or_a_line() {
        let of = |text: &str| side(text.chars());
        assert_eq!(of(" | one |"), of("   |  | 12 |"));
        assert_eq!(of("** by Ann"), of("** 12"));
        assert_ne!(of("** by"), of("**by"));
        assert_ne!(of("\n- next"), of(" next"));
    }
}
