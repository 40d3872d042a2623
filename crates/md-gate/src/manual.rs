//! Compiles and runs the Rust examples of the README and the manual, as doctests.

#[doc = include_str!("../../../README.md")]
struct Readme;

#[doc = include_str!("../../../docs/guide.md")]
struct Guide;

#[doc = include_str!("../../../docs/md-safe.md")]
struct MdSafe;
