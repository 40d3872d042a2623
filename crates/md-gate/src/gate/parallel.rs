//! Examines the formatters side by side, under the watchdog.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use md_gate_engine::{Error, Examined, Meter, Settings, examine, lock};
use md_gate_io::is_interrupted;

use super::options::Options;
use super::task::Task;
use crate::isolation::{Isolation, Watch, serve, supervise};
use crate::progress::{Progress, ToolProgress};
use crate::report::{Finding, Report};

/// Shared with the threads, so that what is finished is not lost when a formatter hangs.
struct Work {
    tasks: Vec<(Task, Meter, Mutex<Option<Examined>>)>,
    next: AtomicUsize,
    /// How many tasks count: those up to the first whose error ends the run.
    wanted: AtomicUsize,
    settings: Settings,
    goes_on: bool,
}

/// One result for each task, `None` where the run ended first. A hang goes to `report`.
/// `is_news` says whether a finding is worth telling while the run goes on.
pub(super) fn examine_all(
    tasks: &[Task],
    settings: &Settings,
    options: &Options,
    is_news: impl Fn(&Finding) -> bool,
    report: &mut Report,
) -> Vec<Option<Examined>> {
    if let Isolation::IsRenderer = options.isolation {
        serve(tasks.iter().map(|task| task.formatter.clone()).collect());
    }
    let each = tasks
        .iter()
        .map(|task| (task.clone(), Meter::default(), Mutex::default()));
    let work = Arc::new(Work {
        tasks: each.collect(),
        next: AtomicUsize::new(0),
        wanted: AtomicUsize::new(tasks.len()),
        settings: settings.clone(),
        goes_on: options.continue_on_error,
    });
    let told = RefCell::new(BTreeSet::new());
    let tell = |elapsed| {
        let mut progress = work.progress(&mut told.borrow_mut());
        progress.confirmed.retain(&is_news);
        (progress.confirmed.iter_mut()).for_each(|it| it.mask(&report.secrets));
        options.tell(Progress {
            elapsed,
            ..progress
        });
    };
    // Each thread finishes one formatter before it takes another, so its time is its own.
    let shared = Arc::clone(&work);
    let job = move |watch: &Watch| drop(rayon::broadcast(|_| shared.take_turns(watch)));
    let time_limit = settings.limits.render_time;
    match supervise(options.threads, &options.isolation, time_limit, tell, job) {
        Ok(Ok(())) => {}
        Ok(Err(hang)) => {
            let message = format_args!(
                "formatter `{}` hung and cannot be stopped, so the run ends here",
                hang.formatter
            );
            report.errors.push(Error::at(&hang.location, message));
            report.findings.push(*hang);
        }
        Err(error) => report.errors.push(error),
    }
    if is_interrupted() {
        report.errors.push(Error::new(
            "the run was interrupted, and this is what it had found",
        ));
    }
    let (wanted, each) = (
        work.wanted.swap(0, Ordering::Relaxed),
        work.tasks.iter().enumerate(),
    );
    each.map(|(index, (.., result))| lock(result).take().filter(|_| index < wanted))
        .collect()
}

impl Work {
    fn take_turns(&self, watch: &Watch) {
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            if index >= self.wanted.load(Ordering::Relaxed) || is_interrupted() {
                return;
            }
            let (task, meter, result) = &self.tasks[index];
            let formatter = watch.guard(&task.formatter);
            let examined = examine(&formatter, &task.inputs, &self.settings, meter);
            // An error that comes with a finding is this formatter's alone.
            if examined.error.is_some() && examined.findings.is_empty() && !self.goes_on {
                self.wanted.fetch_min(index + 1, Ordering::Relaxed);
            }
            *lock(result) = Some(examined);
        }
    }

    /// `told` are the tools that were said to have finished.
    fn progress(&self, told: &mut BTreeSet<usize>) -> Progress {
        let mut progress = Progress {
            formatters: self.tasks.len(),
            ..Progress::default()
        };
        for (index, (Task { formatter, .. }, meter, result)) in self.tasks.iter().enumerate() {
            let (calls, [done, left]) = (meter.calls(), meter.classes());
            let is_finished = lock(result).is_some();
            progress.finished += usize::from(is_finished);
            progress.renders += calls;
            progress.classes_done += done;
            progress.classes_left += if is_finished { 0 } else { left };
            progress.confirmed.extend(meter.take_confirmed());
            let tool = (formatter.is_tool && calls > 0).then(|| ToolProgress {
                name: formatter.name.clone(),
                calls,
            });
            match is_finished {
                false => progress.tools_under_way.extend(tool),
                true => (progress.tools_finished).extend(tool.filter(|_| told.insert(index))),
            }
        }
        progress
    }
}
