//! Notices a formatter that does not return on one of this process's threads.
//!
//! A thread cannot be stopped, so the work runs on threads that the caller can walk away from.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::call::{Call, Hang, too_slow};
use super::settings::Settings;
use crate::child::Isolation;
use crate::error::Error;
use crate::sync::lock;

pub(super) const STACK_BYTES: usize = 16 << 20;
const PATROL: Duration = Duration::from_millis(50);

/// The calls under way, for each thread. They nest if a formatter itself uses rayon.
pub(crate) struct Watch(Vec<Lane>);

/// On a cache line of its own, as its thread writes it at every call.
#[derive(Default)]
#[repr(align(128))]
struct Lane {
    calls: Mutex<Vec<(Instant, Call)>>,
    renders: AtomicUsize,
}

impl Lane {
    fn calls(&self) -> MutexGuard<'_, Vec<(Instant, Call)>> {
        lock(&self.calls)
    }
}

impl Watch {
    pub(super) fn count_render(&self) {
        self.lane().renders.fetch_add(1, Ordering::Relaxed);
    }

    pub(super) fn during<T>(&self, call: Call, work: impl FnOnce() -> T) -> T {
        let lane = self.lane();
        lane.calls().push((Instant::now(), call));
        let result = work();
        lane.calls().pop();
        result
    }

    fn lane(&self) -> &Lane {
        &self.0[rayon::current_thread_index().unwrap_or(0)]
    }

    fn renders(&self) -> usize {
        self.0
            .iter()
            .map(|lane| lane.renders.load(Ordering::Relaxed))
            .sum()
    }

    fn overdue(&self, limit: Duration) -> Option<Call> {
        self.0.iter().find_map(|lane| {
            let calls = lane.calls();
            let (started, call) = calls.last()?;
            (started.elapsed() > limit).then(|| call.clone())
        })
    }
}

/// Runs `job` on a pool of `threads` (0 for one per core), unless a call takes too long.
/// `on_patrol` is told the number of renders so far, and the time.
pub(crate) fn supervise<T: Send + 'static>(
    threads: usize,
    settings: &Settings,
    on_patrol: impl Fn(usize, Duration),
    job: impl FnOnce(&Watch) -> T + Send + 'static,
) -> Result<Result<T, Hang>, Error> {
    let (limit, started) = (settings.limits.render_time, Instant::now());
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES);
    let pool = pool.thread_name(|_| "md-gate formatter".to_owned()).build();
    let pool = pool.map_err(|why| Error::at("cannot start threads", why))?;
    let watch = Arc::new(Watch(
        (0..pool.current_num_threads())
            .map(|_| Lane::default())
            .collect(),
    ));
    let (done, result) = mpsc::channel();
    let watched = Arc::clone(&watch);
    pool.spawn(move || drop(done.send(panic::catch_unwind(AssertUnwindSafe(|| job(&watched))))));
    loop {
        match result.recv_timeout(PATROL) {
            Ok(Ok(value)) => {
                on_patrol(watch.renders(), started.elapsed());
                return Ok(Ok(value));
            }
            Err(RecvTimeoutError::Timeout) => {
                on_patrol(watch.renders(), started.elapsed());
                if let Some(call) = watch.overdue(limit) {
                    if let Isolation::Expendable(give_up) = settings.isolation {
                        give_up();
                    }
                    let observed = too_slow(limit);
                    return Ok(Err(Hang { call, observed }));
                }
            }
            Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::new(
                    "md-gate itself panicked, which is a bug in md-gate",
                ));
            }
        }
    }
}
