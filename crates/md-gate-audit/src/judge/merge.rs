//! One finding for each baseline id.

use crate::{Context, Finding, Rule};
use std::collections::BTreeMap;

/// Keeps the first of the findings that share a baseline id, and names the others' lines in it.
pub(super) fn merged(mut findings: Vec<Finding>) -> Vec<Finding> {
    const MAX_LINES_NAMED: usize = 8;
    fn position(finding: &Finding) -> (String, usize, usize, Rule) {
        (
            finding.file.clone(),
            finding.line,
            finding.column,
            finding.rule,
        )
    }
    // A construct has the stricter fix.
    findings.sort_by_cached_key(|it| (it.context == Some(Context::Prose), position(it)));
    let mut groups: BTreeMap<_, (Finding, Vec<usize>)> = BTreeMap::new();
    for finding in findings {
        let line = finding.line;
        let id = (
            finding.file.clone(),
            finding.function.clone(),
            finding.expression.clone(),
            finding.rule,
        );
        let (first, repeats) = groups.entry(id).or_insert((finding, Vec::new()));
        if line != first.line && repeats.last() != Some(&line) {
            repeats.push(line);
        }
    }
    let mut findings: Vec<_> = groups
        .into_values()
        .map(|(mut finding, repeats)| {
            if !repeats.is_empty() {
                let lines: Vec<_> = repeats
                    .iter()
                    .take(MAX_LINES_NAMED)
                    .map(usize::to_string)
                    .collect();
                let plural = if repeats.len() > 1 { "s" } else { "" };
                let more = if repeats.len() > MAX_LINES_NAMED {
                    ", …"
                } else {
                    ""
                };
                finding.observed += &format!(" (again on line{plural} {}{more})", lines.join(", "));
            }
            finding
        })
        .collect();
    findings.sort_by_cached_key(position);
    findings
}
