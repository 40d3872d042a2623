//! `panic`.

use super::definition::Definition;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "panic",
    level: Level::Error,
    summary: "the formatter panicked, crashed or hung",
    explanation: "The formatter gave no output for some input. The usual cause is a cut at a byte offset, such as `&title[..50]`, that falls inside a character. A command also breaks this rule when it dies, floods its output or answers nonsense. Returning `None` or `Err` is a rejection, not a finding.",
    expected: "the formatter renders the value or rejects it",
    remedy: Remedy::advice(
        "Make the formatter handle this input: return Markdown, or reject the input.",
    ),
    ..Definition::USUAL
};
