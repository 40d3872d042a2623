//! The inputs that the corpus and the baseline keep.

use md_gate_judge::Rule;

use crate::fill::Shape;
use crate::report::{Finding, Partner};

/// A literal input that showed a fault.
#[derive(Clone, Debug, Default)]
pub(crate) struct Witness {
    pub(crate) input: String,
    pub(crate) with: Vec<Partner>,
    pub(crate) shape: Shape,
}

impl Witness {
    pub(crate) fn of(finding: &Finding) -> Option<Self> {
        Some(Self {
            input: finding.input.clone()?,
            with: finding.with.clone(),
            shape: finding.shape.clone(),
        })
    }
}

/// A literal input for a field.
#[derive(Clone, Debug)]
pub(crate) struct Stored {
    pub(crate) field: String,
    pub(crate) witness: Witness,
    /// A baseline's witness speaks for its own rule alone, so that accepting one finding
    /// never brings up another.
    pub(crate) only_rule: Option<Rule>,
}

impl Stored {
    pub(crate) fn new(field: String, witness: Witness) -> Self {
        Self {
            field,
            witness,
            only_rule: None,
        }
    }
}
