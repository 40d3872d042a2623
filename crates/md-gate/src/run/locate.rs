//! Finds where strings show, with the markers of as many as possible in one render.
//!
//! A marker in one field can change what becomes of the others. So a render counts only if it has
//! the clean one's nodes, and otherwise its fields are halved.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use md_gate_judge::{Kind, Placement, Reading};

use super::runner::{Answer, Runner, Stop, Values};
use super::state::State;
use super::target::Part;
use crate::fill::{Basis, Finder};
use crate::template::Template;

/// Where calls are dear, a place is new only if this many marks beside it are. The rest of a row
/// differs with every flag in it.
const NEAREST_MARKS: usize = 1;

/// What came of a string's marker.
#[derive(Clone)]
pub(super) enum Seen {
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

#[derive(Clone, Default)]
pub(super) struct Showing {
    pub(super) placements: Vec<Placement>,
    /// A hash of the punctuation on each side of each place.
    pub(super) sides: BTreeSet<u64>,
    /// A bit for each ASCII mark on its lines and on those next to them, which could pair with a value's.
    pub(super) marks_nearby: u128,
    /// The formatter parted it from its template's text.
    pub(super) is_taken_out: bool,
}

impl Seen {
    pub(super) fn showing(&self) -> Option<&Showing> {
        match self {
            Self::Shown(showing) => Some(showing),
            _ => None,
        }
    }
}

/// Indexes into a list of parts, one group for each field.
pub(super) type Fields = Vec<Vec<usize>>;

/// The fields of `parts` that can share a render, and then each of those that are `apart`.
pub(super) fn pools(state: &State, parts: &[Part], apart: &BTreeSet<String>) -> Vec<Fields> {
    let mut by_field: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
    for (index, part) in parts.iter().enumerate() {
        let field = &state.requests.strings[part.string_index].field;
        by_field.entry(field).or_default().push(index);
    }
    let mut pools = vec![Vec::new()];
    for (field, indexes) in by_field {
        match apart.contains(field) {
            true => pools.push(vec![indexes]),
            false => pools[0].push(indexes),
        }
    }
    pools.retain(|pool| !pool.is_empty());
    pools
}

/// One answer for each of `parts`, which are of different strings. A field that turns out to
/// need a render of its own is added to `apart`.
pub(super) fn locate(
    runner: &Runner<'_>,
    state: &State,
    parts: &[Part],
    apart: &mut BTreeSet<String>,
) -> Result<Vec<Seen>, Stop> {
    let mut seen = vec![Seen::Hidden; parts.len()];
    let mut pools = pools(state, parts, apart);
    while let Some(mut pool) = pools.pop() {
        let indexes = pool.concat();
        let marked: Vec<&Part> = indexes.iter().map(|index| &parts[*index]).collect();
        let (answers, keeps_page) = mark(runner, state, &marked)?;
        if !keeps_page && pool.len() > 1 {
            pools.push(pool.split_off(pool.len() / 2));
            pools.push(pool);
            continue;
        }
        let is_refused = matches!(answers[0], Seen::Rejected(_) | Seen::Crashed(_));
        if !keeps_page {
            apart.insert(state.requests.strings[marked[0].string_index].field.clone());
        }
        // One item's marker may be refused where another's is not.
        if is_refused && let [first, .., last] = indexes[..] {
            let value = |index: usize| &state.requests.strings[parts[index].string_index].resting;
            let others = indexes
                .iter()
                .filter(|it| **it != first && value(**it) != value(first));
            let alone: BTreeSet<usize> = others.copied().take(16).chain([first, last]).collect();
            pools.extend(alone.into_iter().map(|index| vec![vec![index]]));
            continue;
        }
        let is_any_shown = answers.iter().any(|answer| answer.showing().is_some());
        for (index, answer) in indexes.into_iter().zip(answers) {
            seen[index] = answer;
        }
        // Another string's marker may have hidden these.
        pool.iter_mut()
            .for_each(|field| field.retain(|index| seen[*index].showing().is_none()));
        pool.retain(|field| !field.is_empty());
        if is_any_shown && !pool.is_empty() && !state.is_invented() && keeps_page {
            pools.push(pool);
        }
    }
    Ok(seen)
}

/// Renders `parts` with their markers. Also says whether the page kept its form.
fn mark(runner: &Runner<'_>, state: &State, parts: &[&Part]) -> Result<(Vec<Seen>, bool), Stop> {
    let strings = &state.requests.strings;
    let head = |part: &Part| strings[part.string_index].markers.head.as_str();
    let values = parts
        .iter()
        .map(|part| (part.string_index, part.template.holding(head(part))));
    let values: Values = values
        .filter(|(string_index, value)| *value != strings[*string_index].resting)
        .collect();
    let all = |seen: Seen, keeps_page| Ok((vec![seen; parts.len()], keeps_page));
    let mut rendered = None;
    if !values.is_empty() {
        let markdown = match runner.render(&state.requests, &values)? {
            Answer::Markdown(markdown) => markdown,
            Answer::Crashed(why) => return all(Seen::Crashed(why), false),
            Answer::Rejected(why) | Answer::Unfillable(why) => {
                return all(Seen::Rejected(why), false);
            }
        };
        if markdown != state.clean.raw() {
            rendered = match runner.read(markdown) {
                Err(_) if parts.len() > 1 || state.basis >= Basis::Large => {
                    return all(Seen::Hidden, false);
                }
                reading => Some(reading?),
            };
        }
    }
    let reading = rendered.as_ref().unwrap_or(&state.clean);
    let showings = showings(
        reading,
        parts,
        &Finder::new(parts.iter().map(|part| head(part))),
        head,
        if runner.is_sparing() {
            NEAREST_MARKS
        } else {
            usize::MAX
        },
    );
    if showings.iter().any(Option::is_some) {
        let keeps_page = rendered.is_none() || kinds(reading) == kinds(&state.clean);
        let each = showings
            .into_iter()
            .map(|it| it.map_or(Seen::Hidden, Seen::Shown));
        return Ok((each.collect(), keeps_page));
    }
    // Digits vary with the clock.
    let steady = |reading: &Reading| reading.raw().replace(|c: char| c.is_ascii_digit(), "");
    if steady(reading) == steady(&state.clean) {
        return all(Seen::Hidden, true);
    }
    let starts = |reading: &Reading| {
        reading
            .raw()
            .to_ascii_lowercase()
            .matches(&head(parts[0])[..2])
            .count()
    };
    let is_cut = starts(reading) > starts(&state.clean);
    all(Seen::Steers { is_cut }, false)
}

/// How many nodes of each kind, as a formatter may sort by what it is given.
fn kinds(reading: &Reading) -> HashMap<Kind, usize> {
    let mut counts = HashMap::new();
    for node in reading.reference_tree().nodes() {
        *counts.entry(node.kind()).or_default() += 1;
    }
    counts
}

fn showings<'p>(
    reading: &Reading,
    parts: &[&'p Part],
    finder: &Finder,
    head: impl Fn(&'p Part) -> &'p str,
    reach: usize,
) -> Vec<Option<Showing>> {
    let mut showings: Vec<Option<Showing>> = vec![None; parts.len()];
    let source = reading.source();
    for (offset, index) in finder.find(source) {
        let showing = showings[index].get_or_insert_default();
        let (before, after) = (
            &source[..offset],
            &source[offset + head(parts[index]).len()..],
        );
        (showing.sides).extend([
            side(false, before.chars().rev(), reach),
            side(true, after.chars(), reach),
        ]);
        showing.marks_nearby |= marks_nearby(before.bytes().rev()) | marks_nearby(after.bytes());
    }
    // Letters that are written as entities show only after parsing.
    for leaf in reading.reference_tree().nodes() {
        for (at, index) in finder.find(leaf.literal()) {
            let showing = showings[index].get_or_insert_default();
            showing.placements.push(Placement::at(leaf, at));
        }
    }
    if parts
        .iter()
        .any(|part| matches!(part.template, Template::Wrapped { .. }))
    {
        // An escaper keeps the text whole on the page, and a formatter with none in the source.
        let [on_page, in_source] = [&page_text(reading), source].map(|text| {
            let (text, mut is_parted) = (skeleton(text), vec![false; parts.len()]);
            for (at, index) in finder.find(&text) {
                let after = &text[at + head(parts[index]).len()..];
                is_parted[index] |= !has_template(&parts[index].template, &text[..at], after);
            }
            is_parted
        });
        for (index, showing) in showings.iter_mut().enumerate() {
            if let Some(showing) = showing {
                showing.is_taken_out = on_page[index] && in_source[index];
            }
        }
    }
    showings
}

/// Only the nearest characters count, as a formatter may clip a long value.
fn has_template(template: &Template, text_before: &str, text_after: &str) -> bool {
    const NEAREST: usize = 2;
    let Template::Wrapped { before, after } = template else {
        return true;
    };
    let (before, after) = (skeleton(before), skeleton(after));
    text_before.ends_with(&before[before.len().saturating_sub(NEAREST)..])
        && text_after.starts_with(&after[..after.len().min(NEAREST)])
}

pub(super) fn page_text(reading: &Reading) -> String {
    reading.reference_tree().root().page_text()
}

/// The part of `text` that folding, escaping and a change of case leave alone.
pub(super) fn skeleton(text: &str) -> String {
    let visible = text.chars().filter(char::is_ascii_graphic);
    visible.map(|c| c.to_ascii_lowercase()).collect()
}

fn marks_nearby(bytes: impl Iterator<Item = u8>) -> u128 {
    const FARTHEST: usize = 1000;
    let mut breaks = 0;
    let near = bytes.take(FARTHEST).take_while(|byte| {
        breaks += usize::from(*byte == b'\n');
        breaks < 2
    });
    (near.filter(u8::is_ascii_punctuation)).fold(0, |marks, byte| marks | 1 << byte)
}

/// A hash of the punctuation that `chars` start with, on their first line, up to `reach` marks.
fn side(is_after: bool, chars: impl Iterator<Item = char>, reach: usize) -> u64 {
    let (mut hasher, mut previous, mut marks) = (DefaultHasher::new(), None, 0);
    is_after.hash(&mut hasher);
    for c in chars.chain(['\n']).take_while(|c| !c.is_alphanumeric()) {
        if previous.replace(c) != Some(c) || c != ' ' {
            c.hash(&mut hasher);
        }
        marks += usize::from(c != ' ');
        if c == '\n' || marks == reach {
            break;
        }
    }
    hasher.finish()
}
