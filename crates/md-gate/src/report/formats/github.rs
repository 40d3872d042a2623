//! Workflow commands, which GitHub Actions shows as annotations.

use md_gate_judge::Level;

use super::plain_text;
use super::repository::path_from_root;
use crate::report::{Report, printable};

/// GitHub shows ten of each level for a step, so the worst come first.
pub(crate) fn render(report: &Report) -> String {
    let errors = report.errors.iter().map(|error| {
        format!(
            "::error title=md-gate::{}\n",
            message(&printable(&error.to_string()))
        )
    });
    let causes = report.causes.iter().map(|cause| {
        format!(
            "::{} file={},line={},title={}::{}\n",
            if cause.level == Level::Error {
                "error"
            } else {
                "warning"
            },
            property(&path_from_root(&cause.line().file)),
            cause.line().line,
            property(&format!("{}: {}", cause.worst().rule, cause.summary())),
            message(&plain_text(cause, report.command)),
        )
    });
    errors
        .chain(causes)
        .chain([report.sentence() + "\n"])
        .collect()
}

fn message(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(&printable(text))
        .replace(':', "%3A")
        .replace(',', "%2C")
}
