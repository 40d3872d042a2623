//! `md-gate lint`: the rules for a clean render, applied to finished Markdown.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ArgMatches;
use md_gate::__private::host::{
    Error, Evidence, Finding, FormatterReport, FormatterStatus, Job, Location, ReportArgs, Session,
};
use md_gate_judge::{Level, Reading, flaws};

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
    Session::run(Job::Lint, &args.report, None, matches, |session, report| {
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
    })
}

fn lint(file: &Path, session: &Session) -> Result<Vec<Finding>, Error> {
    let (name, limits) = (input::name_of(file), session.limits());
    let text = input::read(file, Some((limits.output_bytes, "limits.output_bytes")))?;
    let reading =
        Reading::new(text, session.profile(), limits).map_err(|limit| Error::at(&name, limit))?;
    let lines: Vec<&str> = reading.source().split('\n').collect();
    let flaws: Vec<_> = flaws(&reading)
        .into_iter()
        .filter(|flaw| session.level(flaw.rule) != Level::Off)
        .collect();
    let (mut totals, mut counts) = (HashMap::new(), HashMap::new());
    for flaw in &flaws {
        *totals.entry(flaw.rule).or_insert(0_usize) += 1;
    }
    let findings = flaws.into_iter().filter_map(|flaw| {
        let number = *counts
            .entry(flaw.rule)
            .and_modify(|count| *count += 1)
            .or_insert(1_usize);
        let observed = match totals[&flaw.rule].checked_sub(number)? {
            _ if number > MOST_PER_RULE => return None,
            later @ 1.. if number == MOST_PER_RULE => {
                format!("{}; {later} later lines break this rule too", flaw.observed)
            }
            _ => flaw.observed,
        };
        let finding = Finding::new(
            &name,
            None,
            flaw.rule,
            session.level(flaw.rule),
            observed,
            Location::new(&name, flaw.line),
        );
        Some(Finding {
            readers: flaw.readers,
            evidence: Some(Evidence::of_line(&lines, flaw.line)),
            ..finding.told_apart_by(&number.to_string())
        })
    });
    Ok(findings.collect())
}
