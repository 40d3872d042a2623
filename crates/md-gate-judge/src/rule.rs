//! The rules' names, levels and severities.

mod text;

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

named_enum! {
    /// A built-in rule. Of those that one render breaks, the earliest is reported.
    "rule" Rule {
        Panic = "panic",
        UnsafeScheme = "unsafe-scheme",
        LiveImage = "live-image",
        LiveLink = "live-link",
        RawHtml = "raw-html",
        Structure = "structure",
        TextLost = "text-lost",
        ControlChar = "control-char",
        BareUrl = "bare-url",
        Mention = "mention",
        Math = "math",
        TextAltered = "text-altered",
        OverEscaped = "over-escaped",
        EmptyValue = "empty-value",
        BrokenTable = "broken-table",
        AbsorbedLine = "absorbed-line",
        UnclosedBlock = "unclosed-block",
        RunOn = "run-on",
        CardShape = "card-shape",
        RawBool = "raw-bool",
        RawTime = "raw-time",
        DuplicateName = "duplicate-name",
        StaleDeclaration = "stale-declaration",
        Unresolved = "unresolved",
        UnescapedValue = "unescaped-value",
        UnresolvedValue = "unresolved-value",
        Unregistered = "unregistered",
    }
}

impl Rule {
    /// The level in the `github` profile.
    pub fn default_level(self) -> Level {
        match self {
            Self::BareUrl
            | Self::Mention
            | Self::Math
            | Self::TextAltered
            | Self::OverEscaped
            | Self::EmptyValue
            | Self::RunOn
            | Self::UnresolvedValue
            | Self::Unregistered => Level::Warning,
            Self::CardShape | Self::RawBool | Self::RawTime => Level::Off,
            _ => Level::Error,
        }
    }

    /// Whether only the source audit reports it.
    pub fn is_from_audit(self) -> bool {
        matches!(
            self,
            Self::UnescapedValue | Self::UnresolvedValue | Self::Unregistered
        )
    }

    /// The severity of a finding of this rule at `level`.
    pub fn severity(self, level: Level) -> Severity {
        match self {
            Self::UnsafeScheme | Self::LiveImage | Self::LiveLink | Self::RawHtml => Severity::High,
            _ if level == Level::Error => Severity::Medium,
            _ => Severity::Low,
        }
    }
}
