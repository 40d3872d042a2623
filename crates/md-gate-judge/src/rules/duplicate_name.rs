//! `duplicate-name`.

use super::definition::Definition;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "duplicate-name",
    level: Level::Error,
    summary: "two formatters share a name",
    explanation: "Findings, declarations, the baseline and the corpus all refer to a formatter by its name. Two formatters may share a type, but not a name.",
    expected: "each formatter has its own name",
    remedy: Remedy::advice("Rename one of them."),
    ..Definition::USUAL
};
