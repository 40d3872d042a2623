//! `md-gate lint`: the rules for a clean render, applied to finished Markdown.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ArgMatches;
use md_gate::__private::host::{
    Error, Evidence, Finding, FormatterReport, FormatterStatus, Job, Location, ReportArgs, Session,
};
use md_gate_judge::{Level, Reading};

use crate::input;

/// Past this many in a file, one rule's findings say nothing new.
const MOST_PER_RULE: usize = 200;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Markdown files; `-` is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

pub(crate) fn run(args: &Args, matches: &ArgMatches) -> ExitCode {
    Session::run(
        Job::Lint,
        &args.report,
        None,
        &args.files,
        matches,
        |session, report| {
            for file in &args.files {
                let status = match lint(file, session) {
                    Ok(findings) => {
                        let fails = findings.iter().any(|finding| finding.level == Level::Error);
                        report.findings.extend(findings);
                        if fails {
                            FormatterStatus::Fail
                        } else {
                            FormatterStatus::Pass
                        }
                    }
                    Err(error) => {
                        report.errors.push(error);
                        FormatterStatus::Error
                    }
                };
                let name = input::name_of(file);
                report.formatters.push(FormatterReport {
                    renders: None,
                    branches: None,
                    reason: None,
                    profile: None,
                    location: Location::new(&name, 1),
                    name,
                    status,
                    fields: Vec::new(),
                });
                if status == FormatterStatus::Error && !args.report.continue_on_error {
                    break;
                }
            }
            |_: &str| false
        },
    )
}

fn lint(file: &Path, session: &Session) -> Result<Vec<Finding>, Error> {
    let (name, limits) = (input::name_of(file), session.limits());
    let text = input::read(file, Some((limits.output_bytes, "limits.output_bytes")))?;
    let reading =
        Reading::new(text, session.profile(), limits).map_err(|limit| Error::at(&name, limit))?;
    let lines: Vec<&str> = reading.source().split('\n').collect();
    let faults: Vec<_> = md_gate_judge::lint(&reading)
        .into_iter()
        .filter(|fault| session.level(fault.rule) != Level::Off)
        .collect();
    let (mut totals, mut counts) = (HashMap::new(), HashMap::new());
    for fault in &faults {
        *totals.entry(fault.rule).or_insert(0_usize) += 1;
    }
    let findings = faults.into_iter().filter_map(|fault| {
        let number = *counts
            .entry(fault.rule)
            .and_modify(|count| *count += 1)
            .or_insert(1_usize);
        let observed = match totals[&fault.rule].checked_sub(number)? {
            _ if number > MOST_PER_RULE => return None,
            later @ 1.. if number == MOST_PER_RULE => {
                format!(
                    "{}; {later} later lines break this rule too",
                    fault.observed
                )
            }
            _ => fault.observed,
        };
        let line = fault.line.unwrap_or(1);
        let finding = Finding::new(
            &name,
            None,
            fault.rule,
            session.level(fault.rule),
            observed,
            Location::new(&name, line),
        );
        Some(Finding {
            fix: fault.remedy.text().to_owned(),
            readers: fault.readers,
            evidence: Some(Evidence::of_line(&lines, line)),
            ..finding.told_apart_by(&number.to_string())
        })
    });
    Ok(findings.collect())
}
