//! Markdown readers, the neutral tree and the rules of md-gate.
//!
//! This crate is internal: depend on `md-gate`. Its API changes without notice.
//!
//! Strings go in and faults come out. Nothing here does IO or starts a thread.

mod chars;
mod clean;
mod context;
mod limits;
mod names;
mod origin;
mod profile;
mod read;
mod rule;
mod tree;
mod value;

pub use chars::{is_blank, is_control, twin_of};
pub use clean::{Flaw, flaws};
pub use context::{Context, Placement};
pub use limits::{LimitExceeded, Limits};
pub use names::UnknownName;
pub use origin::Origin;
pub use profile::Profile;
pub use read::{Reading, parse_only, readers};
pub use rule::{Level, Rule, Severity};
pub use tree::{Kind, NodeRef, Tree};
pub use value::{Fault, Policy, Stencil, Trial, Value, Verdict, absent_debris};
