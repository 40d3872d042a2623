//! How far a run has come, and that as lines in a log.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use md_gate_engine::lock;

use crate::report::{Finding, counted, printable, quoted};

const FIRST_NEWS: Duration = Duration::from_secs(1);
const FIRST_LINE_SECONDS: u64 = 3;
const SECONDS_BETWEEN_LINES: u64 = 10;
const SPEED_UP: &str = "\
md-gate: this build is not optimised. It runs several times faster with these lines in the root Cargo.toml:
    [profile.dev.package]
    comrak.opt-level = 2
    md-gate-judge.opt-level = 2
    memchr.opt-level = 2
    pulldown-cmark.opt-level = 2
";

#[derive(Clone, Default)]
pub(crate) struct Progress {
    pub(crate) finished: usize,
    pub(crate) formatters: usize,
    pub(crate) renders: usize,
    pub(crate) classes_done: usize,
    pub(crate) classes_left: usize,
    /// The first error of each field that has failed since it was last told.
    pub(crate) confirmed: Vec<Finding>,
    pub(crate) elapsed: Duration,
    /// The tools that are being called, and those that have finished since it was last told.
    pub(crate) tools_under_way: Vec<ToolProgress>,
    pub(crate) tools_finished: Vec<ToolProgress>,
}

#[derive(Clone)]
pub(crate) struct ToolProgress {
    pub(crate) name: String,
    pub(crate) calls: usize,
}

impl Progress {
    /// Such as "1200 calls, 8 places done, 4 left, now tracker/issue (30 calls)".
    pub(crate) fn work_in_words(&self) -> String {
        let tools = (self.tools_under_way.iter()).map(|tool| {
            format!(
                ", now {} ({})",
                printable(&tool.name),
                counted(tool.calls, "call")
            )
        });
        let (renders, tools) = (counted(self.renders, "call"), String::from_iter(tools));
        let done = counted(self.classes_done, "place");
        format!("{renders}, {done} done, {} left{tools}", self.classes_left)
    }
}

/// Is told the progress many times a second.
pub(crate) type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

/// Writes to stderr itself, as the test harness holds back what `eprint!` writes.
pub(crate) fn log_lines() -> OnProgress {
    let (log, news) = (Log::default(), News::default());
    Arc::new(move |progress| {
        let finished = progress.tools_finished.iter().map(|tool| {
            let (name, calls) = (printable(&tool.name), counted(tool.calls, "call"));
            format!("md-gate: checked {name} with {calls}\n")
        });
        let is_first = log.0.load(Ordering::Relaxed) == 0;
        let line = log.line(&progress);
        let is_slow = is_first && line.is_some() && !md_gate_judge::is_optimised();
        for line in (news.lines(&progress).into_iter().chain(finished))
            .chain(line)
            .chain(is_slow.then(|| SPEED_UP.to_owned()))
        {
            drop(io::stderr().write_all(line.as_bytes()));
        }
    })
}

/// Causes that were confirmed. They are held back at first, as a short run has only its report.
#[derive(Default)]
pub(crate) struct News(Mutex<Vec<String>>);

impl News {
    pub(crate) fn lines(&self, progress: &Progress) -> Vec<String> {
        let mut held = lock(&self.0);
        held.extend(progress.confirmed.iter().map(|it| {
            let (name, field) = (
                printable(&it.formatter),
                it.field.as_deref().unwrap_or_default(),
            );
            let (rule, input) = (
                it.rule.name(),
                quoted(it.input.as_deref().unwrap_or_default()),
            );
            format!(
                "md-gate: found {rule} in `{name}`, at `{}`, with {input}\n",
                printable(field)
            )
        }));
        let is_due = progress.elapsed >= FIRST_NEWS && progress.finished < progress.formatters;
        if is_due {
            std::mem::take(&mut *held)
        } else {
            Vec::new()
        }
    }
}

/// The second at which the last line was written.
#[derive(Default)]
struct Log(AtomicU64);

impl Log {
    fn line(&self, progress: &Progress) -> Option<String> {
        let seconds = progress.elapsed.as_secs();
        let due = match self.0.load(Ordering::Relaxed) {
            0 => FIRST_LINE_SECONDS,
            last => last + SECONDS_BETWEEN_LINES,
        };
        (seconds >= due).then(|| {
            self.0.store(seconds, Ordering::Relaxed);
            format!(
                "md-gate: {} of {} checked, {}, {seconds}s\n",
                progress.finished,
                counted(progress.formatters, "formatter"),
                progress.work_in_words(),
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_run_is_silent_and_a_long_one_has_a_line_every_ten_seconds() {
        let log = Log::default();
        let lines = (0..200).filter_map(|tenths| {
            log.line(&Progress {
                finished: 1,
                formatters: 2,
                renders: tenths,
                classes_done: 8,
                classes_left: 4,
                elapsed: Duration::from_millis(100 * tenths as u64),
                ..Progress::default()
            })
        });
        assert_eq!(
            lines.collect::<String>(),
            "md-gate: 1 of 2 formatters checked, 30 calls, 8 places done, 4 left, 3s\n\
             md-gate: 1 of 2 formatters checked, 130 calls, 8 places done, 4 left, 13s\n"
        );
    }
}
