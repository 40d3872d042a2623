//! One finding for each baseline id.

use super::wording;
use crate::{Context, Finding, Rule};
use std::collections::BTreeMap;

const MAX_LINES_NAMED: usize = 8;

/// Keeps the first of the findings that share a baseline id, and names the others in it.
pub(super) fn merged(mut findings: Vec<Finding>) -> Vec<Finding> {
    // A construct says more than prose does.
    findings.sort_by_cached_key(|it| (it.context == Some(Context::Prose), position(it)));
    let mut groups: BTreeMap<_, Vec<Finding>> = BTreeMap::new();
    for finding in findings {
        let id = (
            finding.file.clone(),
            finding.function.clone(),
            finding.expression.clone(),
            finding.rule,
        );
        groups.entry(id).or_default().push(finding);
    }
    let groups = groups.values().filter_map(|group| group.split_first());
    let mut findings = Vec::from_iter(groups.map(|(first, repeats)| Finding {
        observed: first.observed.clone() + &other_lines(first, repeats),
        fix: first.fix.clone() + &other_fixes(first, repeats),
        ..first.clone()
    }));
    findings.sort_by_cached_key(position);
    findings
}

fn position(finding: &Finding) -> (String, usize, usize, Rule) {
    (
        finding.file.clone(),
        finding.line,
        finding.column,
        finding.rule,
    )
}

fn other_lines(first: &Finding, repeats: &[Finding]) -> String {
    let others = repeats.iter().filter(|it| it.line != first.line);
    let mut lines = Vec::from_iter(others.map(|it| it.line.to_string()));
    lines.dedup();
    if lines.len() > MAX_LINES_NAMED {
        lines.splice(MAX_LINES_NAMED.., ["…".to_owned()]);
    }
    match &lines[..] {
        [] => String::new(),
        [line] => format!(" (again on line {line})"),
        _ => format!(" (again on lines {})", lines.join(", ")),
    }
}

/// One escaper does not suit every place, so each other one is named at its first.
fn other_fixes(first: &Finding, repeats: &[Finding]) -> String {
    let mut given = vec![&first.fix];
    let mut text = String::new();
    for repeat in repeats.iter().filter(|it| it.rule == Rule::UnescapedValue) {
        if let (Some(context), false) = (repeat.context, given.contains(&&repeat.fix)) {
            text += &wording::elsewhere(context, repeat.line, &repeat.fix);
            given.push(&repeat.fix);
        }
    }
    text
}
