//! What md-gate and its hosts both need of the outside: the config, files, and other processes' ends.
//!
//! This crate is internal: depend on `md-gate`. Its API changes without notice.
#![allow(
    missing_docs,
    reason = "it is internal, so only what its name does not say has docs"
)]

mod base;
pub mod config;
pub mod glob;
mod inputs;
mod interrupt;
mod output;
mod owner;
mod sources;
mod stderr_tail;
mod text;
mod version;

pub use base::{Base, Confined};
pub use inputs::{Inputs, resolved};
pub use interrupt::{INTERRUPT, interrupt, is_interrupted};
pub use output::{is_stream, write_file};
pub use owner::{CheckId, Owner};
pub use sources::{SOURCE_BYTES, add_rust_files, package_sources, read_source, shown_file};
pub use stderr_tail::StderrTail;
pub use text::read_text;
pub use version::check_version;
