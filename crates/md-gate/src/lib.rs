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

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "binary")]
mod client;
#[cfg(feature = "coverage")]
mod coverage;
#[cfg(test)]
mod fix_tests;
mod formatter;
mod gate;
mod isolation;
#[cfg(doctest)]
mod manual;
mod progress;
#[cfg(feature = "property")]
mod property;
mod registry;
#[cfg_attr(
    not(feature = "cli"),
    allow(unreachable_pub, reason = "the command line exports these")
)]
mod report;
mod store;
mod switches;
mod testing;

#[cfg(feature = "cli")]
pub use cli::main;
pub use formatter::{Formatter, Rendered};
pub use md_gate_engine::Node;
pub use md_gate_engine::input::Fill;
pub use md_gate_judge::Kind as NodeKind;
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
