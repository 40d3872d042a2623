//! Notices a formatter that does not return on one of this process's threads.
//!
//! A thread cannot be stopped, so the work runs on threads that the caller can walk away from.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use md_gate_engine::{Declared, Error, Formatter, Host, Order, Reply, lock};
use md_gate_judge::Level;

use super::child::Isolation;
use super::renderers::{Renderers, too_slow};
use super::serve::STACK_BYTES;
use crate::report::Finding;

const PATROL: Duration = Duration::from_millis(50);

/// The calls under way, for each thread.
#[derive(Clone)]
pub(crate) struct Watch {
    lanes: Arc<[Lane]>,
    isolation: Isolation,
    time_limit: Duration,
}

/// Calls nest if a formatter itself uses rayon. A lane has a cache line of its own, as its thread
/// writes it at every call.
#[derive(Default)]
#[repr(align(128))]
struct Lane(Mutex<Vec<(Instant, Arc<Formatter>, Order)>>);

struct Watched(Watch, Arc<Formatter>);

impl Host for Watched {
    fn call(&self, order: &Order, declared: &Declared) -> Reply {
        let Self(watch, formatter) = self;
        let Lane(calls) = &watch.lanes[rayon::current_thread_index().unwrap_or(0)];
        lock(calls).push((Instant::now(), Arc::clone(formatter), order.clone()));
        let reply = formatter.host.call(order, declared);
        lock(calls).pop();
        reply
    }

    fn samples(&self) -> usize {
        self.1.host.samples()
    }

    fn processes(&self) -> Option<usize> {
        None
    }
}

impl Watch {
    /// `formatter`, with a host that notices a hang if its own does not.
    pub(crate) fn guard(&self, formatter: &Formatter) -> Formatter {
        let host: Arc<dyn Host> = match (formatter.host.processes(), &self.isolation) {
            (Some(_), _) => Arc::clone(&formatter.host),
            (None, Isolation::Renderers(relaunch)) => {
                Arc::new(Renderers::new(relaunch, formatter, self.time_limit))
            }
            (None, _) => Arc::new(Watched(self.clone(), Arc::new(formatter.clone()))),
        };
        Formatter {
            host,
            ..formatter.clone()
        }
    }

    /// Always an error, whatever the level of `panic`: the formatter's other probes never ran.
    fn overdue(&self) -> Option<Finding> {
        self.lanes.iter().find_map(|Lane(calls)| {
            let calls = lock(calls);
            let (started, formatter, order) = calls.last()?;
            (started.elapsed() > self.time_limit).then(|| {
                Finding::of_crash(formatter, order, Level::Error, too_slow(self.time_limit))
            })
        })
    }
}

/// Runs `job` on a pool of `threads` (0 for one per core). If a call takes longer than
/// `time_limit`, it gives the finding for that instead. `on_patrol` is told the time so far.
pub(crate) fn supervise<T: Send + 'static>(
    threads: usize,
    isolation: &Isolation,
    time_limit: Duration,
    on_patrol: impl Fn(Duration),
    job: impl FnOnce(&Watch) -> T + Send + 'static,
) -> Result<Result<T, Box<Finding>>, Error> {
    let started = Instant::now();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES);
    let pool = pool.thread_name(|_| "md-gate formatter".to_owned()).build();
    let pool = pool.map_err(|why| Error::at("cannot start threads", why))?;
    let watch = Watch {
        lanes: (0..pool.current_num_threads())
            .map(|_| Lane::default())
            .collect(),
        isolation: isolation.clone(),
        time_limit,
    };
    let ((done, result), watched) = (mpsc::channel(), watch.clone());
    pool.spawn(move || drop(done.send(panic::catch_unwind(AssertUnwindSafe(|| job(&watched))))));
    loop {
        match result.recv_timeout(PATROL) {
            Ok(Ok(value)) => {
                on_patrol(started.elapsed());
                return Ok(Ok(value));
            }
            Err(RecvTimeoutError::Timeout) => {
                on_patrol(started.elapsed());
                if let Some(hang) = watch.overdue() {
                    if let Isolation::Expendable(give_up) = isolation {
                        give_up();
                    }
                    return Ok(Err(Box::new(hang)));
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
