//! What a tool's log adds to its report.

use md_gate_judge::{Level, Rule};

use crate::formatter::Formatter;
use crate::report::{FieldStatus, Finding, FormatterReport, FormatterStatus};
use crate::tool::{Blocker, Log};

/// `shows_a_field` is whether one showed in a result that was no error.
pub(super) fn amend(
    formatter: &Formatter,
    log: &Log,
    shows_a_field: bool,
    level: Level,
    report: &mut FormatterReport,
    findings: &mut Vec<Finding>,
) {
    let blockers = blockers(log);
    let is_unjudged = log.unjudged.is_some() && !shows_a_field;
    report.reason = log.unjudged.map(str::to_owned);
    if blockers.is_empty() && !is_unjudged {
        return;
    }
    // A declaration may be for what was not reached.
    findings.retain(|it| !it.is(Rule::StaleDeclaration));
    findings.retain(|it| !(it.is(Rule::Unresolved) && it.field.is_none()));
    if blockers.is_empty() {
        if findings.iter().all(|it| it.level != Level::Error) {
            report.status = FormatterStatus::Skipped;
            report.fields.clear();
        }
        return;
    }
    report.status = FormatterStatus::Unresolved;
    for field in (report.fields.iter_mut()).filter(|_| log.is_cut_off || !log.has_succeeded) {
        if matches!(field.status, FieldStatus::Pass | FieldStatus::Unresolved) {
            let reason = "the tool was not exercised in full".to_owned();
            (field.status, field.reason) = (FieldStatus::Unresolved, Some(reason));
        }
    }
    let (observed, fixes): (Vec<_>, Vec<_>) =
        blockers.into_iter().map(|it| (it.observed, it.fix)).unzip();
    findings.extend((level != Level::Off).then(|| Finding {
        fix: fixes.join("\n"),
        ..Finding::about(
            formatter,
            None,
            Rule::Unresolved,
            level,
            observed.join("; "),
        )
    }));
}

fn blockers(log: &Log) -> Vec<Blocker> {
    const MOST: usize = 8;
    let mut blockers: Vec<Blocker> = log.blockers.iter().take(MOST).cloned().collect();
    if log.is_cut_off {
        blockers.push(Blocker {
            observed: "its budget ran out before every probe was tried".to_owned(),
            fix: "Raise `limits.tool_calls` or `limits.tool_ms`.".to_owned(),
        });
    }
    let only_refuses = blockers.is_empty() && !log.has_succeeded && log.unjudged.is_none();
    blockers.extend(log.refusal.iter().filter(|_| only_refuses).map(|why| Blocker {
        observed: format!("it refused every plain input: {}", why),
        fix: "Give it `arguments` that it takes in an `[[mcp.call]]`, or an answer that it can read in an `[[mcp.route]]`.".to_owned(),
    }));
    blockers
}
