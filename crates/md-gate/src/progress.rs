//! How far a run has come, and that as lines in a log.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::report::counted;

const FIRST_LINE_SECONDS: u64 = 3;
const SECONDS_BETWEEN_LINES: u64 = 10;

#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub(crate) finished: usize,
    pub(crate) formatters: usize,
    pub(crate) renders: usize,
    pub(crate) elapsed: Duration,
}

/// Is told the progress many times a second.
pub(crate) type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

/// Writes to stderr itself, as the test harness holds back what `eprint!` writes.
pub(crate) fn log_lines() -> OnProgress {
    let log = Log::default();
    Arc::new(move |progress| {
        if let Some(line) = log.line(progress) {
            drop(io::stderr().write_all(line.as_bytes()));
        }
    })
}

/// The second at which the last line was written.
#[derive(Default)]
struct Log(AtomicU64);

impl Log {
    fn line(&self, progress: Progress) -> Option<String> {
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
                counted(progress.renders, "render"),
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
            log.line(Progress {
                finished: 1,
                formatters: 2,
                renders: tenths,
                elapsed: Duration::from_millis(100 * tenths as u64),
            })
        });
        assert_eq!(
            lines.collect::<String>(),
            "md-gate: 1 of 2 formatters checked, 30 renders, 3s\n\
             md-gate: 1 of 2 formatters checked, 130 renders, 13s\n"
        );
    }
}
