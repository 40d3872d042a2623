//! The first call with a shape, and its page.
//!
//! A sample's value may itself break the page. That is its field's fault, which the probes show.
//! So it rests without those marks, and neither the formatter nor another field is blamed.

use std::sync::Arc;

use md_gate_judge::{Level, lint};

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
    let (mut fewest, mut best, mut tried) = (None, None, Vec::new());
    for marks in MARKS {
        let sampled = requests
            .strings
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_sampled);
        let changed = |(index, string): (usize, &InputString)| {
            Some((index, without(marks, &string.resting, written)?))
        };
        let values = Vec::from_iter(sampled.filter_map(changed));
        if values == tried || fewest.get_or_insert_with(|| faults(written).unwrap_or(0)) == &0 {
            continue;
        }
        tried.clone_from(&values);
        let render = run.render(&requests, values.clone())?;
        if let Some(markdown) = render.markdown()
            && let count @ Some(_) = faults(&markdown)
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

/// `value` with a letter for each of `marks` that `page` has as it was given, if there is one.
fn without(marks: &str, value: &str, page: &str) -> Option<String> {
    let characters = Vec::from_iter(value.chars());
    let is_raw = |at: usize| {
        let around = &characters[at.saturating_sub(2)..characters.len().min(at + 3)];
        let around = String::from_iter(around);
        [around.to_uppercase(), around.to_lowercase(), around]
            .iter()
            .any(|it| page.contains(it))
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
