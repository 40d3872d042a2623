//! How a subcommand ends: its report, its exit code and the next step.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ArgMatches;
use md_gate_engine::{Error, Secrets};
use md_gate_io::config::Config;
use md_gate_judge::{Profile, Rule};

use super::args::ReportArgs;
use super::commit;
use super::output::{Outputs, tell};
use crate::report::{Finding, Job, Report, Verdict, checks};
use crate::store::Corpus;

const COULD_NOT_BE_DONE: u8 = 2;

/// 0, or 2 after the error is told.
pub fn exit_code(result: Result<(), Error>) -> ExitCode {
    result.map_or_else(|error| fail(&error), |()| 0).into()
}

fn fail(error: &Error) -> u8 {
    let error = Secrets::of_environment(std::env::vars_os()).masked_error(error);
    tell(&format!("error: {error}"));
    COULD_NOT_BE_DONE
}

/// Writes the report that `work` makes, and gives its exit code. `work` also reads `files`.
pub(super) fn report_on(
    args: &ReportArgs,
    matches: &ArgMatches,
    job: Job,
    is_list: bool,
    files: &[PathBuf],
    work: impl FnOnce(Config) -> Result<Report, Error>,
) -> u8 {
    let unfinished = |error| {
        let mut report = Report::new(job, args.profile.unwrap_or(Profile::Github));
        report.errors.push(error);
        report.checks = checks(&report, |rule| report.profile.level(rule), &[]);
        report
    };
    let run = || {
        let mut outputs = Outputs::new(args, matches)?;
        outputs.is_list = is_list;
        let config = args.config.load();
        outputs.reserve(&unfinished(Error::new("the run did not finish")), || {
            let mut inputs = (config.as_ref())
                .map_or_else(|_| args.config.likely_inputs(), Corpus::and_other_inputs);
            inputs.files.extend_from_slice(files);
            inputs
        })?;
        let mut report = config.and_then(work).unwrap_or_else(unfinished);
        report.mask();
        report.commit = commit::current();
        let written = outputs.write(&report);
        report
            .errors
            .iter()
            .for_each(|error| tell(&format!("error: {error}")));
        written.map(|()| report)
    };
    let report: Report = match run() {
        Ok(report) => report,
        Err(error) => return fail(&error),
    };
    // `list` is a view. It fails only for what `--fail-unresolved` asks about.
    let fails_a_list = |finding: &Finding| finding.is(Rule::Unresolved) && finding.field.is_some();
    match report.verdict {
        Verdict::Error => COULD_NOT_BE_DONE,
        Verdict::Fail if !is_list || report.findings.iter().any(fails_a_list) => {
            if let Some(cause) = report.causes.first() {
                tell(&next_step(cause.worst(), job));
            }
            1
        }
        Verdict::Fail | Verdict::Pass => 0,
    }
}

fn next_step(finding: &Finding, job: Job) -> String {
    const ACCEPT: &str = "`--update-baseline` accepts today's findings";
    let rule = finding
        .rule
        .built_in()
        .map_or(String::new(), |rule| format!(" {rule}"));
    let explain = format!("`explain{rule}` says more");
    // Only a name that no shell would act on is offered for pasting.
    let name = &finding.formatter;
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-./:".contains(c));
    match job {
        Job::Lint => format!("note: {explain}."),
        _ if !finding.can_be_accepted() => format!("note: {explain}."),
        Job::Check | Job::Replay if is_plain && !finding.is(Rule::Unreached) => {
            format!("note: `--only {name}` repeats the first error, {explain}, and {ACCEPT}.")
        }
        Job::Check | Job::Replay | Job::Audit => format!("note: {explain}, and {ACCEPT}."),
    }
}
