//! Whether a formatter works at all, before the probes and after them. If it does not, the probes
//! prove nothing, so that is an error of the run, which no level or baseline can excuse.

use std::sync::Arc;

use md_gate_judge::{Level, Rule};

use super::runner::{Answer, Runner, Stop};
use crate::fill::Requests;
use crate::report::{Finding, quoted};

/// How often a change must repeat itself. A formatter may pick its words at random.
const CONFIRMATIONS: usize = 8;

pub(super) fn render_samples(runner: &Runner<'_>) -> Result<(), Stop> {
    for index in 0..runner.formatter.samples.len() {
        let why = match runner.render_sample(index)? {
            Answer::Crashed(why) => why,
            Answer::Rejected(why) => format!("it rejected it: {why}"),
            Answer::Markdown(_) | Answer::Unfillable(_) => continue,
        };
        let cause = format!("cannot render its sample {}: {why}", index + 1);
        return Err(broken(runner, &cause, None));
    }
    Ok(())
}

/// For a formatter that gave no clean render, as every plain input ended in a `crash`.
pub(super) fn renders_nothing(runner: &Runner<'_>, crash: Finding) -> Stop {
    let cause = format!("cannot render a plain input: {}", crash.observed);
    broken(runner, &cause, Some(crash))
}

fn broken(runner: &Runner<'_>, cause: &str, crash: Option<Finding>) -> Stop {
    let finding = crash.unwrap_or_else(|| runner.finding(None, Rule::Panic, format!("it {cause}")));
    let finding = Finding {
        fix: "Make it render its sample. If it is only slow, raise `limits.start_ms` or `limits.render_ms`.".to_owned(),
        level: Level::Error,
        severity: Rule::Panic.severity(Level::Error),
        ..finding
    };
    Stop::Broken(runner.named_error(cause), Box::new(finding))
}

/// A clean render from before the probes.
pub(super) struct FirstRender<'a> {
    requests: &'a Arc<Requests>,
    markdown: &'a str,
    /// Whether a second render had the same words.
    is_steady: bool,
}

impl<'a> FirstRender<'a> {
    pub(super) fn new(
        runner: &Runner<'_>,
        requests: &'a Arc<Requests>,
        markdown: &'a str,
    ) -> Result<Self, Stop> {
        let second = runner.render(requests, &Arc::default())?.markdown();
        Ok(Self {
            requests,
            markdown,
            is_steady: second.is_some_and(|second| words(&second) == words(markdown)),
        })
    }

    /// Fails if any of the formatter's processes now gives something else for the same input.
    pub(super) fn compare(&self, runner: &Runner<'_>) -> Result<(), Stop> {
        let processes = runner.formatter.processes.as_ref();
        let count = processes.map_or(1, |processes| processes.count().max(1));
        // The processes take turns, so each has one list.
        let mut answers: Vec<Vec<Answer>> = (0..count).map(|_| Vec::new()).collect();
        for _ in 0..CONFIRMATIONS {
            for of_process in &mut answers {
                of_process.push(runner.render(self.requests, &Arc::default())?);
            }
            if !answers.iter().any(|answers| self.has_changed(answers)) {
                return Ok(());
            }
        }
        let changed = answers.into_iter().find(|each| self.has_changed(each));
        let now = match changed.and_then(|mut answers| answers.pop()) {
            Some(Answer::Markdown(markdown)) => quoted(&self.requests.unmark(&markdown, "")),
            Some(Answer::Crashed(why) | Answer::Rejected(why) | Answer::Unfillable(why)) => {
                format!("no Markdown ({why})")
            }
            None => return Ok(()),
        };
        let first = quoted(&self.requests.unmark(self.markdown, ""));
        Err(runner.error(format_args!(
            "its clean render changed during the run, so the probes prove nothing: \
             the same input gave {first} at first, and {now} at the end"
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
            || (self.is_steady && all.len() == 1 && all[0] != words(self.markdown))
    }

    fn keeps_values(&self, render: &str) -> bool {
        let mut values = self.requests.strings.iter().map(|string| &string.resting);
        render == self.markdown
            || values.all(|value| render.contains(value) || !self.markdown.contains(value))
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
