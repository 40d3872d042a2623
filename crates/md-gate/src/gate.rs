//! One run of the gate, from a config and some formatters to a report.

mod options;
mod selection;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use md_gate_judge::{Level, Rule};
pub(crate) use options::{DEFAULT_CASES, Options};
pub(crate) use selection::Selection;
#[cfg(feature = "cli")]
pub(crate) use selection::Shard;

use crate::config::Config;
use crate::error::Error;
use crate::formatter::Formatter;
use crate::report::{
    Check, Component, Finding, FormatterReport, FormatterStatus, Location, Report, checks,
};
use crate::run::{Examined, Replayed, Settings, Stored, examine, map_until, supervise};
use crate::store::{Baseline, Corpus, Entry};

/// A selected formatter, and where each of its stored inputs came from.
#[derive(Clone)]
struct Task {
    formatter: Formatter,
    inputs: Vec<Stored>,
    sources: Vec<Source>,
}

#[derive(Clone, Copy)]
enum Source {
    Corpus(usize),
    Baseline(usize),
    Extra,
}

struct Run<'a> {
    config: &'a Config,
    options: &'a Options,
    settings: Settings,
    report: Report,
    corpus: Corpus,
    baseline: Baseline,
    /// Every name that is registered or configured, selected or not.
    known: BTreeSet<String>,
    /// The formatters whose examination reached its end.
    finished: BTreeSet<String>,
}

/// `errors` are those met while the formatters were gathered.
pub(crate) fn run(
    config: &Config,
    formatters: Vec<Formatter>,
    options: &Options,
    errors: Vec<Error>,
) -> Report {
    let settings = options.settings(config);
    let mut report = Report::new(options.job, settings.profile);
    report.seed = Some(options.seed);
    report
        .readers
        .extend(options.readers.iter().map(|reader| Component {
            name: reader.name.clone(),
            version: None,
        }));
    let (corpus, unreadable) = Corpus::load(&config.corpus);
    report.errors = [errors, unreadable].concat();
    let baseline = options
        .load_baseline(config)
        .map_err(|error| report.errors.push(error));
    let can_update = baseline.is_ok();
    let commands = config.commands.iter().map(|command| &command.name);
    let mut run = Run {
        config,
        options,
        settings,
        report,
        corpus,
        baseline: baseline.unwrap_or_else(|()| Baseline::empty(&config.baseline)),
        known: formatters
            .iter()
            .map(|formatter| &formatter.name)
            .chain(commands)
            .cloned()
            .collect(),
        finished: BTreeSet::new(),
    };
    let tasks = run.select(formatters);
    if run.report.errors.is_empty() || options.continue_on_error {
        run.examine(&tasks);
        run.report_orphans();
        run.store(can_update);
    }
    run.conclude(&tasks)
}

impl Run<'_> {
    fn select(&mut self, formatters: Vec<Formatter>) -> Vec<Task> {
        let level = self.settings.level(Rule::DuplicateName);
        let selected =
            self.options
                .selection
                .select(formatters, self.config, level, &mut self.report);
        let tasks = selected.into_iter().map(|formatter| {
            let corpus = self
                .corpus
                .entries
                .iter()
                .enumerate()
                .filter(|(_, entry)| entry.formatter == formatter.name);
            let corpus = corpus.map(|(index, entry)| (entry.stored.clone(), Source::Corpus(index)));
            let baseline = self.baseline.entries.iter().enumerate();
            let baseline = (baseline.filter(|(_, entry)| {
                entry.formatter == formatter.name && !self.settings.is_replay
            }))
            .filter_map(|(index, entry)| Some((entry.stored()?, Source::Baseline(index))));
            let extra = self
                .options
                .extra_inputs
                .iter()
                .map(|input| (input.clone(), Source::Extra));
            let (inputs, sources) = corpus.chain(baseline).chain(extra).unzip();
            Task {
                formatter,
                inputs,
                sources,
            }
        });
        tasks
            .filter(|task| !(self.settings.is_replay && task.inputs.is_empty()))
            .collect()
    }

    fn examine(&mut self, tasks: &[Task]) {
        // Shared, so that what is finished is not lost when a formatter hangs.
        let results: Arc<Mutex<Vec<Option<Examined>>>> =
            Arc::new(Mutex::new(tasks.iter().map(|_| None).collect()));
        let (shared, settings, options) = (
            Arc::clone(&results),
            self.settings.clone(),
            self.options.clone(),
        );
        let numbered: Vec<(usize, Task)> = tasks.iter().cloned().enumerate().collect();
        let outcome = supervise(options.threads, settings.limits.render_time, move |watch| {
            let examine_one = |(index, task): &(usize, Task)| {
                let examined = examine(&task.formatter, &task.inputs, &settings, watch);
                let stops_the_run = examined.error.is_some() && !options.continue_on_error;
                shared.lock().unwrap_or_else(PoisonError::into_inner)[*index] = Some(examined);
                options
                    .on_progress
                    .iter()
                    .for_each(|tell| tell(numbered.len()));
                stops_the_run
            };
            map_until(&numbered, examine_one, |stops_the_run| *stops_the_run).len()
        });
        let mut reached = tasks.len();
        match outcome {
            Ok(Ok(count)) => reached = count,
            Ok(Err(hang)) => {
                let finding = hang.finding();
                let message = format_args!(
                    "formatter `{}` hung and cannot be stopped, so the run ends here",
                    finding.formatter
                );
                self.report
                    .errors
                    .push(Error::at(&finding.location, message));
                self.report.findings.push(finding);
            }
            Err(error) => self.report.errors.push(error),
        }
        let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
        for (index, (task, result)) in tasks.iter().zip(results.iter_mut()).enumerate() {
            match result.take().filter(|_| index < reached) {
                Some(examined) => self.take_in(task, examined),
                None => self.report.formatters.push(FormatterReport::without_fields(
                    &task.formatter,
                    FormatterStatus::Error,
                )),
            }
        }
    }

    fn take_in(&mut self, task: &Task, examined: Examined) {
        let name = &task.formatter.name;
        self.report.formatters.push(examined.report);
        self.report.findings.extend(examined.findings);
        self.report.errors.extend(examined.error);
        let Some(replayed) = examined.replayed else {
            return;
        };
        self.finished.insert(name.clone());
        for (source, replayed) in task.sources.iter().zip(replayed) {
            match (*source, replayed) {
                (Source::Baseline(index), replayed) => {
                    self.baseline.entries[index].still_fails = replayed == Replayed::Fails
                }
                (Source::Corpus(index), Replayed::NoField(field)) => {
                    let observed = format!(
                        "the corpus entry cannot be replayed: there is no string at `{field}`"
                    );
                    self.report_stale(
                        name,
                        Some(field),
                        observed,
                        self.corpus.entries[index].location.clone(),
                    );
                }
                (Source::Corpus(_) | Source::Extra, _) => {}
            }
        }
    }

    /// Corpus entries and declarations whose formatter is gone.
    fn report_orphans(&mut self) {
        let corpus = self
            .corpus
            .entries
            .iter()
            .map(|entry| (&entry.formatter, "corpus entry", &entry.location));
        let declared = self
            .config
            .declarations
            .iter()
            .map(|(name, (location, _))| (name, "declaration", location));
        let orphans = corpus
            .chain(declared)
            .filter(|(name, ..)| self.is_gone(name));
        let orphans: Vec<_> = orphans
            .map(|(name, what, location)| (name.clone(), what, location.clone()))
            .collect();
        for (name, what, location) in orphans {
            self.report_stale(
                &name,
                None,
                format!("the {what} names a formatter that is not registered"),
                location,
            );
        }
    }

    fn is_gone(&self, formatter: &str) -> bool {
        !self.known.contains(formatter) && self.options.selection.speaks_for(formatter)
    }

    fn report_stale(
        &mut self,
        formatter: &str,
        field: Option<String>,
        observed: String,
        location: Location,
    ) {
        let level = self.settings.level(Rule::StaleDeclaration);
        if level != Level::Off {
            self.report.findings.push(Finding::new(
                formatter,
                field,
                Rule::StaleDeclaration,
                level,
                observed,
                location,
            ));
        }
    }

    fn store(&mut self, can_update: bool) {
        if self.options.record {
            let failure = self
                .report
                .findings
                .iter()
                .find_map(|finding| self.corpus.record(finding).err());
            self.report.errors.extend(failure);
        }
        let covered: BTreeSet<String> = self
            .baseline
            .entries
            .iter()
            .filter(|entry| self.covers(entry))
            .map(Entry::id)
            .collect();
        let is_covered = |entry: &Entry| covered.contains(&entry.id());
        if self.options.update_baseline && can_update {
            let updated = self.baseline.update(&self.report, is_covered);
            self.report.errors.extend(updated.err());
        }
        self.baseline.apply(
            &mut self.report,
            self.settings.level(Rule::StaleDeclaration),
            is_covered,
        );
    }

    /// Whether this run would have met the fault that `entry` accepts.
    fn covers(&self, entry: &Entry) -> bool {
        let is_looked_for = match (entry.built_in_rule(), &entry.field) {
            (Some(Rule::Unresolved), Some(field)) => {
                self.settings.must_resolve(&entry.formatter, field)
            }
            (Some(rule), _) => !rule.is_from_audit() && self.settings.level(rule) != Level::Off,
            (None, _) => true,
        };
        is_looked_for
            && !self.settings.is_replay
            && self.settings.selects(entry.context)
            && (self.finished.contains(&entry.formatter) || self.is_gone(&entry.formatter))
    }

    fn conclude(mut self, tasks: &[Task]) -> Report {
        if !self.options.continue_on_error {
            self.report.errors.truncate(1);
        }
        let own_rules = tasks
            .iter()
            .flat_map(|task| &task.formatter.rules)
            .map(|rule| rule.name.as_str());
        let own_rules = Vec::from_iter(own_rules.collect::<BTreeSet<_>>());
        let has_corpus = tasks
            .iter()
            .flat_map(|task| &task.sources)
            .any(|source| matches!(source, Source::Corpus(_)));
        let not_run = (self
            .finished
            .is_empty()
            .then_some("no formatter was examined"))
        .or(self
            .settings
            .is_replay
            .then_some("not part of this command"));
        let sources = [
            Check::source(
                "corpus",
                (!has_corpus)
                    .then_some("it has no entry for these formatters")
                    .or(not_run.filter(|_| self.finished.is_empty())),
            ),
            Check::source("catalogue", not_run),
            Check::source(
                "grammar",
                not_run.or((self.options.cases == 0).then_some("`--cases` is 0")),
            ),
            self.options.baseline_check(&self.baseline),
        ];
        let rules = checks(&self.report, |rule| self.settings.level(rule), &own_rules);
        self.report.checks = sources.into_iter().chain(rules).collect();
        self.report.conclude();
        self.report
    }
}
