//! `unresolved`.

use super::definition::Definition;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "unresolved",
    level: Level::Error,
    summary: "the formatter could not be exercised",
    explanation: "The input type cannot be filled, or none of its strings reached the output. What was not exercised is never called safe. A single field that was never shown is only counted, and is a finding under `--fail-unresolved`.",
    expected: "the gate's values reach the output",
    remedy: Remedy::advice(
        "Give a sample in which the strings show (in Rust, with `from_samples`), or declare the form that the field takes with `wrap` or `one_of`.",
    ),
    ..Definition::USUAL
};
