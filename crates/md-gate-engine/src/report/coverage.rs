//! What was exercised of a formatter and of each field.

use md_gate_judge::{Context, Profile};
use serde::Serialize;

use super::Branches;
use crate::formatter::Formatter;
use crate::location::Location;

/// One formatter's coverage.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the schema describes the fields")]
pub struct FormatterReport {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    pub status: FormatterStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub location: Location,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renders: Option<usize>,
    /// `None` where coverage was not measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branches: Option<Branches>,
    pub fields: Vec<FieldReport>,
}

/// One field's coverage.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the schema describes the fields")]
pub struct FieldReport {
    pub path: String,
    pub contexts: Vec<Context>,
    pub status: FieldStatus,
    pub reason: Option<String>,
}

/// A fault that the baseline accepts is still a `Fail`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the schema describes the variants")]
pub enum FormatterStatus {
    Pass,
    Fail,
    Unresolved,
    Error,
    Skipped,
}

/// A fault that the baseline accepts is still a `Fail`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the schema describes the variants")]
pub enum FieldStatus {
    Pass,
    Fail,
    Unresolved,
    Trusted,
}

impl FormatterReport {
    pub fn without_fields(formatter: &Formatter, status: FormatterStatus) -> Self {
        Self {
            name: formatter.name.clone(),
            profile: formatter.own_profile(),
            status,
            reason: None,
            location: formatter.location.clone(),
            renders: Some(0),
            branches: None,
            fields: Vec::new(),
        }
    }
}

impl FormatterStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Unresolved => "unresolved",
            Self::Error => "error",
            Self::Skipped => "skipped",
        }
    }
}

impl FormatterReport {
    pub fn status_in_words(&self) -> String {
        match &self.reason {
            Some(reason) => format!("{}: {reason}", self.status.name()),
            None => self.status.name().to_owned(),
        }
    }
}

impl FieldStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Unresolved => "unresolved",
            Self::Trusted => "trusted",
        }
    }
}

impl FieldReport {
    pub fn contexts_in_words(&self) -> String {
        let names: Vec<&str> = self.contexts.iter().map(|context| context.name()).collect();
        if names.is_empty() {
            "-".to_owned()
        } else {
            names.join(", ")
        }
    }
}
