//! `stale-declaration`.

use super::definition::Definition;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "stale-declaration",
    level: Level::Error,
    summary: "a declaration or a stored entry is no longer needed",
    explanation: "A declaration names no field or changes nothing, a fault in the baseline is fixed, or a corpus entry's formatter or field is gone. Left in place, it would hide a later fault. A run that leaves the formatter out does not report this.",
    expected: "every declaration and entry is needed",
    remedy: Remedy::advice(
        "Remove or correct it. To drop stale baseline entries, pass `--update-baseline`, or run the test with `MD_GATE=update-baseline`.",
    ),
    in_audit: true,
    ..Definition::USUAL
};
