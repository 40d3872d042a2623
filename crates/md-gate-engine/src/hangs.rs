//! Bounds the time that a formatter's hangs can take.
//!
//! Each hang costs `limits.render_ms`, and a field that hangs on every `|` would cost that a
//! hundred times.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::host::Order;
use crate::sync::lock;

const PATIENCE: Duration = Duration::from_secs(60);
const FEWEST_HANGS: usize = 3;
const MOST_HANGS: usize = 100;

pub(crate) struct Hangs {
    pub(crate) allowed: usize,
    counts: Mutex<BTreeMap<Probed, usize>>,
    /// Spares the lock in a run without hangs.
    has_any: AtomicBool,
}

/// What a call's hang is counted against.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Probed {
    Nothing,
    Field(String),
    /// Once these are given up, each of their fields is tried alone.
    Several,
}

impl Probed {
    fn by(order: &Order) -> Self {
        match &order.values()[..] {
            [] => Self::Nothing,
            [(field, _), rest @ ..] if rest.iter().all(|(other, _)| other == field) => {
                Self::Field((*field).to_owned())
            }
            _ => Self::Several,
        }
    }
}

impl Hangs {
    pub(crate) fn new(time_limit: Duration) -> Self {
        let affordable = PATIENCE.div_duration_f64(time_limit) as usize;
        Self {
            allowed: affordable.clamp(FEWEST_HANGS, MOST_HANGS),
            counts: Mutex::default(),
            has_any: AtomicBool::new(false),
        }
    }

    pub(crate) fn note(&self, order: &Order) {
        *lock(&self.counts).entry(Probed::by(order)).or_default() += 1;
        self.has_any.store(true, Ordering::Relaxed);
    }

    pub(crate) fn has_given_up(&self, order: &Order) -> bool {
        let is_spent = |count: &usize| *count >= self.allowed;
        self.has_any.load(Ordering::Relaxed)
            && (lock(&self.counts).get(&Probed::by(order))).is_some_and(is_spent)
    }

    /// Starts to count anew, and gives the fields that were given up. `None` is the clean render.
    pub(crate) fn reset(&self) -> Vec<Option<String>> {
        let counts = std::mem::take(&mut *lock(&self.counts)).into_iter();
        let given_up = counts.filter(|(_, count)| *count >= self.allowed);
        let fields = given_up.filter_map(|(probed, _)| match probed {
            Probed::Nothing => Some(None),
            Probed::Field(field) => Some(Some(field)),
            Probed::Several => None,
        });
        fields.collect()
    }
}
