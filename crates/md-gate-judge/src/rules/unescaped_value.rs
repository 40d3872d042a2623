//! `unescaped-value`.

use super::definition::Definition;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "unescaped-value",
    level: Level::Error,
    summary: "a raw value is written into a Markdown construct",
    explanation: "From `audit`: a string field, or a string parameter of a public function, reaches a cell, heading, list item, link or fence without an escaper that suits that place.",
    expected: "the value goes through an escaper for its context",
    remedy: Remedy::Escape,
    in_audit: true,
    in_check: false,
    ..Definition::USUAL
};
