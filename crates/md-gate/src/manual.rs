//! Runs the Rust examples of the reference pages, as doctests. `cargo xtask packages` follows the others.

#[doc = include_str!("../../../docs/rust.md")]
struct Rust;

#[doc = include_str!("../../../docs/md-safe.md")]
struct MdSafe;
