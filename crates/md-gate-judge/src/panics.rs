//! Keeps a panic in a user's code or a parser quiet.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::printable::printable;

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Calls code that is not ours. A panic prints nothing.
///
/// # Errors
///
/// Where the code panicked, and its message.
pub fn quietly<T>(code: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_QUIET.get() {
                return previous(info);
            }
            let place = info.location().map_or(String::new(), |at| {
                format!(" at {}:{}", at.file(), at.line())
            });
            let payload = info.payload();
            let message = (payload.downcast_ref::<&str>().copied())
                .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
                .unwrap_or("no message");
            let observed = format!("it panicked{place}: {message}");
            if cfg!(panic = "abort") {
                // The process ends here, and its parent reports these last words.
                drop(writeln!(io::stderr(), "{}", printable(&observed)));
            }
            LAST_PANIC.set(Some(observed));
        }));
    });
    let was = IS_QUIET.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    IS_QUIET.set(was);
    result.map_err(|_| {
        LAST_PANIC
            .take()
            .unwrap_or_else(|| "it panicked".to_owned())
    })
}
