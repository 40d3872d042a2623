//! The report. Its JSON form is the authority, and every other format is made from it.

mod cause;
mod checks;
mod details;
pub(crate) mod gaps;
pub(crate) mod human;
mod json;
pub(crate) mod list;
mod masking;
mod status;

#[cfg(feature = "cli")]
pub(crate) mod formats;

use std::collections::BTreeMap;

pub(crate) use cause::{Cause, causes, is_fields_rule};
pub(crate) use checks::checks;
pub(crate) use json::{to_json, to_json_line};
pub use md_gate_engine::report::*;
use md_gate_engine::{Error, Secrets};
use md_gate_judge::{Level, Profile};
use serde::{Serialize, Serializer};

const REPORT_VERSION: u32 = 1;

/// Everything that a run found, and everything that it did not look at.
#[derive(Debug, Serialize)]
pub struct Report {
    version: u32,
    pub(crate) verdict: Verdict,
    pub(crate) tool: Component,
    pub(crate) command: Job,
    pub(crate) profile: Profile,
    pub(crate) seed: Option<u64>,
    pub(crate) commit: Option<String>,
    pub(crate) readers: Vec<Component>,
    pub(crate) summary: Summary,
    pub(crate) checks: Vec<Check>,
    pub(crate) commands: Vec<CommandOutcome>,
    /// What was examined: formatters, or for `lint` files, or for `audit` functions.
    pub formatters: Vec<FormatterReport>,
    /// What explains `findings`, once the report is concluded.
    pub(crate) causes: Vec<Cause>,
    /// Findings that the baseline does not accept.
    #[serde(serialize_with = "serialize_distinct")]
    pub findings: Vec<Finding>,
    #[serde(serialize_with = "serialize_distinct")]
    pub(crate) accepted: Vec<Finding>,
    /// Why the job, or a part of it, could not be done.
    pub errors: Vec<Error>,
    /// What it could not look at.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What it must not show.
    #[serde(skip)]
    pub(crate) secrets: Secrets,
}

/// The subcommand that made a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each is its subcommand")]
pub enum Job {
    #[default]
    Check,
    Replay,
    Lint,
    Audit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Pass,
    Fail,
    Error,
}

#[derive(Debug, Serialize)]
pub(crate) struct Component {
    pub(crate) name: String,
    pub(crate) version: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Summary {
    pub(crate) formatters: usize,
    pub(crate) fields: usize,
    pub(crate) unresolved_fields: usize,
    pub(crate) errors: usize,
    pub(crate) warnings: usize,
    pub(crate) accepted: usize,
}

/// A rule, or a source of inputs.
#[derive(Debug, Serialize)]
pub(crate) struct Check {
    pub(crate) name: String,
    pub(crate) status: CheckStatus,
    /// Why it was skipped.
    pub(crate) reason: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CheckStatus {
    Failed,
    Warned,
    Accepted,
    Passed,
    Ran,
    Skipped,
}

impl Job {
    /// What this job calls a formatter, and a field.
    fn nouns(self) -> (&'static str, &'static str) {
        match self {
            Self::Check | Self::Replay => ("formatter", "field"),
            Self::Lint => ("file", ""),
            Self::Audit => ("function", "value"),
        }
    }
}

impl Component {
    fn of((name, version): (&str, &str)) -> Self {
        Self {
            name: name.to_owned(),
            version: Some(version.to_owned()),
        }
    }
}

impl Check {
    /// A source of inputs, which has no findings of its own.
    pub(crate) fn source(name: &str, skipped_because: Option<&'static str>) -> Self {
        Self {
            name: name.to_owned(),
            status: skipped_because.map_or(CheckStatus::Ran, |_| CheckStatus::Skipped),
            reason: skipped_because,
        }
    }
}

impl Report {
    /// A report of nothing. Its verdict is `error` until it is [concluded](Self::conclude).
    pub(crate) fn new(command: Job, profile: Profile) -> Self {
        let mut report = Self {
            version: REPORT_VERSION,
            verdict: Verdict::Error,
            tool: Component::of(("md-gate", env!("CARGO_PKG_VERSION"))),
            command,
            profile,
            seed: None,
            commit: None,
            readers: Vec::new(),
            summary: Summary::default(),
            checks: Vec::new(),
            commands: Vec::new(),
            formatters: Vec::new(),
            causes: Vec::new(),
            findings: Vec::new(),
            accepted: Vec::new(),
            errors: Vec::new(),
            notes: Vec::new(),
            secrets: Secrets::of_environment(std::env::vars_os()),
        };
        if command != Job::Audit {
            report.add_readers(profile);
        }
        report
    }

    /// Lists the built-in readers of `profile`.
    pub(crate) fn add_readers(&mut self, profile: Profile) {
        for reader in profile.readers().map(Component::of) {
            if self.readers.iter().all(|known| known.name != reader.name) {
                self.readers.push(reader);
            }
        }
    }

    /// The profile that `formatter` was judged under.
    #[cfg(feature = "cli")]
    pub(crate) fn profile_of(&self, formatter: &str) -> Profile {
        let own = self.formatters.iter().find(|each| each.name == formatter);
        own.and_then(|it| it.profile).unwrap_or(self.profile)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn note_unmeasured(&mut self, why: &str) {
        let note = format!("coverage of the Rust formatters was not measured: {why}");
        self.notes.push(note);
    }

    /// It is known only once every formatter has its status.
    pub(crate) fn add_unreached(&mut self, finding: Finding) {
        let mut formatters = self.formatters.iter_mut();
        let own = formatters.find(|it| it.name == finding.formatter);
        if let Some(own) = own.filter(|it| it.status == FormatterStatus::Pass)
            && finding.level == Level::Error
        {
            own.status = FormatterStatus::Fail;
        }
        self.findings.push(finding);
    }

    /// Orders the findings, and works out the causes, the summary and the verdict.
    pub(crate) fn conclude(&mut self) {
        self.findings.sort_by(Finding::order);
        self.accepted.sort_by(Finding::order);
        self.causes = causes(&self.findings);
        let fields = || {
            self.formatters
                .iter()
                .flat_map(|formatter| &formatter.fields)
        };
        let errors = distinct(&self.findings)
            .filter(|finding| finding.level == Level::Error)
            .count();
        self.summary = Summary {
            formatters: self.formatters.len(),
            fields: fields().count(),
            unresolved_fields: fields()
                .filter(|field| field.status == FieldStatus::Unresolved)
                .count(),
            errors,
            warnings: distinct(&self.findings).count() - errors,
            accepted: distinct(&self.accepted).count(),
        };
        self.verdict = match (self.errors.is_empty(), errors) {
            (false, _) => Verdict::Error,
            (true, 0) => Verdict::Pass,
            (true, _) => Verdict::Fail,
        };
    }

    pub(crate) fn skipped(&self) -> impl Iterator<Item = &FormatterReport> {
        (self.formatters.iter()).filter(|each| each.status == FormatterStatus::Skipped)
    }

    /// The tools of which all or a part was not judged, by the reason.
    pub(crate) fn unjudged(&self) -> BTreeMap<&str, Vec<String>> {
        let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for each in &self.formatters {
            if let Some(reason) = &each.reason {
                by_reason
                    .entry(reason)
                    .or_default()
                    .push(printable(&each.name));
            }
        }
        by_reason
    }

    /// The outcome in one sentence, made of numbers and fixed words only. It counts causes.
    pub(crate) fn sentence(&self) -> String {
        let Summary {
            formatters,
            fields,
            unresolved_fields,
            ..
        } = self.summary;
        let errors = (self.causes).partition_point(|cause| cause.level == Level::Error);
        let (warnings, accepted) = (self.causes.len() - errors, causes(&self.accepted).len());
        let verdict = match self.verdict {
            Verdict::Pass if self.command == Job::Audit && formatters == 0 => {
                return "md-gate found no Markdown in this source, so it checked nothing."
                    .to_owned();
            }
            Verdict::Pass => "passed",
            Verdict::Fail => "failed",
            Verdict::Error if formatters == 0 => return "md-gate could not run.".to_owned(),
            Verdict::Error => "did not finish",
        };
        let (subject, part) = self.command.nouns();
        let skipped = self.skipped().count();
        let mut sentence = format!(
            "md-gate {verdict} with {} and {} in {}",
            counted(errors, "error"),
            counted(warnings, "warning"),
            counted(formatters - skipped, subject),
        );
        if self.command != Job::Lint {
            sentence += &format!(
                " ({}, {unresolved_fields} unresolved)",
                counted(fields, part)
            );
        }
        if skipped > 0 {
            sentence += &format!("; {} not judged", counted(skipped, "more tool"));
        }
        if accepted > 0 {
            sentence += &format!("; the baseline accepts {accepted} more");
        }
        sentence += ".";
        if (self.verdict, self.command) == (Verdict::Pass, Job::Check) {
            sentence += &self.coverage();
        }
        sentence
    }

    fn coverage(&self) -> String {
        let measured = Vec::from_iter(self.formatters.iter().filter_map(|it| it.branches));
        let unmeasured = self.formatters.len() - self.skipped().count() - measured.len();
        let ran: usize = measured.iter().map(|it| it.ran).sum();
        let total: usize = measured.iter().map(|it| it.total).sum();
        match (measured.len(), unmeasured) {
            (0, _) => " Coverage was not measured.".to_owned(),
            (_, 0) => format!(" Branches that ran: {ran} of {total}."),
            _ => format!(
                " Branches that ran: {ran} of {total}. Coverage was not measured in {}.",
                counted(unmeasured, "formatter")
            ),
        }
    }
}

fn serialize_distinct<S: Serializer>(all: &[Finding], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(distinct(all))
}
