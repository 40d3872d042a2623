//! Applies `trusted`. Such a field is probed like any other, to learn whether it needs the
//! declaration, and only here are its faults excused.

use super::fields::Coverage;
use crate::declare::Declared;
use crate::report::{FieldStatus, Finding};
use crate::stored::Stored;
use crate::witness::replay::Replayed;

/// Takes the trusted fields' findings out of `findings`, and returns them.
pub(crate) fn excuse(
    declared: &Declared,
    findings: &mut Vec<Finding>,
    coverage: &mut Coverage,
    stored: &[Stored],
    replayed: &mut [Replayed],
) -> Vec<Finding> {
    for field in &mut coverage.fields {
        if let Some(reason) = declared.trusted(&field.path) {
            (field.status, field.reason) = (FieldStatus::Trusted, Some(reason.to_owned()));
        }
    }
    for (input, result) in stored.iter().zip(replayed) {
        if *result == Replayed::Fails && declared.trusted(&input.field).is_some() {
            *result = Replayed::Passes;
        }
    }
    let is_trusted = |finding: &mut Finding| {
        finding
            .field
            .iter()
            .any(|field| declared.trusted(field).is_some())
    };
    findings.extract_if(.., is_trusted).collect()
}
