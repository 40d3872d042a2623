//! One run of the gate, from a config and some formatters to a report.

mod options;
mod parallel;
mod selection;
mod stores;
mod task;
mod unjudged;
mod unmatched;
#[cfg(feature = "coverage")]
mod unreached;
mod unused;

use std::collections::BTreeSet;
use std::sync::Arc;

use md_gate_engine::{Claim, Error, Formatter, Writes};
use md_gate_io::config::Config;
use md_gate_judge::Rule;
pub(crate) use options::{DEFAULT_CASES, Options};
pub(crate) use selection::Selection;
#[cfg(feature = "cli")]
pub(crate) use selection::Shard;
use stores::Stores;
use task::Task;

use crate::report::{Check, Component, Finding, FormatterReport, FormatterStatus, Report, checks};

/// `errors` are those met while the formatters were gathered.
pub(crate) fn run(
    config: &Config,
    formatters: Vec<Formatter>,
    options: &Options,
    errors: Vec<Error>,
) -> Report {
    let mut settings = options.settings(config);
    (settings.fail_unresolved).extend_from_slice(&config.fail_unresolved);
    let mut report = Report::new(options.job, settings.profile);
    report.seed = Some(options.seed);
    report.errors = errors;
    report.secrets.extend(&config.secrets());
    let mut shared = Vec::from_iter(formatters.iter().map(|it| &it.secrets));
    // The tools of a server have the same.
    shared.dedup_by(|a, b| Arc::ptr_eq(a, b));
    shared.into_iter().for_each(|it| report.secrets.extend(it));
    report.readers.retain(|_| !settings.is_replaced());
    report
        .readers
        .extend(options.readers.iter().map(|reader| Component {
            name: reader.name.clone(),
            version: None,
        }));
    let mut stores = Stores::load(config, options, &settings, &formatters, &mut report.errors);
    let level = settings.level(Rule::DuplicateName);
    let mut selected = (options.selection).select(formatters.clone(), config, level, &mut report);
    // A formatter's own profile would bring its readers back.
    for formatter in selected.iter_mut().filter(|_| settings.is_replaced()) {
        (formatter.declarations).retain(|it| !matches!(it.claim, Claim::Profile(_)));
    }
    let tasks = selected
        .into_iter()
        .map(|formatter| Task::new(formatter, &stores.corpus));
    // Why the catalogue and the grammar are not tried.
    let (tasks, unprobed): (Vec<Task>, _) = if settings.is_replay {
        let tasks = tasks.filter(Task::has_corpus_entry);
        (tasks.collect(), Some("not part of this command"))
    } else {
        let tasks = tasks.map(|task| task.with_inputs(&stores.baseline, &options.extra_inputs));
        (tasks.collect(), None)
    };

    (tasks.iter().filter_map(|task| task.formatter.own_profile()))
        .for_each(|it| report.add_readers(it));

    if report.errors.is_empty() || options.continue_on_error {
        let is_news = |finding: &Finding| {
            let mut accepted = stores.baseline.entries.iter();
            !accepted.any(|it| it.formatter == finding.formatter && it.field == finding.field)
        };
        #[cfg(feature = "coverage")]
        let (tasks, measurement) = unreached::start(&tasks, &formatters, options);
        let results = parallel::examine_all(&tasks, &settings, options, is_news, &mut report);
        let mut writes = Vec::new();
        for (task, result) in tasks.iter().zip(results) {
            let Some(examined) = result else {
                let unfinished =
                    FormatterReport::without_fields(&task.formatter, FormatterStatus::Error);
                report.formatters.push(unfinished);
                continue;
            };
            let Formatter { name, notes, .. } = &task.formatter;
            (report.notes).extend(notes.iter().map(|it| format!("formatter `{name}`: {it}")));
            report.formatters.push(examined.report);
            report.findings.extend(examined.findings);
            writes.push(examined.writes);
            report.errors.extend(examined.error);
            if let Some(replayed) = examined.replayed {
                stores.note_finished(task, replayed, &mut report);
            }
        }
        Writes::findings(&writes).for_each(|it| report.add_unreached(it));
        (report.notes).extend(tasks.iter().flat_map(|it| it.formatter.host.take_notes()));
        unused::add_findings(&tasks, &settings, &mut report);
        #[cfg(feature = "coverage")]
        if let Some(Err(why)) =
            measurement.map(|it| it?.finish(&stores, options, &settings, &mut report))
        {
            report.note_unmeasured(&why);
        }
        report.findings.extend(stores.orphans());
        if report.errors.is_empty() && !settings.is_replay {
            let error = unjudged::unjudged(options, config, &formatters, &stores.baseline, &report);
            report.errors.extend(error);
        }
        if report.errors.is_empty() {
            (report.errors).extend(unmatched::unmatched(options, config, &report));
        }
        stores.settle(&mut report, unprobed.is_none());
    }

    if !options.continue_on_error {
        report.errors.truncate(1);
    }
    let own_rules = tasks.iter().flat_map(|task| &task.formatter.rules);
    let own_rules: BTreeSet<&str> = own_rules.map(|rule| rule.name.as_str()).collect();
    let rules = checks(
        &report,
        |rule| {
            let levels = tasks
                .iter()
                .map(|task| stores.levels_of(&task.formatter.name).of(rule));
            levels.min().unwrap_or(settings.level(rule))
        },
        &Vec::from_iter(own_rules),
    );
    let sources = source_checks(&tasks, &stores, options, unprobed);
    report.checks = sources.into_iter().chain(rules).collect();
    report.conclude();
    report
}

/// Which sources of inputs were tried.
fn source_checks(
    tasks: &[Task],
    stores: &Stores<'_>,
    options: &Options,
    unprobed: Option<&'static str>,
) -> [Check; 4] {
    let unexamined = stores
        .finished
        .is_empty()
        .then_some("no formatter was checked");
    let no_entry = (!tasks.iter().any(Task::has_corpus_entry))
        .then_some("it has no entry for these formatters");
    let no_cases = (options.cases == 0).then_some("`--cases` is 0");
    [
        Check::source("corpus", no_entry.or(unexamined)),
        Check::source("catalogue", unexamined.or(unprobed)),
        Check::source("grammar", unexamined.or(unprobed).or(no_cases)),
        options.baseline_check(&stores.baseline),
    ]
}
