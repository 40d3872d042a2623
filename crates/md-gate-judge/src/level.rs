//! How much a finding matters.

use crate::names::named_enum;

named_enum! {
    /// What a finding does to a run.
    "level" Level {
        Error = "error",
        Warning = "warning",
        Off = "off",
    }
}

named_enum! {
    /// How early a finding is listed.
    "severity" Severity {
        High = "high",
        Medium = "medium",
        Low = "low",
    }
}
