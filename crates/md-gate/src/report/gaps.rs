//! What a test left unchecked, for its runner's own summary.

use super::{FieldStatus, Job, Report, printable};

/// A line for each unresolved field that is no finding, and for each note, which `report` loses.
pub(crate) fn take(report: &mut Report) -> String {
    let mut lines = Vec::from_iter(report.notes.drain(..));
    // A replay probes nothing.
    for formatter in (report.formatters.iter()).filter(|_| report.command == Job::Check) {
        let is_finding = |path: &String| {
            let mut findings = report.findings.iter();
            findings.any(|it| it.formatter == formatter.name && it.field.as_ref() == Some(path))
        };
        let fields = formatter.fields.iter();
        let open =
            fields.filter(|it| it.status == FieldStatus::Unresolved && !is_finding(&it.path));
        lines.extend(open.map(|field| {
            let reason = field.reason.as_deref().unwrap_or_default();
            format!(
                "`{}` of `{}` is unresolved: {reason}",
                field.path, formatter.name
            )
        }));
    }
    let each = lines.iter();
    each.map(|it| format!("md-gate: {}\n", printable(it)))
        .collect()
}
