//! What a test left unchecked, for its runner's own summary.

use std::collections::BTreeMap;

use super::{FieldStatus, Job, Report, printable};

const MOST_NAMES: usize = 5;

/// A line for each reason why fields are unresolved and no finding, and for each note, which `report` loses.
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
        let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for field in open {
            let reason = field.reason.as_deref().unwrap_or_default();
            by_reason.entry(reason).or_default().push(&field.path);
        }
        lines.extend(by_reason.into_iter().map(|(reason, paths)| {
            let line = format!(
                "`{}` of `{}` is unresolved: {reason}",
                paths[0], formatter.name
            );
            let named = paths[1..paths.len().min(MOST_NAMES)].join("`, `");
            match paths.len() {
                1 => line,
                ..=MOST_NAMES => format!("{line}. The same goes for `{named}`"),
                all => format!(
                    "{line}. The same goes for `{named}` and {} more",
                    all - MOST_NAMES
                ),
            }
        }));
    }
    let each = lines.iter();
    each.map(|it| format!("md-gate: {}\n", printable(it)))
        .collect()
}
