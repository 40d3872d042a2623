//! What a finding about a value tells its cause.

use std::collections::BTreeSet;

use md_gate_judge::Context;

use crate::location::Location;

/// One rule that a field breaks in one place, over every probe.
#[derive(Clone, Debug, Default)]
pub struct Leak {
    /// Those that acted.
    pub characters: BTreeSet<char>,
    /// The sentences of the finding's fix.
    pub steps: Vec<String>,
    /// Whether the fix is made once, for all of the formatter's fields.
    pub is_in_whole_output: bool,
    /// Each context in which the field shows, soundly or not.
    pub shown_in: BTreeSet<Context>,
    /// Whether no fixed probe shows it, so that another seed may miss it.
    pub needs_witness: bool,
    /// The lines that seem to write the field.
    pub sources: Vec<Location>,
}
