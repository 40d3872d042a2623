//! The hosts of Rust formatters, which may hang or end their process.

mod child;
mod renderers;
mod serve;
mod watchdog;

pub(crate) use child::{Isolation, Relaunch, isolated};
pub(crate) use serve::serve;
pub(crate) use watchdog::{Watch, supervise};
