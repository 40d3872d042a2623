//! All that gets through one hole, over every probe.

use std::collections::BTreeSet;

use md_gate_judge::{Context, Fault};

#[derive(Clone, Debug, Default)]
pub struct Leak {
    pub(crate) characters: BTreeSet<char>,
    /// Where they acted.
    pub(crate) contexts: BTreeSet<Context>,
}

impl Leak {
    pub(crate) fn add(&mut self, fault: &Fault) {
        self.characters.extend(&fault.characters);
        self.contexts
            .extend(fault.placement.iter().map(|placement| placement.context));
    }
}
