//! The inputs that the corpus and the baseline keep.

use md_gate_judge::Rule;

use crate::input::Shape;
use crate::report::{Finding, Partner};

/// A literal input that showed a fault.
#[derive(Clone, Debug, Default)]
pub struct Witness {
    pub input: String,
    pub with: Vec<Partner>,
    pub shape: Shape,
}

impl Witness {
    pub fn of(finding: &Finding) -> Option<Self> {
        Some(Self {
            input: finding.input.clone()?,
            with: finding.with.clone(),
            shape: finding.shape.clone(),
        })
    }
}

/// A literal input for a field.
#[derive(Clone, Debug)]
pub struct Stored {
    pub field: String,
    pub witness: Witness,
    /// A baseline's witness speaks for its own rule alone, so that accepting one finding
    /// never brings up another.
    pub only_rule: Option<Rule>,
}

impl Stored {
    pub fn new(field: String, witness: Witness) -> Self {
        Self {
            field,
            witness,
            only_rule: None,
        }
    }
}
