//! Which checks ran. One that did not is skipped, never passed.

use md_gate_judge::{Level, Rule};

use super::{Check, CheckStatus, Finding, Job, Report};

/// One check for each built-in rule, and for each rule in `own`.
pub(crate) fn checks(report: &Report, level: impl Fn(Rule) -> Level, own: &[&str]) -> Vec<Check> {
    let built_in = Rule::ALL
        .iter()
        .map(|rule| (rule.name(), applies(*rule, report.command), level(*rule)));
    let own = own
        .iter()
        .map(|name| (*name, report.command == Job::Check, Level::Error));
    let each = built_in.chain(own).map(|(name, applies, level)| {
        let of_rule = |finding: &&Finding| finding.rule.name() == name;
        let (status, reason) = match report
            .findings
            .iter()
            .filter(of_rule)
            .map(|finding| finding.level)
            .min()
        {
            Some(Level::Error) => (CheckStatus::Failed, None),
            Some(_) => (CheckStatus::Warned, None),
            None if report.accepted.iter().any(|finding| of_rule(&finding)) => {
                (CheckStatus::Accepted, None)
            }
            None if !applies => (CheckStatus::Skipped, Some("not part of this command")),
            None if level == Level::Off => (CheckStatus::Skipped, Some("turned off")),
            None if !report.errors.is_empty() => {
                (CheckStatus::Skipped, Some("the run did not finish"))
            }
            None if report.formatters.is_empty() => {
                (CheckStatus::Skipped, Some("nothing was checked"))
            }
            None => (CheckStatus::Passed, None),
        };
        Check {
            name: name.to_owned(),
            status,
            reason,
        }
    });
    each.collect()
}

fn applies(rule: Rule, job: Job) -> bool {
    match job {
        Job::Check => rule.is_in_check(),
        Job::Replay => rule.is_in_check() && (rule.is_about_values() || !rule.is_about_documents()),
        Job::Lint => rule.is_about_documents(),
        Job::Audit => rule.is_in_audit(),
    }
}
