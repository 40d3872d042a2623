//! A subcommand that makes its own findings, and shares the gate's config, baseline and reports.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ArgMatches;
use md_gate_engine::{Error, Location, Settings, matches_field};
use md_gate_io::config::{AuditConfig, Config};
use md_gate_judge::{Level, Limits, Profile, Rule};

use super::args::{FieldArgs, ReportArgs};
use super::exit::report_on;
use crate::gate::Options;
use crate::report::{Job, Report, checks};
use crate::store::Entry;

/// The config and options of a `lint` or an `audit`.
pub struct Session {
    config: Config,
    options: Options,
    settings: Settings,
}

impl Session {
    /// Lets `work` fill a report, and writes it. `work` says which baseline entries it covered,
    /// by their formatter. Without `fields` there is no baseline. `files` are those that the
    /// command line names.
    pub fn run<C: Fn(&str) -> bool>(
        job: Job,
        args: &ReportArgs,
        fields: Option<&FieldArgs>,
        files: &[PathBuf],
        matches: &ArgMatches,
        work: impl FnOnce(&Self, &mut Report) -> C,
    ) -> ExitCode {
        report_on(args, matches, job, false, files, |config| {
            let options = args.options(job, fields);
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
        .into()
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

    /// An error for a glob of `--fail-unresolved` that names none of `values`, each with its owner.
    pub fn unmatched_glob(&self, values: &[(&str, &str)]) -> Option<Error> {
        let mut globs = (self.settings.fail_unresolved.iter()).filter(|glob| glob.pattern() != "*");
        let glob = globs.find(|glob| {
            !values
                .iter()
                .any(|(owner, value)| matches_field(glob, owner, value))
        })?;
        Some(Error::new(format_args!(
            "`--fail-unresolved {glob}` matches no file, function or value"
        )))
    }

    /// The `[audit]` table.
    pub fn audit(&self) -> &AuditConfig {
        &self.config.audit
    }

    /// The globs under `audit.trusted`, each with its line.
    pub fn trusted_fields(&self) -> &[(String, Location)] {
        &self.config.trusted_fields
    }

    fn settle(
        &self,
        report: &mut Report,
        was_examined: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        report.mask();
        let mut baseline = self.options.load_baseline(&self.config)?;
        let is_covered = |entry: &Entry| {
            let is_looked_for = |rule: Rule| self.level(rule) != Level::Off;
            entry.is_from_audit()
                && entry.rule.built_in().is_some_and(is_looked_for)
                && self.settings.selects(entry.context)
                && was_examined(&entry.formatter)
        };
        if self.options.update_baseline && report.errors.is_empty() {
            baseline.update(report, |_| &self.settings.levels, is_covered)?;
        }
        baseline.apply(report, |_| &self.settings.levels, is_covered);
        report.checks.push(self.options.baseline_check(&baseline));
        Ok(())
    }
}
