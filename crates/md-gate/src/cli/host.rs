//! What a binary needs to offer the gate's subcommands, and to add others that make a report.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgMatches, Parser, Subcommand};
use md_gate_judge::{Level, Limits, Profile, Rule};

pub use super::args::{CheckArgs, ConfigArgs, FieldArgs, ReportArgs};
use super::output::Outputs;
pub use super::output::{print, tell, write_file};
use super::{check, commit, explain};
use crate::config::Config;
pub use crate::config::{AuditConfig, AuditEscaper};
pub use crate::error::Error;
use crate::formatter::Formatter;
use crate::gate::Options;
use crate::registry::registered;
pub use crate::report::{
    Evidence, FieldReport, FieldStatus, Finding, FormatterReport, FormatterStatus, Job, Location,
    Report,
};
use crate::report::{Verdict, checks, formats};
use crate::run::Settings;
use crate::store::Entry;
pub use crate::store::read_text;

/// The first line of `--help`.
pub const ABOUT: &str =
    "Finds the values that break a program's Markdown output. With no subcommand, runs `check`";

const COULD_NOT_BE_DONE: u8 = 2;

/// The subcommands that every gate has.
#[derive(Debug, Subcommand)]
pub enum GateCommand {
    /// Fill each formatter with hostile values, and report what breaks
    Check(CheckArgs),
    /// Try only the inputs in the corpus
    Replay(CheckArgs),
    /// Show each formatter's fields, with their contexts and status
    List(CheckArgs),
    /// Describe a rule, or all of them
    Explain {
        /// Such as text-lost
        rule: Option<Rule>,
        #[command(flatten)]
        #[expect(
            missing_docs,
            reason = "accepted and ignored, as an xtask always passes them"
        )]
        config: ConfigArgs,
    },
}

/// Parses the process's arguments. With no subcommand they are those of `check`.
pub fn parse<P: Parser>() -> (P, ArgMatches) {
    let mut args: Vec<OsString> = std::env::args_os().collect();
    let is_option_of_check = |arg: &OsString| {
        arg.as_encoded_bytes().starts_with(b"-")
            && !["-h", "--help", "-V", "--version"]
                .iter()
                .any(|own| arg == own)
    };
    if args.get(1).is_none_or(is_option_of_check) {
        args.insert(args.len().min(1), "check".into());
    }
    let matches = P::command().bin_name("md-gate").get_matches_from(args);
    (
        P::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()),
        matches,
    )
}

impl GateCommand {
    /// Runs on every registered formatter and configured command.
    pub fn run(&self, matches: &ArgMatches) -> ExitCode {
        let (args, job) = match self {
            Self::Check(args) | Self::List(args) => (args, Job::Check),
            Self::Replay(args) => (args, Job::Replay),
            Self::Explain { rule, .. } => {
                return exit_code(print(
                    &rule.map_or_else(explain::reference, explain::explanation),
                ));
            }
        };
        let is_list = matches!(self, Self::List(_));
        report_on(&args.report, matches, job, is_list, || {
            check::run(args, job, registered())
        })
    }
}

/// Runs `check` on `formatters` and writes nothing, for the benchmark.
pub fn check_quietly(args: &CheckArgs, formatters: Vec<Formatter>) -> Result<Report, Error> {
    check::run(args, Job::Check, formatters)
}

/// The `markdown` format of `finding` and `error`, so that the gate can be pointed at itself.
pub fn markdown_report(finding: Finding, error: Error) -> String {
    let mut report = Report::new(Job::Check, Profile::Github);
    (report.findings, report.errors) = (vec![finding], vec![error]);
    report.conclude();
    formats::markdown(&report, usize::MAX)
}

/// 0, or 2 after the error is told.
pub fn exit_code(result: Result<(), Error>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("error: {error}"));
            ExitCode::from(COULD_NOT_BE_DONE)
        }
    }
}

/// The limits that the config sets.
pub fn limits(args: &ConfigArgs) -> Result<Limits, Error> {
    Ok(args.load()?.limits)
}

/// The config and options of a `lint` or an `audit`.
pub struct Session {
    config: Config,
    options: Options,
    settings: Settings,
}

impl Session {
    /// Lets `work` fill a report, and writes it. `work` says which baseline entries it covered,
    /// by their formatter. Without `fields` there is no baseline.
    pub fn run<C: Fn(&str) -> bool>(
        job: Job,
        args: &ReportArgs,
        fields: Option<&FieldArgs>,
        matches: &ArgMatches,
        work: impl FnOnce(&Self, &mut Report) -> C,
    ) -> ExitCode {
        report_on(args, matches, job, false, || {
            let (config, options) = (args.config.load()?, args.options(job, fields));
            let session = Self {
                settings: options.settings(&config),
                config,
                options,
            };
            let mut report = Report::new(job, session.profile());
            let was_examined = work(&session, &mut report);
            if !args.continue_on_error && !report.errors.is_empty() {
                report.errors.truncate(1);
                (report.findings, report.formatters) = (Vec::new(), Vec::new());
            } else if fields.is_some() {
                session.settle(&mut report, was_examined)?;
            }
            report
                .checks
                .extend(checks(&report, |rule| session.level(rule), &[]));
            report.conclude();
            Ok(report)
        })
    }

    /// The profile of this run.
    pub fn profile(&self) -> Profile {
        self.settings.profile
    }

    /// The limits of this run.
    pub fn limits(&self) -> &Limits {
        &self.settings.limits
    }

    /// The level of `rule` in this run.
    pub fn level(&self, rule: Rule) -> Level {
        self.settings.level(rule)
    }

    /// Whether `--fail-unresolved` names this value.
    pub fn must_resolve(&self, owner: &str, value: &str) -> bool {
        self.settings.must_resolve(owner, value)
    }

    /// The `[audit]` table.
    pub fn audit(&self) -> &AuditConfig {
        &self.config.audit
    }

    fn settle(
        &self,
        report: &mut Report,
        was_examined: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let mut baseline = self.options.load_baseline(&self.config)?;
        let is_covered = |entry: &Entry| {
            let is_looked_for = |rule: Rule| rule.is_from_audit() && self.level(rule) != Level::Off;
            entry.built_in_rule().is_some_and(is_looked_for)
                && self.settings.selects(entry.context)
                && was_examined(&entry.formatter)
        };
        if self.options.update_baseline {
            baseline.update(report, is_covered)?;
        }
        baseline.apply(report, self.level(Rule::StaleDeclaration), is_covered);
        report.checks.push(self.options.baseline_check(&baseline));
        Ok(())
    }
}

fn report_on(
    args: &ReportArgs,
    matches: &ArgMatches,
    job: Job,
    is_list: bool,
    work: impl FnOnce() -> Result<Report, Error>,
) -> ExitCode {
    let unfinished = |error| {
        let mut report = Report::new(job, args.profile.unwrap_or(Profile::Github));
        report.errors.push(error);
        report.checks = checks(&report, |rule| report.profile.level(rule), &[]);
        report
    };
    let run = || {
        let mut outputs = Outputs::new(args, matches)?;
        outputs.is_list = is_list;
        outputs.reserve(&unfinished(Error::new("the run did not finish")))?;
        let mut report = work().unwrap_or_else(unfinished);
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
        Err(error) => return exit_code(Err(error)),
    };
    // `list` is a view. It fails only for what `--fail-unresolved` asks about.
    let fails_a_list = |finding: &Finding| finding.is(Rule::Unresolved) && finding.field.is_some();
    match report.verdict {
        Verdict::Error => ExitCode::from(COULD_NOT_BE_DONE),
        Verdict::Fail if !is_list || report.findings.iter().any(fails_a_list) => {
            if let Some(finding) = report
                .findings
                .iter()
                .find(|finding| finding.level == Level::Error)
            {
                tell(&next_step(finding, job));
            }
            ExitCode::FAILURE
        }
        Verdict::Fail | Verdict::Pass => ExitCode::SUCCESS,
    }
}

fn next_step(finding: &Finding, job: Job) -> String {
    const ACCEPT: &str = "`--update-baseline` accepts today's findings";
    let rule = finding
        .built_in_rule()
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
        Job::Check | Job::Replay if is_plain => {
            format!("note: `--only {name}` repeats the first error, {explain}, and {ACCEPT}.")
        }
        Job::Check | Job::Replay | Job::Audit => format!("note: {explain}, and {ACCEPT}."),
    }
}
