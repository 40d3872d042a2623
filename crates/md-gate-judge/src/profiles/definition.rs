//! What a profile is made of.

use crate::kind::Kind;
use crate::level::Level;
use crate::read::Syntax;
use crate::rules::Rule;

pub(crate) struct Definition {
    pub(crate) name: &'static str,
    pub(crate) syntax: Syntax,
    /// The levels that differ from the rules' own.
    pub(crate) levels: &'static [(Rule, Level)],
    /// The nodes that a value may make, as they mislead nobody there.
    pub(crate) harmless: &'static [Kind],
}
