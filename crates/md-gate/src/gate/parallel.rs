//! Examines the formatters side by side, under the watchdog.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use super::options::Options;
use super::task::Task;
use crate::child::Isolation;
use crate::error::Error;
use crate::progress::{Progress, ToolProgress};
use crate::report::Report;
use crate::run::{Examined, Settings, examine, map_until, serve, supervise};
use crate::sync::lock;

/// One result for each task, `None` where the run ended first. A hang goes to `report`.
pub(super) fn examine_all(
    tasks: &[Task],
    settings: &Settings,
    options: &Options,
    report: &mut Report,
) -> Vec<Option<Examined>> {
    if let Isolation::IsRenderer = settings.isolation {
        serve(tasks.iter().map(|task| task.formatter.clone()).collect());
    }
    // Shared, so that what is finished is not lost when a formatter hangs.
    let results: Arc<Mutex<Vec<Option<Examined>>>> =
        Arc::new(Mutex::new(tasks.iter().map(|_| None).collect()));
    let told = RefCell::new(BTreeSet::new());
    let tell = |renders, elapsed| {
        let results = lock(&results);
        let (mut tools_under_way, mut tools_finished) = (Vec::new(), Vec::new());
        for (index, Task { formatter, .. }) in tasks.iter().enumerate() {
            let calls = formatter.tool.as_ref().map_or(0, |tool| tool.log().calls);
            let tool = (calls > 0).then(|| ToolProgress {
                name: formatter.name.clone(),
                calls,
            });
            match results[index] {
                None => tools_under_way.extend(tool),
                Some(_) => tools_finished.extend(tool.filter(|_| told.borrow_mut().insert(index))),
            }
        }
        options.tell(Progress {
            finished: results.iter().flatten().count(),
            formatters: tasks.len(),
            renders,
            elapsed,
            tools_under_way,
            tools_finished,
        });
    };
    let (shared, own_settings, goes_on) = (
        Arc::clone(&results),
        settings.clone(),
        options.continue_on_error,
    );
    let numbered: Vec<(usize, Task)> = tasks.iter().cloned().enumerate().collect();
    let outcome = supervise(options.threads, settings, tell, move |watch| {
        let examine_one = |(index, task): &(usize, Task)| {
            let examined = examine(&task.formatter, &task.inputs, &own_settings, watch);
            // An error that comes with a finding is this formatter's alone.
            let stops_the_run =
                examined.error.is_some() && examined.findings.is_empty() && !goes_on;
            lock(&shared)[*index] = Some(examined);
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
            report.errors.push(Error::at(&finding.location, message));
            report.findings.push(finding);
        }
        Err(error) => report.errors.push(error),
    }
    let mut results = lock(&results);
    (results.iter_mut().enumerate())
        .map(|(index, result)| result.take().filter(|_| index < reached))
        .collect()
}
