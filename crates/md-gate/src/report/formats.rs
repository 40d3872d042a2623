//! The formats for CI, each made from the same [`Report`](super::Report) as the JSON.

mod github;
mod html;
mod junit;
mod markdown;
mod preview;
mod repository;
mod sarif;

pub(crate) use github::render as github;
pub(crate) use html::render as html;
pub(crate) use junit::render as junit;
pub(crate) use markdown::render as markdown;
pub(crate) use sarif::render as sarif;

use super::details::{Detail, of_cause, subject};
use super::{Cause, Check, CheckStatus, Job, Report, printable};

/// What fits a GitHub comment.
pub(crate) const COMMENT_BYTES: u32 = 65_000;

/// A cause's labelled lines, from its subject to its fix.
fn labelled_lines(cause: &Cause, job: Job) -> Vec<Detail> {
    let (first, last) = (("in", subject(cause, job)), ("fix", cause.printable_fix()));
    let details = [first].into_iter().chain(of_cause(cause));
    details.chain([last]).collect()
}

fn plain_text(cause: &Cause, job: Job) -> String {
    let lines = labelled_lines(cause, job).into_iter();
    lines
        .map(|line| with_label(&line))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Each later line starts with a bar: a CI runner obeys `::command` after mere spaces.
fn with_label((label, text): &Detail) -> String {
    let indent = format!("\n{:>width$} ", "|", width = label.len() + 1);
    format!("{label}: {}", text.replace('\n', &indent))
}

/// The checks' names, grouped by what became of them.
fn checks_by_outcome(report: &Report) -> Vec<(String, Vec<&str>)> {
    let mut checks: Vec<&Check> = report.checks.iter().collect();
    checks.sort_by_key(|check| (check.status, check.reason));
    let groups = checks
        .chunk_by(|a, b| (a.status, a.reason) == (b.status, b.reason))
        .map(|group| {
            let outcome = match group[0].status {
                CheckStatus::Failed => "failed".to_owned(),
                CheckStatus::Warned => "warned".to_owned(),
                CheckStatus::Accepted => "accepted by the baseline".to_owned(),
                CheckStatus::Passed => "passed".to_owned(),
                CheckStatus::Ran => "ran".to_owned(),
                CheckStatus::Skipped => format!("skipped: {}", group[0].reason.unwrap_or_default()),
            };
            (
                outcome,
                group.iter().map(|check| check.name.as_str()).collect(),
            )
        });
    groups.collect()
}

/// Such as "md-gate 0.1.0, comrak 1.4.0, profile github, seed 0".
fn provenance(report: &Report) -> String {
    let components = std::iter::once(&report.tool).chain(&report.readers);
    let mut parts: Vec<String> = (components.map(|each| match &each.version {
        Some(version) => format!("{} {version}", each.name),
        None => each.name.clone(),
    }))
    .collect();
    parts.push(format!("profile {}", report.profile));
    parts.extend(report.seed.map(|seed| format!("seed {seed}")));
    parts.extend(
        report
            .commit
            .as_ref()
            .map(|commit| format!("commit {commit}")),
    );
    printable(&parts.join(", "))
}
