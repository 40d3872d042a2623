//! The engine of md-gate: it fills a formatter's input, sorts the strings into classes by how they
//! are written, and tries hostile values on each class.
//!
//! This crate is internal: depend on `md-gate`. Its API changes without notice.
//!
//! A [`Host`] makes the calls. Nothing here does IO.
#![allow(
    missing_docs,
    reason = "it is internal, so only what its name does not say has docs"
)]

mod budget;
mod catalogue;
mod classes;
mod declare;
mod document;
mod error;
mod examine;
mod fix;
mod form;
mod formatter;
mod hangs;
mod hash;
mod host;
pub mod input;
mod language;
mod literals;
mod location;
mod meter;
mod ordered;
mod page;
mod pattern;
mod probes;
mod random;
pub mod report;
mod run;
mod secrets;
mod settings;
mod shapes;
mod sources;
mod stage;
mod stored;
mod survey;
mod sync;
mod trace;
mod verdict;
mod witness;

pub use budget::{Budget, Seconds};
pub use catalogue::{CATALOGUE, Probe, seeded};
pub use declare::{Claim, Declaration, Declared};
pub use document::Node;
pub use error::Error;
pub use examine::{Examined, examine};
pub use fix::{calls_escaper, in_words, shows_line};
pub use form::is_numeric;
pub use formatter::{Formatter, OwnRule};
pub use hash::stable_hash;
pub use host::{Blocker, Ending, Function, Host, Order, Outcome, Reply};
pub use language::Language;
pub use location::Location;
pub use meter::Meter;
pub use random::RandomCases;
pub use secrets::Secrets;
pub use settings::{OutsideReader, Rendered, Settings, matches_field};
pub use sources::{SourceFile, Sources};
pub use stored::{Stored, Witness};
pub use sync::lock;
pub use trace::{Code, Point, PointKind, Trace, Tracing};
pub use verdict::unreached::Writes;
pub use witness::replay::Replayed;
