//! How far a formatter's examination has come.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::budget::{Budget, Cut};
use crate::report::Finding;
use crate::sync::lock;

/// Another thread reads it while the formatter is examined. It has a cache line of its own, as
/// every call writes it.
#[derive(Default)]
#[repr(align(128))]
pub struct Meter {
    calls: AtomicUsize,
    classes_done: AtomicUsize,
    classes_left: AtomicUsize,
    confirmed: Mutex<Vec<Finding>>,
}

impl Meter {
    /// Counts one more call, unless it is past the budget.
    pub(crate) fn spend(&self, budget: Budget, started: Instant) -> Result<(), Cut> {
        if let Some(time) = budget.time.filter(|time| started.elapsed() >= *time) {
            return Err(Cut::Time(time));
        }
        let most = budget.calls.unwrap_or(usize::MAX);
        let next = |calls: usize| (calls < most).then_some(calls + 1);
        let spent = (self.calls).fetch_update(Ordering::Relaxed, Ordering::Relaxed, next);
        spent.map(drop).map_err(|_| Cut::Calls(most))
    }

    pub fn calls(&self) -> usize {
        self.calls.load(Ordering::Relaxed)
    }

    /// Those that are done, and those that are known to be left.
    pub fn classes(&self) -> [usize; 2] {
        [&self.classes_done, &self.classes_left].map(|count| count.load(Ordering::Relaxed))
    }

    /// The first error of each field that has failed since this was last asked.
    pub fn take_confirmed(&self) -> Vec<Finding> {
        std::mem::take(&mut *lock(&self.confirmed))
    }

    pub(crate) fn set_classes(&self, done: usize, left: usize) {
        self.classes_done.store(done, Ordering::Relaxed);
        self.classes_left.store(left, Ordering::Relaxed);
    }

    pub(crate) fn confirm(&self, finding: Finding) {
        lock(&self.confirmed).push(finding);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_call_is_counted_past_the_budget() {
        let (meter, calls) = (Meter::default(), Some(2));
        let spend = || meter.spend(Budget { calls, time: None }, Instant::now());
        let cut = Err(Cut::Calls(2));
        assert_eq!(
            [spend(), spend(), spend(), spend()],
            [Ok(()), Ok(()), cut, cut]
        );
        assert_eq!(meter.calls(), 2);
    }
}
