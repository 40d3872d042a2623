//! Strings with structure. A formatter that takes `feat(core): add` apart may treat each word in
//! its own way, and none in the way that it treats a value it cannot parse.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::locate::{Seen, locate, page_text, skeleton};
use super::runner::{Runner, Stop};
use super::site::{Site, part};
use super::state::State;
use super::target::Part;
use super::treatment::{MILD, treatments};
use crate::fill::InputString;
use crate::template::{Template, is_numeric};

const MOST_WORDS: usize = 12;
/// Tried on a string that has no sample: a commit message, and an author.
const USUAL_FORMS: [&str; 3] = ["feat({}): add", "feat: {}", "{} <ann@site.example>"];

#[derive(Default)]
pub(super) struct Words {
    pub(super) sites: Vec<Site>,
    /// By field, what the formatter shows of a sample and no probe can reach.
    pub(super) unreached: BTreeMap<String, Unreached>,
}

pub(super) enum Unreached {
    Word(String),
    /// Every marker takes it to a fallback.
    Form,
}

/// `whole` are the strings to look at, each in its own template. `affixes` are more templates,
/// by field.
pub(super) fn words(
    runner: &Runner<'_>,
    state: &Arc<State>,
    whole: &[(Part, Seen)],
    affixes: &BTreeMap<String, Vec<Template>>,
    apart: &BTreeSet<String>,
) -> Result<Words, Stop> {
    let strings = &state.requests.strings;
    let each = whole.iter().map(|(own, seen)| {
        let string = &strings[own.string_index];
        let mut templates = templates(runner, string, seen);
        templates.extend(affixes.get(&string.field).into_iter().flatten().cloned());
        templates
    });
    let templates: Vec<Vec<Template>> = each.collect();
    let rounds = templates.iter().map(Vec::len).max().unwrap_or(0);
    let mut words = Words::default();
    if rounds == 0 {
        return Ok(words);
    }
    let own: Vec<Part> = whole.iter().map(|(own, _)| own.clone()).collect();
    let of_whole = shown_treatments(runner, state, &own, whole.iter().map(|it| &it.1), apart)?;
    let page = page_text(&state.clean);
    let page_words: HashSet<&str> = word_ranges(&page).map(|at| &page[at]).collect();
    // For each string, whether every marker showed in the value as it was given.
    let mut is_never_parsed: Vec<bool> = templates.iter().map(|it| !it.is_empty()).collect();
    let (mut kept, mut apart) = (HashSet::new(), apart.clone());

    for round in 0..rounds {
        let indexes: Vec<usize> = (0..own.len())
            .filter(|it| round < templates[*it].len())
            .collect();
        let parts: Vec<Part> = (indexes.iter())
            .map(|index| part(own[*index].string_index, templates[*index][round].clone()))
            .collect();
        let seen = locate(runner, state, &parts, &mut apart)?;
        let treated = shown_treatments(runner, state, &parts, seen.iter(), &apart)?;
        for (((index, part), seen), treatment) in
            indexes.into_iter().zip(parts).zip(seen).zip(treated)
        {
            let string = &strings[part.string_index];
            let word = part.template.content(&string.resting).unwrap_or_default();
            let Seen::Shown(showing) = seen else {
                is_never_parsed[index] = false;
                let is_needed = !matches!(seen, Seen::Hidden | Seen::Steers { is_cut: true });
                if is_needed && is_text(word) && page_words.contains(word) {
                    let unreached = words.unreached.entry(string.field.clone());
                    unreached.or_insert(Unreached::Word(word.to_owned()));
                }
                continue;
            };
            // A link is rightly treated otherwise when its host is not a host.
            let is_address = matches!(string.template, Template::Address(_));
            let is_treated_otherwise = !is_address && !treatment.is_subset(&of_whole[index]);
            if showing.is_taken_out || is_treated_otherwise || whole[index].1.showing().is_none() {
                is_never_parsed[index] = false;
                let nestings: Vec<u64> = showing.placements.iter().map(|it| it.nesting).collect();
                if kept.insert((index, nestings, showing.sides.clone(), treatment)) {
                    let site = Site::new(state, part, showing);
                    words.sites.push(if site.is_destination() {
                        site.into_address()
                    } else {
                        site
                    });
                }
            }
        }
    }

    let texts = [&page, state.clean.source()].map(skeleton);
    for (own, _) in own.iter().zip(is_never_parsed).filter(|it| it.1) {
        let InputString {
            field,
            resting,
            is_sampled,
            ..
        } = &strings[own.string_index];
        let shows_a_word = || {
            word_ranges(resting)
                .any(|at| is_text(&resting[at.clone()]) && page_words.contains(&resting[at]))
        };
        let whole = skeleton(resting);
        let start = &whole[..whole.len().div_ceil(2)];
        if *is_sampled && shows_a_word() && !texts.iter().any(|text| text.contains(start)) {
            words
                .unreached
                .entry(field.clone())
                .or_insert(Unreached::Form);
        }
    }
    Ok(words)
}

fn shown_treatments<'s>(
    runner: &Runner<'_>,
    state: &State,
    parts: &[Part],
    seen: impl Iterator<Item = &'s Seen>,
    apart: &BTreeSet<String>,
) -> Result<Vec<BTreeSet<u64>>, Stop> {
    let is_shown: Vec<bool> = seen.map(|seen| seen.showing().is_some()).collect();
    let shown = parts.iter().zip(&is_shown).filter(|it| *it.1);
    let shown: Vec<Part> = shown.map(|it| it.0.clone()).collect();
    let mut treated = treatments(runner, state, MILD, &shown, apart)?.into_iter();
    let each = is_shown
        .iter()
        .map(|is_shown| is_shown.then(|| treated.next()));
    Ok(each.map(|it| it.flatten().unwrap_or_default()).collect())
}

/// The value of `string` with a hole in place of one word, for each word that lies between other
/// punctuation than the words before it.
fn templates(runner: &Runner<'_>, string: &InputString, whole: &Seen) -> Vec<Template> {
    let value = &string.resting;
    if runner.declared.charset(&string.field).is_some() {
        return Vec::new();
    }
    if !string.is_sampled {
        let usual = USUAL_FORMS.into_iter().filter_map(Template::wrapped);
        return usual
            .filter(|_| string.template == Template::Text)
            .collect();
    }
    if is_numeric(value) {
        // A parser may read only the start of a date.
        return Vec::from_iter(
            whole
                .showing()
                .is_none()
                .then(|| Template::around(value, "")),
        );
    }
    let words: Vec<Range<usize>> = word_ranges(value).collect();
    let skipped = usize::from(matches!(string.template, Template::Address(_)));
    let mut sides_seen = HashSet::new();
    let chosen = words
        .iter()
        .enumerate()
        .skip(skipped)
        .filter(|(index, word)| {
            let before = index
                .checked_sub(1)
                .map(|it| &value[words[it].end..word.start]);
            let after = words
                .get(index + 1)
                .map(|next| &value[word.end..next.start]);
            word.len() < value.len() && sides_seen.insert((before, after))
        });
    let mut chosen: Vec<_> = chosen.map(|(_, word)| word).collect();
    // The last word stays, for a trailer.
    chosen.drain(chosen.len().min(MOST_WORDS).saturating_sub(1)..chosen.len().saturating_sub(1));
    let around = |word: &Range<usize>| Template::around(&value[..word.start], &value[word.end..]);
    chosen.into_iter().map(around).collect()
}

fn word_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

/// As opposed to a number, or to a letter that any page has.
fn is_text(word: &str) -> bool {
    word.chars().filter(|c| c.is_alphabetic()).count() > 1 && !is_numeric(word)
}
