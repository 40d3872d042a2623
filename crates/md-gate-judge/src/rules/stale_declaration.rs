//! `stale-declaration`.

use super::definition::Definition;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "stale-declaration",
    level: Level::Error,
    summary: "a declaration or stored entry excuses nothing",
    explanation: "A declaration names no field or changes nothing, a baseline entry's witness now passes, or a corpus entry's formatter or field is gone. Left in place, it would hide a later fault. Only a run that covered it can say so.",
    expected: "every declaration and entry is needed",
    remedy: Remedy::advice(
        "Remove or correct it. `--update-baseline` drops stale baseline entries.",
    ),
    in_audit: true,
    ..Definition::USUAL
};
