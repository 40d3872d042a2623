//! `unresolved-value`.

use super::definition::Definition;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "unresolved-value",
    level: Level::Warning,
    summary: "a value could not be followed",
    explanation: "From `audit`: the source does not show where a value comes from. It is not counted as safe, and is an error under `--fail-unresolved`.",
    expected: "the value is a constant, a number, or escaped",
    remedy: Remedy::advice(
        "Escape the value, name your escaper under `[[audit.escaper]]`, or excuse it with an `allow` comment.",
    ),
    in_audit: true,
    in_check: false,
    ..Definition::USUAL
};
