//! `unresolved`.

use super::definition::Definition;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "unresolved",
    level: Level::Error,
    summary: "a formatter or a field could not be checked",
    explanation: "The gate could not make an input, or its values did not reach the output, so it cannot say that the formatter is safe. The finding gives the reason. One field that never shows is only counted, unless you pass `--fail-unresolved`.",
    expected: "the gate's values reach the output",
    remedy: Remedy::advice(
        "Give a sample in which the strings show (in Rust, with `from_samples`), or declare the form that the field takes with `wrap` or `one_of`.",
    ),
    ..Definition::USUAL
};
