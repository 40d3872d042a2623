//! The first call with a shape, and its page.
//!
//! A sample's value may itself break the page. That is its field's fault, which the probes show.
//! So it rests without those marks, and neither the formatter nor another field is blamed.

use std::collections::HashMap;
use std::sync::Arc;

use md_gate_judge::{Level, lint};
use memchr::memmem;

use crate::input::{Basis, InputString, Markers, Requests, Shape};
use crate::page::Page;
use crate::run::{Answer, Run, Stop};

/// Fewer are tried next, as the formatter may parse a value by some of them. The last are for a
/// site that refuses a stray mark.
const MARKS: [&str; 4] = ["|\n\r`~<>{}[]*_#$\\", "|\n\r", "|", "|`~<>{}[]*_#\\()+-=.!"];

/// The first call with `shape`, as [`Run::discover`] makes it, with harmless values at rest.
pub(crate) fn discover(
    run: &Run<'_>,
    shape: &Shape,
    choices: Option<&[u8]>,
) -> Result<(Arc<Requests>, Answer), Stop> {
    let (requests, answer) = run.discover(shape, choices)?;
    harmless(run, requests, answer)
}

/// The first call with a shape that is made of others, and its page if it gave Markdown.
pub(crate) fn guessed(
    run: &Run<'_>,
    shape: &Shape,
) -> Result<(Arc<Requests>, Option<Arc<Page>>), Stop> {
    let (requests, answer) = discover(run, shape, None)?;
    let page = match answer.markdown() {
        Some(markdown) => page(run, &requests, markdown, Basis::Guess)?,
        None => None,
    };
    Ok((requests, page))
}

fn harmless(
    run: &Run<'_>,
    mut requests: Arc<Requests>,
    answer: Answer,
) -> Result<(Arc<Requests>, Answer), Stop> {
    let Answer::Markdown(written) = &answer else {
        return Ok((requests, answer));
    };
    let faults = |markdown: &str| {
        let mut all = (run.read(markdown.to_owned()).ok()).map(|page| lint(&page))?;
        all.retain(|fault| run.settings.level(fault.rule) != Level::Off);
        Some(all.len())
    };
    // Most pages are sound, and reading one is far cheaper than a search of it for each mark.
    let has_marks = |it: &InputString| {
        it.is_sampled && (MARKS.iter()).any(|marks| it.resting.contains(|c| marks.contains(c)))
    };
    let has_marks = requests.strings.iter().any(has_marks);
    let mut fewest = has_marks.then(|| faults(written)).flatten().unwrap_or(0);
    let (mut best, mut tried, mut known) = (None, Vec::new(), HashMap::new());
    let mut is_on_page = |text: String| {
        *known.entry(text).or_insert_with_key(|text| {
            let cases = [text.clone(), text.to_uppercase(), text.to_lowercase()];
            (cases.iter()).any(|it| memmem::find(written.as_bytes(), it.as_bytes()).is_some())
        })
    };
    for marks in MARKS {
        if fewest == 0 {
            break;
        }
        let sampled = requests
            .strings
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_sampled);
        let changed = |(index, string): (usize, &InputString)| {
            Some((index, without(marks, &string.resting, &mut is_on_page)?))
        };
        let values = Vec::from_iter(sampled.filter_map(changed));
        if values == tried {
            continue;
        }
        tried.clone_from(&values);
        let render = run.render(&requests, values.clone())?;
        if let Some(markdown) = render.markdown()
            && let Some(count) = faults(&markdown)
            && count < fewest
        {
            (fewest, best) = (count, Some((values, markdown)));
        }
    }
    let Some((values, markdown)) = best else {
        return Ok((requests, answer));
    };
    for (index, value) in values {
        Arc::make_mut(&mut requests).strings[index].resting = value;
    }
    Ok((requests, Answer::Markdown(markdown)))
}

/// `value` with a letter for each of `marks` that the page has as it was given, if there is one.
fn without(marks: &str, value: &str, mut is_on_page: impl FnMut(String) -> bool) -> Option<String> {
    let characters = Vec::from_iter(value.chars());
    let mut is_raw = |at: usize| {
        let around = &characters[at.saturating_sub(2)..characters.len().min(at + 3)];
        is_on_page(String::from_iter(around))
    };
    let each = characters.iter().enumerate();
    let plain = each.map(|(at, c)| {
        if marks.contains(*c) && is_raw(at) {
            'x'
        } else {
            *c
        }
    });
    Some(String::from_iter(plain)).filter(|plain| plain != value)
}

/// A limit that only the gate's own large input passes is not the formatter's fault.
pub(crate) fn page(
    run: &Run<'_>,
    requests: &Arc<Requests>,
    markdown: String,
    basis: Basis,
) -> Result<Option<Arc<Page>>, Stop> {
    // Two strings would share a marker.
    if basis >= Basis::Large && requests.strings.len() > Markers::DISTINCT {
        return Ok(None);
    }
    match run.read(markdown) {
        Ok(clean) => Ok(Some(Page::new(Arc::clone(requests), clean, basis))),
        Err(Stop::Error(_)) if basis >= Basis::Large => Ok(None),
        Err(stop) => Err(stop),
    }
}
