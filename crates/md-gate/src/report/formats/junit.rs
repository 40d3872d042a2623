//! JUnit XML: a suite for each formatter, and a case for each field.

use std::collections::BTreeMap;

use md_gate_judge::Level;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::plain_text;
use crate::report::{Cause, CheckStatus, FieldStatus, FormatterStatus, Report, causes, printable};

/// The case for what is about no single field.
const WHOLE: &str = "(whole output)";

#[derive(Default)]
struct Case<'r> {
    causes: Vec<&'r Cause>,
    /// Why it is no pass, even without a cause.
    skipped: Option<String>,
}

pub(crate) fn render(report: &Report) -> String {
    let accepted = causes(&report.accepted);
    let mut suites: BTreeMap<&str, BTreeMap<&str, Case<'_>>> = BTreeMap::new();
    for formatter in &report.formatters {
        let cases = suites.entry(&formatter.name).or_default();
        let is_unjudged = matches!(
            formatter.status,
            FormatterStatus::Unresolved | FormatterStatus::Error | FormatterStatus::Skipped
        );
        cases.entry(WHOLE).or_default().skipped = is_unjudged.then(|| formatter.status_in_words());
        for field in &formatter.fields {
            cases.entry(&field.path).or_default().skipped = (field.status != FieldStatus::Pass)
                .then(|| report.status_in_words(formatter, field));
        }
    }
    let all = (report.causes.iter().map(|cause| (cause, true)))
        .chain(accepted.iter().map(|cause| (cause, false)));
    for (cause, is_open) in all {
        let case = suites
            .entry(&cause.formatter)
            .or_default()
            .entry(cause.field.as_deref().unwrap_or(WHOLE))
            .or_default();
        if is_open {
            case.causes.push(cause);
        } else if cause.level == Level::Error {
            case.skipped
                .get_or_insert_with(|| "fail: accepted by the baseline".to_owned());
        }
    }

    let mut junit = quick_junit::Report::new("md-gate");
    for (name, cases) in suites {
        let mut suite = TestSuite::new(printable(name));
        suite.add_test_cases(
            cases
                .iter()
                .map(|(field, case)| test_case(name, field, case, report)),
        );
        junit.add_test_suite(suite);
    }
    junit.add_test_suite(run_suite(report));
    junit.to_string().expect("writing to memory does not fail")
}

fn test_case(suite: &str, name: &str, case: &Case<'_>, report: &Report) -> TestCase {
    let text = |cause: &&Cause| {
        let heading = printable(&format!(
            "{}[{}] at {}",
            cause.level,
            cause.worst().rule,
            cause.location
        ));
        format!("{heading}\n{}\n", plain_text(cause, report.command))
    };
    let texts = case.causes.iter().map(text).collect::<Vec<_>>().join("\n");
    let error = case.causes.iter().find(|cause| cause.level == Level::Error);
    let mut status = match (error, &case.skipped) {
        (Some(_), _) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        (None, Some(why)) => skipped(why),
        (None, None) => TestCaseStatus::success(),
    };
    if let Some(error) = error {
        status
            .set_type(printable(error.worst().rule.name()))
            .set_message(error.summary())
            .set_description(texts.as_str());
    }
    let mut test_case = TestCase::new(printable(name), status);
    test_case.set_classname(printable(suite));
    if error.is_none() && !texts.is_empty() {
        test_case.set_system_out(texts);
    }
    test_case
}

/// What kept the run from finishing, and the checks that did not run.
fn run_suite(report: &Report) -> TestSuite {
    let errors = report.errors.iter().zip(1..).map(|(error, number)| {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(printable(&error.to_string()));
        TestCase::new(format!("error {number}"), status)
    });
    let unrun = report
        .checks
        .iter()
        .filter(|check| check.status == CheckStatus::Skipped);
    let unrun = unrun.map(|check| {
        TestCase::new(
            printable(&check.name),
            skipped(check.reason.unwrap_or_default()),
        )
    });
    let mut suite = TestSuite::new("(md-gate)");
    suite.add_test_cases(errors.chain(unrun));
    suite
}

fn skipped(why: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(printable(why));
    status
}
