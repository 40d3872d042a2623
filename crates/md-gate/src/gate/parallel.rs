//! Examines the formatters side by side, under the watchdog.

use std::sync::{Arc, Mutex, PoisonError};

use super::options::Options;
use super::task::Task;
use crate::error::Error;
use crate::report::Report;
use crate::run::{Examined, Settings, examine, map_until, supervise};

/// One result for each task, `None` where the run ended first. A hang goes to `report`.
pub(super) fn examine_all(
    tasks: &[Task],
    settings: &Settings,
    options: &Options,
    report: &mut Report,
) -> Vec<Option<Examined>> {
    // Shared, so that what is finished is not lost when a formatter hangs.
    let results: Arc<Mutex<Vec<Option<Examined>>>> =
        Arc::new(Mutex::new(tasks.iter().map(|_| None).collect()));
    let (shared, settings, options) = (Arc::clone(&results), settings.clone(), options.clone());
    let numbered: Vec<(usize, Task)> = tasks.iter().cloned().enumerate().collect();
    let outcome = supervise(options.threads, settings.limits.render_time, move |watch| {
        let examine_one = |(index, task): &(usize, Task)| {
            let examined = examine(&task.formatter, &task.inputs, &settings, watch);
            let stops_the_run = examined.error.is_some() && !options.continue_on_error;
            shared.lock().unwrap_or_else(PoisonError::into_inner)[*index] = Some(examined);
            if let Some(tell) = &options.on_progress {
                tell(numbered.len());
            }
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
    let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
    (results.iter_mut().enumerate())
        .map(|(index, result)| result.take().filter(|_| index < reached))
        .collect()
}
