//! The baseline: faults that are known and accepted, each with its witness.

use std::collections::{BTreeMap, BTreeSet};

use md_gate_judge::{Context, Level, Rule};
use serde::{Deserialize, Serialize};

use super::{Confined, FORMAT_VERSION, Stored, Witness, parse_versioned};
use crate::error::Error;
use crate::fill::Shape;
use crate::location::Location;
use crate::report::{Finding, Partner, Report, RuleId, finding_id, to_json};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u64,
    accepted: Vec<Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub(crate) formatter: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) field: Option<String>,
    pub(crate) rule: RuleId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) context: Option<Context>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    input: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    with: Vec<Partner>,
    #[serde(default, skip_serializing_if = "Shape::is_empty")]
    shape: Shape,
    /// Set once the run has replayed the witness and seen it fail.
    #[serde(skip)]
    pub(crate) still_fails: bool,
}

impl Entry {
    fn of(finding: &Finding) -> Self {
        Self {
            formatter: finding.formatter.clone(),
            field: finding.field.clone(),
            rule: finding.rule.clone(),
            context: finding.context,
            input: finding.input.clone(),
            with: finding.with.clone(),
            shape: finding.shape.clone(),
            still_fails: false,
        }
    }

    pub(crate) fn id(&self) -> String {
        finding_id(&self.formatter, self.field.as_deref(), self.rule.name())
    }

    pub(crate) fn stored(&self) -> Option<Stored> {
        let witness = Witness {
            input: self.input.clone()?,
            with: self.with.clone(),
            shape: self.shape.clone(),
        };
        Some(Stored {
            field: self.field.clone()?,
            witness,
            only_rule: self.rule.built_in(),
        })
    }
}

pub(crate) struct Baseline {
    path: Confined,
    pub(crate) entries: Vec<Entry>,
    /// The line on which each entry names its formatter.
    lines: Vec<usize>,
}

impl Baseline {
    pub(crate) fn empty(path: &Confined) -> Self {
        Self {
            path: path.clone(),
            entries: Vec::new(),
            lines: Vec::new(),
        }
    }

    /// A missing file accepts nothing.
    pub(crate) fn load(path: &Confined) -> Result<Self, Error> {
        let mut baseline = Self::empty(path);
        if path.exists()? {
            let text = path.read(None)?;
            baseline.entries = parse_versioned::<File>(&path.shown, &text)?.accepted;
            let starts = text
                .lines()
                .zip(1..)
                .filter(|(line, _)| line.trim_start().starts_with("\"formatter\""));
            baseline.lines = starts.map(|(_, number)| number).collect();
        }
        Ok(baseline)
    }

    /// Accepts every finding of `report`, and drops the covered entries that excuse none.
    pub(crate) fn update(
        &mut self,
        report: &Report,
        is_covered: impl Fn(&Entry) -> bool,
    ) -> Result<(), Error> {
        let findings = || {
            report
                .findings
                .iter()
                .filter(|finding| finding.can_be_accepted())
        };
        let found: BTreeSet<&str> = findings().map(|finding| finding.id.as_str()).collect();
        // Another shard may have written the file since it was read. Its changes stay.
        let _lock = self.path.lock()?;
        let read: BTreeMap<String, bool> = (self.entries.iter())
            .map(|entry| (entry.id(), entry.still_fails))
            .collect();
        *self = Self::load(&self.path)?;
        for entry in &mut self.entries {
            entry.still_fails = read.get(&entry.id()) == Some(&true);
        }
        // A witness that still fails stays, so that the diff shows only what changed.
        self.entries.retain(|entry| {
            !is_covered(entry) || (entry.still_fails && found.contains(entry.id().as_str()))
        });
        let mut known: BTreeSet<String> = self.entries.iter().map(Entry::id).collect();
        self.entries.extend(
            findings()
                .filter(|finding| known.insert(finding.id.clone()))
                .map(Entry::of),
        );
        self.entries.sort_by(|a, b| {
            (&a.formatter, &a.field, a.rule.name()).cmp(&(&b.formatter, &b.field, b.rule.name()))
        });
        self.path.write(&to_json(&File {
            version: FORMAT_VERSION,
            accepted: self.entries.clone(),
        }))
    }

    /// Moves the findings that have an entry to `accepted`, and reports the covered entries
    /// that excuse nothing.
    pub(crate) fn apply(
        &self,
        report: &mut Report,
        stale_level: Level,
        is_covered: impl Fn(&Entry) -> bool,
    ) {
        let known: BTreeSet<String> = self.entries.iter().map(Entry::id).collect();
        let is_accepted =
            |finding: &Finding| finding.can_be_accepted() && known.contains(&finding.id);
        (report.accepted, report.findings) = std::mem::take(&mut report.findings)
            .into_iter()
            .partition(is_accepted);

        let used: BTreeSet<&str> = report
            .accepted
            .iter()
            .map(|finding| finding.id.as_str())
            .collect();
        let is_stale = |entry: &Entry| {
            is_covered(entry) && !entry.still_fails && !used.contains(entry.id().as_str())
        };
        let stale = self
            .entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| stale_level != Level::Off && is_stale(entry));
        report.findings.extend(stale.map(|(index, entry)| {
            let location = Location::new(
                &self.path.shown,
                self.lines.get(index).copied().unwrap_or(1),
            );
            let observed = format!(
                "the baseline accepts `{}`, which no longer occurs",
                entry.rule
            );
            Finding::new(
                &entry.formatter,
                entry.field.clone(),
                Rule::StaleDeclaration,
                stale_level,
                observed,
                location,
            )
        }));
    }
}
