//! Finds the values that break a program's Markdown output.
//!
//! Register a function that turns data into Markdown. The gate fills its input with hostile
//! values, renders it, reads the result with pulldown-cmark and comrak, and names the field,
//! the smallest input that breaks it, and the fix.
//!
//! ```standalone_crate
//! use md_gate::Formatter;
//! use md_safe::escape;
//!
//! #[derive(serde::Deserialize)]
//! struct Issue {
//!     title: String,
//! }
//!
//! fn issue_card(issue: &Issue) -> String {
//!     format!("## {}\n", escape::heading(&issue.title))
//! }
//!
//! md_gate::register!(Formatter::of("issue", issue_card));
//!
//! // In a `#[test]`:
//! md_gate::assert_all();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | describe a formatter | [`Formatter`], [`register!`] |
//! | check all of them in one test | [`assert_all`] |
//! | give one its own property test | `property!`, with the `property` feature |
//! | check them from a command line | `main`, with the `cli` feature |
//! | judge one value | [`Formatter::judge`] |
//!
//! Both features are on by default.
#![cfg_attr(
    not(feature = "mcp"),
    allow(
        dead_code,
        unreachable_pub,
        unused_imports,
        reason = "only the command line, or the installed binary, uses these"
    )
)]

mod child;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod client;
#[cfg(feature = "cli")]
mod command;
mod config;
mod declare;
mod document;
mod error;
mod fill;
mod fix;
mod formatter;
mod gate;
mod hash;
mod language;
mod literals;
mod location;
#[cfg(doctest)]
mod manual;
#[cfg(feature = "mcp")]
mod mcp;
mod node_kind;
mod probe;
mod progress;
#[cfg(feature = "property")]
mod property;
mod registry;
mod report;
mod run;
mod secrets;
mod sources;
mod stderr_tail;
mod store;
mod switches;
mod sync;
mod template;
mod testing;
mod tool;

#[cfg(feature = "cli")]
pub use cli::main;
pub use document::Node;
pub use fill::Fill;
pub use formatter::{Formatter, Rendered};
pub use node_kind::NodeKind;
#[cfg(feature = "property")]
pub use property::hostile_strings;
pub use testing::{Failure, assert_all};

/// For this crate's macros and the `md-gate` binary. It changes without notice.
#[doc(hidden)]
pub mod __private {
    pub use inventory;

    #[cfg(feature = "cli")]
    pub use crate::cli::host;
    #[cfg(feature = "property")]
    pub use crate::property::check_property;
    pub use crate::registry::Registration;
}
