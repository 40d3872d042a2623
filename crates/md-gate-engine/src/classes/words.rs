//! Strings with structure. A formatter that takes `feat(core): add` apart may treat each word in
//! its own way, and none in the way that it treats a value it cannot parse.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use md_gate_judge::Markup;

use super::fingerprints::{MILD, prints};
use super::showings::{Habits, Seen, Showing, Tried, page_text, skeleton, try_all};
use crate::form::{Form, is_numeric};
use crate::input::InputString;
use crate::page::{Page, Slot};
use crate::run::{Run, Stop};

const MOST_WORDS: usize = 12;
/// Tried on a string that has no sample: a commit message, and an author.
const USUAL_FORMS: [&str; 3] = ["feat({}): add", "feat: {}", "{} <ann@site.example>"];

#[derive(Default)]
pub(super) struct Words {
    /// Those to probe, each with the index of its whole string.
    pub(super) slots: Vec<(usize, Slot)>,
    /// By field, what the formatter shows of a sample and no probe can reach.
    pub(super) unreached: BTreeMap<String, Unreached>,
}

pub(crate) enum Unreached {
    Word(String),
    /// Every marker takes it to a fallback.
    Form,
}

/// `whole` are the strings to look at, each in its own form. `affixes` are more forms, by field.
pub(super) fn search(
    run: &Run<'_>,
    page: &Page,
    whole: &[Tried],
    affixes: &BTreeMap<String, Vec<Form>>,
    habits: &mut Habits,
) -> Result<Words, Stop> {
    let each = whole.iter().map(|(slot, seen)| {
        let more = affixes.get(page.field(slot)).into_iter().flatten().cloned();
        Vec::from_iter(forms(run, page.string(slot), seen).into_iter().chain(more))
    });
    let (forms, mut words) = (Vec::from_iter(each), Words::default());
    let rounds = forms.iter().map(Vec::len).max().unwrap_or(0);
    if rounds == 0 {
        return Ok(words);
    }
    let of_whole = written(run, page, whole, habits)?;
    let text = page_text(&page.clean);
    let page_words: HashSet<&str> = word_ranges(&text).map(|at| &text[at]).collect();
    // For each string, whether every marker showed in the value as it was given.
    let mut is_never_parsed = Vec::from_iter(forms.iter().map(|it| !it.is_empty()));
    let mut kept = HashSet::new();

    for round in 0..rounds {
        let indexes = Vec::from_iter((0..whole.len()).filter(|it| round < forms[*it].len()));
        let slot = |it: &usize| Slot::new(whole[*it].0.string, forms[*it][round].clone());
        let tried = try_all(run, page, indexes.iter().map(slot).collect(), habits)?;
        let written = written(run, page, &tried, habits)?;
        for ((index, (slot, seen)), written) in indexes.into_iter().zip(tried).zip(written) {
            let string = page.string(&slot);
            let word = slot.form.content(&string.resting).unwrap_or_default();
            let Seen::Shown(showing) = seen else {
                is_never_parsed[index] = false;
                let is_needed = !matches!(seen, Seen::Hidden | Seen::Steers { is_cut: true });
                if is_needed && is_text(word) && page_words.contains(word) {
                    let unreached = words.unreached.entry(string.field.clone());
                    unreached.or_insert(Unreached::Word(word.to_owned()));
                }
                continue;
            };
            // A link is rightly written otherwise when its host is not a host.
            let is_written_otherwise = !matches!(string.form, Form::Address(_))
                && written.is_some()
                && written != of_whole[index];
            if showing.is_taken_out || is_written_otherwise || whole[index].1.showing().is_none() {
                is_never_parsed[index] = false;
                let is_address = showing.is_destination(page);
                if kept.insert((index, showing.places, written)) {
                    words.slots.push((index, Slot { is_address, ..slot }));
                }
            }
        }
    }

    let texts = [&text, page.clean.source()].map(skeleton);
    for ((slot, _), _) in whole.iter().zip(is_never_parsed).filter(|it| it.1) {
        let InputString {
            field,
            resting,
            is_sampled,
            ..
        } = page.string(slot);
        let mut own_words = word_ranges(resting).map(|at| &resting[at]);
        let whole = skeleton(resting);
        let start = &whole[..whole.len().div_ceil(2)];
        if *is_sampled
            && own_words.any(|word| is_text(word) && page_words.contains(word))
            && !texts.iter().any(|text| text.contains(start))
        {
            words
                .unreached
                .entry(field.clone())
                .or_insert(Unreached::Form);
        }
    }
    Ok(words)
}

/// A hash of how a few marks are written in each of `tried` that shows.
fn written(
    run: &Run<'_>,
    page: &Page,
    tried: &[Tried],
    habits: &mut Habits,
) -> Result<Vec<Option<u64>>, Stop> {
    let shown: Vec<&Showing> = tried
        .iter()
        .filter_map(|(_, seen)| seen.showing())
        .collect();
    let mut prints = prints(run, page, &shown, &MILD, habits)?.into_iter();
    let each = tried
        .iter()
        .map(|(_, seen)| seen.showing().and_then(|_| prints.next()?));
    Ok(each.map(|print| Some(print?.between)).collect())
}

/// The value of `string` with a hole in place of one word, for each word that lies between other
/// punctuation than the words before it.
pub(super) fn forms(run: &Run<'_>, string: &InputString, whole: &Seen) -> Vec<Form> {
    let value = &string.resting;
    // A body may rightly take the rest of its text into its own blocks.
    let is_body = run.declared.markup(&string.field) == Markup::Markdown;
    let shows_whole = !string.is_sampled || whole.showing().is_some();
    if run.declared.charset(&string.field).is_some() || (is_body && shows_whole) {
        return Vec::new();
    }
    if !string.is_sampled {
        let usual = USUAL_FORMS.into_iter().filter_map(Form::wrapped);
        return usual.filter(|_| string.form == Form::Text).collect();
    }
    if is_numeric(value) {
        // A parser may read only the start of a date.
        let is_hidden = whole.showing().is_none();
        return Vec::from_iter(is_hidden.then(|| Form::around(value, "")));
    }
    let words: Vec<Range<usize>> = word_ranges(value).collect();
    let skipped = usize::from(matches!(string.form, Form::Address(_)));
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
    let around = |word: &Range<usize>| Form::around(&value[..word.start], &value[word.end..]);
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
