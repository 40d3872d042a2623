//! What a run knows of a server's tool beyond its renders: whether it may be called, what that
//! has cost, and what kept it from being exercised.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use crate::sync::lock;

/// The most that one tool's calls may take.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    pub(crate) calls: Option<usize>,
    pub(crate) time: Option<Duration>,
}

/// Why a tool is `unresolved`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Blocker {
    pub(crate) observed: String,
    pub(crate) fix: String,
}

#[derive(Default)]
pub(crate) struct Tool {
    /// Why it is not called.
    pub(crate) not_run: Option<String>,
    pub(crate) budget: Budget,
    pub(crate) log: Mutex<Log>,
}

#[derive(Default)]
pub(crate) struct Log {
    pub(crate) calls: usize,
    pub(crate) time: Duration,
    pub(crate) is_cut_off: bool,
    pub(crate) blockers: BTreeSet<Blocker>,
    /// Whether a plain input gave Markdown that was no error.
    pub(crate) has_succeeded: bool,
    /// The first error that a plain input gave.
    pub(crate) refusal: Option<String>,
    /// Why a result was not judged.
    pub(crate) unjudged: Option<&'static str>,
}

impl Tool {
    pub(crate) fn log(&self) -> MutexGuard<'_, Log> {
        lock(&self.log)
    }

    /// Whether the budget is spent. The caller then leaves its work undone, which is noted.
    pub(crate) fn cuts_off(&self) -> bool {
        let (Budget { calls, time }, mut log) = (self.budget, self.log());
        log.is_cut_off |= calls.is_some_and(|most| log.calls >= most)
            || time.is_some_and(|most| log.time >= most);
        log.is_cut_off
    }
}
