//! Markdown readers, the neutral tree and the rules of md-gate.
//!
//! This crate is internal: depend on `md-gate`. Its API changes without notice.
//!
//! Strings go in and faults come out. Nothing here does IO or runs in parallel.

mod align;
mod blame;
mod change;
mod chars;
mod clean;
mod context;
mod entity;
mod fault;
mod front_matter;
mod inert;
mod judge;
mod kind;
mod level;
mod limits;
mod lint;
mod names;
mod origin;
mod page;
mod panics;
mod policy;
mod printable;
mod profiles;
mod read;
mod remedy;
mod rules;
mod scene;
mod site;
mod tree;

pub use align::{twin_of, twin_with_marks};
pub use chars::{boundary_before, is_blank, is_control};
pub use clean::{Clean, SHORT_MARKERS};
pub use context::{Context, Placement};
pub use fault::Fault;
pub use inert::Inert;
pub use judge::{Alignment, Judgement, Trial};
pub use kind::Kind;
pub use level::{Level, Severity};
pub use limits::{LimitExceeded, Limits};
pub use lint::{absent_debris, lint};
pub use names::UnknownName;
pub use origin::Origin;
pub use panics::quietly;
pub use policy::{Markup, Policy};
pub use printable::{is_unseen, printable};
pub use profiles::{Levels, Probes, Profile, Recipe};
pub use read::{Reading, Syntax, parse_only};
pub use remedy::Remedy;
pub use rules::Rule;
pub use scene::Value;
pub use tree::{NodeRef, Tree};

/// Whether this crate was built with optimisation, which makes a run several times faster.
pub fn is_optimised() -> bool {
    env!("MD_GATE_OPT_LEVEL") != "0"
}
