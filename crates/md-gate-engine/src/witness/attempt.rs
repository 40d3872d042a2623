//! Inputs to try, and where they came from.

use crate::catalogue::Probe;
use crate::page::Input;

/// Where an input came from. The earlier sources give the plainer witnesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Catalogue,
    Relation,
    Stored,
    Grammar,
}

/// One input for each member of a stage.
pub(crate) struct Attempt<'p> {
    pub(crate) source: Source,
    pub(crate) rank: usize,
    /// What the inputs were made of, unless they are literal.
    pub(crate) probes: &'p [Probe],
    pub(crate) inputs: Vec<Input>,
}
