//! Sums up what is known of a formatter, whether or not its examination reached its end.

pub(crate) mod declarations;
pub(crate) mod fields;
pub(crate) mod health;
pub(crate) mod trusted;
pub(crate) mod unreached;

use md_gate_judge::{Level, Rule};

use crate::host::{Blocker, Ending};
use crate::report::{FieldStatus, Finding, FormatterReport, FormatterStatus};
use crate::run::Run;

/// A finding for each field that hung too often to get all of its probes.
pub(crate) fn given_up(run: &Run<'_>) -> impl Iterator<Item = Finding> {
    let observed = format!(
        "it hung on {} inputs, and the rest were not tried",
        run.hangs.allowed
    );
    run.hangs.reset().into_iter().map(move |field| Finding {
        fix: "Fix the hang. A lower `limits.render_ms` lets more inputs be tried.".to_owned(),
        ..Finding::about(
            run.formatter,
            field,
            Rule::Unresolved,
            Level::Error,
            observed.clone(),
        )
    })
}

/// Adds what kept the formatter from being exercised in full. `cut` is why the work ended early,
/// and `is_shown` whether any field showed in a result that was no refusal.
pub(crate) fn amend(
    run: &Run<'_>,
    ending: Ending,
    cut: Option<Blocker>,
    is_shown: bool,
    report: &mut FormatterReport,
    findings: &mut Vec<Finding>,
) {
    report.reason = ending.unjudged.map(str::to_owned);
    let is_blocked = cut.is_some() || !ending.blockers.is_empty();
    if !is_blocked && (is_shown || ending.unjudged.is_none()) {
        return;
    }
    // A declaration may be for what was not reached.
    findings.retain(|it| !it.is(Rule::StaleDeclaration));
    findings.retain(|it| !(it.is(Rule::Unresolved) && it.field.is_none()));
    let has_error = findings.iter().any(|it| it.level == Level::Error);
    if !is_blocked {
        if !has_error {
            report.status = FormatterStatus::Skipped;
            report.fields.clear();
        }
        return;
    }
    report.status = match has_error && ending.blockers.is_empty() {
        true => FormatterStatus::Fail,
        false => FormatterStatus::Unresolved,
    };
    for field in (report.fields.iter_mut()).filter(|_| cut.is_some() || ending.has_only_failed) {
        if matches!(field.status, FieldStatus::Pass | FieldStatus::Unresolved) {
            let reason = "the formatter was not checked in full".to_owned();
            (field.status, field.reason) = (FieldStatus::Unresolved, Some(reason));
        }
    }
    // No level makes a pass of work that was left undone.
    let level = cut
        .as_ref()
        .map_or(run.settings.level(Rule::Unresolved), |_| Level::Error);
    let blockers = ending.blockers.into_iter().chain(cut);
    let (observed, fixes): (Vec<_>, Vec<_>) = blockers.map(|it| (it.observed, it.fix)).unzip();
    findings.extend((level != Level::Off).then(|| Finding {
        fix: fixes.join("\n"),
        ..Finding::about(
            run.formatter,
            None,
            Rule::Unresolved,
            level,
            observed.join("; "),
        )
    }));
}
