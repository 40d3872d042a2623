//! `unreached`.

use super::definition::Definition;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "unreached",
    level: Level::Error,
    summary: "code that writes a value never ran",
    explanation: "No input that the gate tried reached this line, so it cannot tell whether the value is escaped there. Only your own functions that the formatter entered count. Code that only raises, logs or writes constants is not reported, nor is a value that goes straight into an md-safe template.",
    expected: "every line that writes a value runs",
    remedy: Remedy::advice(
        "Add a sample that meets the condition. If it depends on a setting, make that a part of the input. If the line cannot run, delete it or mark it as not covered.",
    ),
    ..Definition::USUAL
};
