//! Markdown, for a pull request comment or a step summary. Other people's text goes in only
//! through md-safe.

use md_safe::{Card, Escaper, Inline, Table, Target, escape};

use super::{checks_by_outcome, provenance};
use crate::report::details::{of_cause, subject};
use crate::report::{Cause, Report, clip_middle, counted, listed, printable};

const LONGEST_TEXT: usize = 300;
/// Kept at each end of a long text, as the cause of a crash may be at either.
const END_CHARS: usize = (LONGEST_TEXT - 1) / 2;

/// At most `max_size` bytes, unless not even the summary fits. The least severe causes are
/// left out first.
pub(crate) fn render(report: &Report, max_size: usize) -> String {
    let total = report.errors.len() + report.causes.len();
    let whole = page(report, total);
    if whole.len() <= max_size {
        return whole;
    }
    let counts: Vec<usize> = (1..total).collect();
    page(
        report,
        counts.partition_point(|shown| page(report, *shown).len() <= max_size),
    )
}

fn page(report: &Report, shown: usize) -> String {
    let errors = report.errors.iter().map(|error| {
        [
            "high".into(),
            "the run could not finish".into(),
            Inline::default(),
            code(&error.to_string()),
            Inline::default(),
        ]
    });
    let mut findings = Table::new(["Severity", "Finding", "Location", "Evidence", "Fix"]);
    findings = findings.rows(errors.chain(report.causes.iter().map(row)).take(shown));
    let left_out = report.errors.len() + report.causes.len() - shown;
    if shown + left_out == 0 {
        findings = findings.row(["", "No findings", "", "", ""]);
    }
    let outcomes = checks_by_outcome(report)
        .into_iter()
        .map(|(outcome, names)| [with_code(&outcome), names.join(", ").into()]);
    let notes = report.notes.iter().map(|note| ["note".into(), code(note)]);
    let unjudged = (report.unjudged().into_iter())
        .map(|(reason, names)| [with_code(reason), code(&listed(&names))]);

    let causes = report
        .causes
        .iter()
        .take(shown.saturating_sub(report.errors.len()));
    let outputs = causes.filter_map(|cause| {
        let lines = cause
            .witness()
            .evidence
            .as_ref()?
            .underlined
            .as_ref()?
            .with_carets();
        let subject = subject(cause, report.command);
        Some(format!(
            "{subject}\n  > {}\n",
            lines.replace('\n', "\n  > ")
        ))
    });
    let outputs = outputs.collect::<Vec<_>>().join("\n");

    Card::new("md-gate")
        .note(report.sentence())
        .section(if report.accepted.is_empty() {
            "Findings"
        } else {
            "New findings, not in the baseline"
        })
        .table(&findings)
        .note((left_out > 0).then(|| {
            format!(
                "Left out to fit the size limit: {}.",
                counted(left_out, "cause")
            )
        }))
        .section("Output that is read as Markdown")
        .fence(outputs, "text")
        .section("Checks")
        .table(&Table::new(["Outcome", "Checks"]).rows(outcomes.chain(unjudged).chain(notes)))
        .note(provenance(report))
        .to_string()
}

fn row(cause: &Cause) -> [Inline; 5] {
    let mut what = code(cause.worst().rule.name())
        .and("in")
        .and(code(&cause.formatter));
    if let Some(field) = &cause.field {
        what = what.and("at").and(code(field));
    }
    let contexts: Vec<&str> = cause.contexts.iter().map(|it| it.name()).collect();
    // An underlined output has a section of its own.
    let evidence = (of_cause(cause).into_iter())
        .filter(|(_, text)| !text.trim().is_empty() && !text.contains('\n'));
    let evidence = evidence.fold(Inline::default(), |all, (label, text)| {
        all.and(format!("{label}:")).and(code(&text))
    });
    [
        format!("{} {}", cause.severity, cause.level).into(),
        what.and((!contexts.is_empty()).then(|| format!("({})", contexts.join(", ")))),
        code(&cause.location.to_string()),
        evidence,
        with_code(&cause.printable_fix().replace('\n', " ")),
    ]
}

fn code(text: &str) -> Inline {
    escape::code(&clip_middle(&printable(text), END_CHARS, END_CHARS)).into()
}

/// A sentence of ours, in which backticks mark code.
fn with_code(sentence: &str) -> Inline {
    Escaper::new(Target::Github)
        .inline(&printable(sentence))
        .into()
}
