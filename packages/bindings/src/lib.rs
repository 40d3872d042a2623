//! md-safe for Python and JavaScript. `python` and `wasm` only carry values across.

mod names;
#[cfg(not(target_family = "wasm"))]
mod python;
mod table;
#[cfg(any(target_family = "wasm", clippy))]
mod wasm;

/// A message for the caller, which its language raises.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
