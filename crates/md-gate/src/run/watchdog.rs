//! Keeps a formatter's panic quiet, and ends the run when one does not return.
//!
//! A thread cannot be stopped, so the work runs on threads that the caller can walk away from.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use md_gate_judge::{Level, Rule};

use crate::error::Error;
use crate::fill::Requests;
use crate::formatter::Formatter;
use crate::report::{Finding, Partner};

const STACK_BYTES: usize = 16 << 20;
const PATROL: Duration = Duration::from_millis(50);

/// One call of a formatter.
#[derive(Clone)]
pub(super) struct Call {
    pub(super) formatter: Arc<Formatter>,
    pub(super) requests: Arc<Requests>,
    pub(super) values: Arc<[(usize, String)]>,
}

impl Call {
    /// A `panic` finding that names the call's input.
    pub(super) fn failure(&self, observed: String, level: Level) -> Finding {
        let mut inputs = self.values.iter().map(|(slot, value)| Partner {
            field: self.requests.slots[*slot].field.clone(),
            input: value.clone(),
        });
        let (field, input) = inputs
            .next()
            .map(|first| (first.field, first.input))
            .unzip();
        Finding {
            input,
            with: inputs.collect(),
            shape: self.requests.shape.clone(),
            ..Finding::about(&self.formatter, field, Rule::Panic, level, observed)
        }
    }
}

/// A call that did not return in time.
pub(crate) struct Hang {
    pub(super) call: Call,
    pub(super) observed: String,
}

impl Hang {
    /// Always an error, whatever the level of `panic`: the formatter's other probes never ran.
    pub(crate) fn finding(&self) -> Finding {
        self.call.failure(self.observed.clone(), Level::Error)
    }
}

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

thread_local! {
    static IS_IN_USER_CODE: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Calls a user's code. A panic prints nothing, and is described in the `Err`.
pub(super) fn quietly<T>(code: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_IN_USER_CODE.get() {
                return previous(info);
            }
            let place = info.location().map_or(String::new(), |at| {
                format!(" at {}:{}", at.file(), at.line())
            });
            let message = info.payload_as_str().unwrap_or("no message");
            LAST_PANIC.set(Some(format!("it panicked{place}: {message}")));
        }));
    });
    let was = IS_IN_USER_CODE.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    IS_IN_USER_CODE.set(was);
    result.map_err(|_| {
        LAST_PANIC
            .take()
            .unwrap_or_else(|| "it panicked".to_owned())
    })
}
