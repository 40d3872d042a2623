//! Bounds the time that a formatter's hangs can take.
//!
//! Each hang costs `limits.render_ms`, and a field that hangs on every `|` would cost that a
//! hundred times. Calls are counted by the fields that they probe.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use crate::sync::lock;

const PATIENCE: Duration = Duration::from_secs(60);
const FEWEST_HANGS: usize = 3;
const MOST_HANGS: usize = 100;

pub(super) struct Hangs {
    pub(super) allowed: usize,
    counts: Mutex<BTreeMap<Vec<String>, usize>>,
    /// Spares the lock in a run without hangs.
    has_any: AtomicBool,
}

impl Hangs {
    pub(super) fn new(time_limit: Duration) -> Self {
        let affordable = PATIENCE.div_duration_f64(time_limit) as usize;
        Self {
            allowed: affordable.clamp(FEWEST_HANGS, MOST_HANGS),
            counts: Mutex::default(),
            has_any: AtomicBool::new(false),
        }
    }

    pub(super) fn note(&self, fields: Vec<String>) {
        *self.counts().entry(fields).or_default() += 1;
        self.has_any.store(true, Ordering::Relaxed);
    }

    pub(super) fn has_given_up(&self, fields: impl FnOnce() -> Vec<String>) -> bool {
        self.has_any.load(Ordering::Relaxed)
            && (self.counts().get(&fields())).is_some_and(|count| *count >= self.allowed)
    }

    /// Starts to count anew, and gives the fields that were given up. `None` is the clean render.
    /// Fields that were given up together were each probed alone as well.
    pub(super) fn reset(&self) -> Vec<Option<String>> {
        let counts = std::mem::take(&mut *self.counts()).into_iter();
        counts
            .filter(|(fields, count)| *count >= self.allowed && fields.len() <= 1)
            .map(|(mut fields, _)| fields.pop())
            .collect()
    }

    fn counts(&self) -> MutexGuard<'_, BTreeMap<Vec<String>, usize>> {
        lock(&self.counts)
    }
}
