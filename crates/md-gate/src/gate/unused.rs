//! What the config gives a program, and none of its formatters has used. The code that would have
//! used it was not exercised.

use md_gate_engine::Settings;
use md_gate_judge::{Level, Rule};

use super::task::Task;
use crate::report::{Finding, FormatterStatus, Report};

/// Nothing tells whose code that is, so the program's first formatter with a verdict has the finding.
pub(super) fn add_findings(tasks: &[Task], settings: &Settings, report: &mut Report) {
    let level = settings.level(Rule::Unresolved);
    if settings.is_replay || level == Level::Off {
        return;
    }
    for Task { formatter, .. } in tasks {
        let mut reports = report.formatters.iter_mut();
        let own = reports.find(|it| it.name == formatter.name);
        let Some(own) =
            own.filter(|it| matches!(it.status, FormatterStatus::Pass | FormatterStatus::Fail))
        else {
            continue;
        };
        let unused = formatter.host.take_unused();
        let Some((location, first)) = unused.first().cloned() else {
            continue;
        };
        if own.status == FormatterStatus::Pass {
            own.status = FormatterStatus::Unresolved;
        }
        let observed = Vec::from_iter(unused.into_iter().map(|it| it.1.observed)).join("; ");
        report.findings.push(Finding {
            fix: first.fix,
            location,
            ..Finding::about(formatter, None, Rule::Unresolved, level, observed)
        });
    }
}
