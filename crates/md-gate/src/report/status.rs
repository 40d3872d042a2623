//! Statuses in words.

use super::{FieldReport, FieldStatus, Finding, FormatterReport, Report};

impl Report {
    /// A field's status, with its reason or with word that the baseline accepts its faults.
    pub(crate) fn status_in_words(
        &self,
        formatter: &FormatterReport,
        field: &FieldReport,
    ) -> String {
        let is_open = |finding: &Finding| {
            let mut fields = finding
                .field
                .iter()
                .chain(finding.with.iter().map(|partner| &partner.field));
            finding.level == md_gate_judge::Level::Error
                && finding.formatter == formatter.name
                && fields.any(|each| *each == field.path)
        };
        match &field.reason {
            Some(reason) => format!("{}: {reason}", field.status.name()),
            None if field.status == FieldStatus::Fail && !self.findings.iter().any(is_open) => {
                "fail: accepted by the baseline".to_owned()
            }
            None => field.status.name().to_owned(),
        }
    }
}
