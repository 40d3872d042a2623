//! `unregistered`.

use super::definition::Definition;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "unregistered",
    level: Level::Warning,
    summary: "a function writes Markdown and is not gated",
    explanation: "From `audit`: a function writes a runtime value into Markdown, and no `register!` reaches it, so `check` never runs it.",
    expected: "a registration reaches every formatter",
    remedy: Remedy::advice(
        "Register the function, or one that calls it, with `md_gate::register!`.",
    ),
    in_audit: true,
    in_check: false,
    ..Definition::USUAL
};
