//! Whether a formatter works at all, before the probes and after them. If it does not, the probes
//! prove nothing, so that is an error of the run, which no level or baseline can excuse.

use std::ops::Range;
use std::sync::Arc;

use md_gate_judge::{Level, Rule};

use crate::page::Page;
use crate::report::{Finding, quoted};
use crate::run::{Answer, Run, Stop};

/// How often a change must repeat itself. A formatter may pick its words at random.
const CONFIRMATIONS: usize = 8;

pub(crate) fn render_samples(run: &Run<'_>, indexes: Range<usize>) -> Result<(), Stop> {
    for index in indexes.take_while(|it| *it < run.formatter.host.samples()) {
        let why = match run.render_sample(index)? {
            Answer::Crashed(why) => why,
            Answer::Rejected(why) | Answer::Refused(why) => format!("it rejected it: {why}"),
            Answer::Markdown(_) | Answer::Unfillable(_) => continue,
        };
        let cause = format!("fails on its sample {}: {why}", index + 1);
        return Err(broken(run, &cause, None));
    }
    Ok(())
}

/// For a formatter that gave no clean render, as every plain input ended in a `crash`.
pub(crate) fn renders_nothing(run: &Run<'_>, crash: Finding) -> Stop {
    let cause = format!("fails on a plain input: {}", crash.observed);
    broken(run, &cause, Some(crash))
}

fn broken(run: &Run<'_>, cause: &str, crash: Option<Finding>) -> Stop {
    let finding = crash.unwrap_or_else(|| run.finding(None, Rule::Panic, format!("it {cause}")));
    let finding = Finding {
        fix: "Make it return Markdown for that input, or check a small function that calls it and returns the string. If it is only slow, raise `limits.start_ms` or `limits.render_ms`.".to_owned(),
        level: Level::Error,
        severity: Rule::Panic.severity(Level::Error),
        ..finding
    };
    Stop::Broken(run.named_error(cause), Box::new(finding))
}

/// A clean render from before the probes.
pub(crate) struct FirstRender {
    page: Arc<Page>,
    /// Whether a second render had the same words.
    is_steady: bool,
}

impl FirstRender {
    pub(crate) fn new(run: &Run<'_>, page: &Arc<Page>) -> Result<Self, Stop> {
        let second = run.render(&page.requests, Vec::new())?.markdown();
        Ok(Self {
            page: Arc::clone(page),
            is_steady: second.is_some_and(|second| words(&second) == words(page.clean.raw())),
        })
    }

    /// Fails if any of the formatter's processes now gives something else for the same input.
    pub(crate) fn compare(&self, run: &Run<'_>) -> Result<(), Stop> {
        let count = run.formatter.host.processes().unwrap_or(1).max(1);
        // The processes take turns, so each has one list.
        let mut answers: Vec<Vec<Answer>> = (0..count).map(|_| Vec::new()).collect();
        for _ in 0..CONFIRMATIONS {
            for of_process in &mut answers {
                of_process.push(run.render(&self.page.requests, Vec::new())?);
            }
            if !answers.iter().any(|answers| self.has_changed(answers)) {
                return Ok(());
            }
        }
        let changed = answers.into_iter().find(|each| self.has_changed(each));
        let now = match changed.and_then(|mut answers| answers.pop()) {
            Some(Answer::Markdown(markdown)) => quoted(&self.page.unmark(&markdown, "")),
            Some(
                Answer::Crashed(why)
                | Answer::Rejected(why)
                | Answer::Refused(why)
                | Answer::Unfillable(why),
            ) => {
                format!("no Markdown ({why})")
            }
            None => return Ok(()),
        };
        let first = quoted(&self.page.unmark(self.page.clean.raw(), ""));
        Err(run.error(format_args!(
            "its output changed during the run: the same input gave {first} at first, \
             and {now} at the end; make it depend on its input alone"
        )))
    }

    fn has_changed(&self, answers: &[Answer]) -> bool {
        let renders = || {
            answers.iter().filter_map(|answer| match answer {
                Answer::Markdown(markdown) => Some(markdown.as_str()),
                _ => None,
            })
        };
        let mut all: Vec<_> = renders().map(words).collect();
        all.dedup();
        !renders().any(|render| self.keeps_values(render))
            || (self.is_steady && all.len() == 1 && all[0] != words(self.page.clean.raw()))
    }

    fn keeps_values(&self, render: &str) -> bool {
        let mut values = self
            .page
            .requests
            .strings
            .iter()
            .map(|string| &string.resting);
        render == self.page.clean.raw()
            || values.all(|value| render.contains(value) || !self.page.clean.raw().contains(value))
    }
}

/// Without what may differ between sound renders: order, punctuation, and times, counts and ids.
fn words(markdown: &str) -> Vec<&str> {
    let fixed = (markdown.split_whitespace()).filter(|word| !word.contains(char::is_numeric));
    let words = fixed.flat_map(|word| word.split(|c: char| !c.is_alphabetic()));
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words
}
