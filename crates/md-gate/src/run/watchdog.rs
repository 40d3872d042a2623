//! Ends the run when a formatter does not return.
//!
//! A thread cannot be stopped, so the work runs on threads that the caller can walk away from.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::call::{Call, Hang};
use crate::error::Error;

const STACK_BYTES: usize = 16 << 20;
const PATROL: Duration = Duration::from_millis(50);

/// The calls under way, for each thread. They nest if a formatter itself uses rayon.
pub(crate) struct Watch(Vec<Lane>);

/// On a cache line of its own, as its thread writes it at every call.
#[derive(Default)]
#[repr(align(128))]
struct Lane(Mutex<Vec<(Instant, Call)>>);

impl Lane {
    fn calls(&self) -> MutexGuard<'_, Vec<(Instant, Call)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watch {
    pub(super) fn during<T>(&self, call: Call, work: impl FnOnce() -> T) -> T {
        let lane = &self.0[rayon::current_thread_index().unwrap_or(0)];
        lane.calls().push((Instant::now(), call));
        let result = work();
        lane.calls().pop();
        result
    }

    fn overdue(&self, limit: Duration) -> Option<Call> {
        self.0.iter().find_map(|lane| {
            let calls = lane.calls();
            let (started, call) = calls.last()?;
            (started.elapsed() > limit).then(|| call.clone())
        })
    }
}

/// Runs `job` on a pool of `threads` (0 for one per core), unless a call takes over `limit`.
pub(crate) fn supervise<T: Send + 'static>(
    threads: usize,
    limit: Duration,
    job: impl FnOnce(&Watch) -> T + Send + 'static,
) -> Result<Result<T, Hang>, Error> {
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
            Ok(Ok(value)) => return Ok(Ok(value)),
            Err(RecvTimeoutError::Timeout) => {
                if let Some(call) = watch.overdue(limit) {
                    let observed =
                        format!("it did not return within {limit:?} (`limits.render_ms`)");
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
