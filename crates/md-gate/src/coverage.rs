//! Which of the project's own code ran, in a gate binary that `cargo xtask md-gate` has built.
//!
//! That build lets a process keep its counters in a file while it runs. So the child that does the
//! job can read them before it reports.

mod counters;
mod functions;

pub(crate) use counters::{Counters, Counts, Folder};
pub(crate) use functions::entered;
