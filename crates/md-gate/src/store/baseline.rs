//! The baseline: causes that are known and accepted, each in the contexts where it was.

mod entry;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use entry::Entry;
use md_gate_engine::{Error, Location};
use md_gate_io::{Confined, Owner};
use md_gate_judge::{Level, Levels, Rule};
use serde::Deserialize;

use super::parse_versioned;
use crate::report::{FieldStatus, Finding, FormatterReport, Report, to_json_line};

const VERSION: u64 = 4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u64,
    accepted: Vec<Entry>,
}

pub(crate) struct Baseline {
    path: Confined,
    owner: Option<Owner>,
    pub(crate) entries: Vec<Entry>,
    /// Those of other checks, which are only written back.
    foreign: Vec<Entry>,
    /// The entries whose witness the run has replayed and seen to fail.
    pub(crate) still_failing: BTreeSet<usize>,
    /// The line on which each entry names its formatter.
    lines: Vec<usize>,
}

impl Baseline {
    pub(crate) fn empty(path: &Confined) -> Self {
        Self {
            path: path.clone(),
            owner: None,
            entries: Vec::new(),
            foreign: Vec::new(),
            still_failing: BTreeSet::new(),
            lines: Vec::new(),
        }
    }

    /// A missing file accepts nothing.
    pub(crate) fn load(path: &Confined, owner: Option<&Owner>) -> Result<Self, Error> {
        let mut baseline = Self::empty(path);
        baseline.owner = owner.cloned();
        if path.exists()? {
            let text = path.read(None)?;
            let File { version, accepted } = parse_versioned(&path.shown, &text, VERSION)?;
            let names_formatter = |line: &str| {
                (line.trim_start_matches([' ', '\t', '{'])).starts_with("\"formatter\"")
            };
            let starts = (text.lines().zip(1..)).filter(|(line, _)| names_formatter(line));
            let lines = starts.map(|(_, number)| number).chain(std::iter::repeat(1));
            for (mut entry, line) in accepted.into_iter().zip(lines) {
                // There, the context only told where the witness was found.
                entry.context.take_if(|_| version == 1);
                match Owner::name_for(owner, &entry.formatter, entry.check.as_ref()) {
                    Some(formatter) => {
                        entry.formatter = formatter;
                        baseline.entries.push(entry);
                        baseline.lines.push(line);
                    }
                    None => baseline.foreign.push(entry),
                }
            }
        }
        Ok(baseline)
    }

    /// Replaces the covered entries with those that accept the findings of `report`.
    pub(crate) fn update<'l>(
        &mut self,
        report: &Report,
        levels: impl Fn(&str) -> &'l Levels,
        is_covered: impl Fn(&Entry) -> bool,
    ) -> Result<(), Error> {
        // Another shard may have written the file since it was read. Its changes stay.
        let _lock = self.path.lock()?;
        let Self {
            mut entries,
            foreign,
            ..
        } = Self::load(&self.path, self.owner.as_ref())?;
        entries.retain(|entry| !is_covered(entry));
        let mut by_formatter: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
        for entry in entries {
            by_formatter
                .entry(entry.formatter.clone())
                .or_default()
                .push(entry);
        }
        let mut findings = Vec::from_iter(report.findings.iter().filter(|it| it.can_be_accepted()));
        findings.sort_by(|a, b| a.order(b));
        for finding in findings {
            let known = by_formatter.entry(finding.formatter.clone()).or_default();
            if !known
                .iter()
                .any(|entry| entry.accepts(finding, levels(&finding.formatter)))
            {
                known.push(Entry::of(finding));
            }
        }
        let mut entries: Vec<Entry> = by_formatter.into_values().flatten().collect();
        for entry in &mut entries {
            entry.check = self.owner.as_ref().map(|owner| owner.id.clone());
        }
        entries.extend(foreign);
        entries.sort_by_cached_key(|it| {
            (
                it.formatter.clone(),
                it.check.clone(),
                it.field.clone(),
                it.context,
                it.rule.clone(),
                it.code.clone(),
            )
        });
        self.path.write(&text_of(&entries))?;
        *self = Self::load(&self.path, self.owner.as_ref())?;
        Ok(())
    }

    /// Moves the findings that have an entry to `accepted`, and reports the covered entries
    /// that excuse nothing.
    pub(crate) fn apply<'l>(
        &self,
        report: &mut Report,
        levels: impl Fn(&str) -> &'l Levels,
        is_covered: impl Fn(&Entry) -> bool,
    ) {
        let mut by_formatter: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, entry) in self.entries.iter().enumerate() {
            by_formatter
                .entry(&entry.formatter)
                .or_default()
                .push(index);
        }
        let mut used = self.still_failing.clone();
        let is_accepted = |finding: &Finding| {
            let known = by_formatter
                .get(finding.formatter.as_str())
                .into_iter()
                .flatten();
            let accepting = known
                .filter(|index| self.entries[**index].accepts(finding, levels(&finding.formatter)));
            accepting.map(|index| used.insert(*index)).count() > 0
        };
        (report.accepted, report.findings) = std::mem::take(&mut report.findings)
            .into_iter()
            .partition(is_accepted);

        let stale = (0..self.entries.len()).filter(|index| {
            let entry = &self.entries[*index];
            let level = levels(&entry.formatter).of(Rule::StaleDeclaration);
            level != Level::Off && !used.contains(index) && is_covered(entry)
        });
        report.findings.extend(stale.map(|index| {
            // An entry for a warning can hide no error, and a later release may drop a false one.
            let levels = levels(&self.entries[index].formatter);
            let (_, accepted) = self.entries[index].weight(levels);
            let level = match is_stray(&self.entries[index], &report.formatters) {
                true => Level::Warning,
                false => levels.of(Rule::StaleDeclaration),
            };
            self.stale(index, level.max(accepted).min(Level::Warning))
        }));
    }

    fn stale(&self, index: usize, level: Level) -> Finding {
        let entry = &self.entries[index];
        let line = self.lines[index];
        let observed = format!(
            "the baseline accepts `{}`, which no longer occurs",
            entry.rule
        );
        let finding = Finding::new(
            &entry.formatter,
            entry.field.clone(),
            Rule::StaleDeclaration,
            level,
            observed,
            Location::new(&self.path.shown, line),
        );
        Finding {
            context: entry.context,
            ..finding
        }
    }
}

/// Whether `entry` is for a context where its field, which still fails, has no place. A value only
/// strayed there, and which of those a run sees is no sign of a fix.
fn is_stray(entry: &Entry, formatters: &[FormatterReport]) -> bool {
    let own = formatters.iter().filter(|it| it.name == entry.formatter);
    own.flat_map(|it| &it.fields).any(|field| {
        entry.field.as_ref() == Some(&field.path)
            && field.status == FieldStatus::Fail
            && (entry.context).is_some_and(|it| !field.contexts.contains(&it))
    })
}

/// One line for each entry, so that a diff or a merge shows whole ones.
fn text_of(entries: &[Entry]) -> String {
    let lines = entries
        .iter()
        .map(|entry| format!("\n    {}", to_json_line(entry)));
    let lines = lines.collect::<Vec<_>>().join(",");
    // The earlier version where it will do, so that an earlier release still reads the file.
    let version = entries.iter().map(Entry::least_version).fold(2, u64::max);
    format!("{{\n  \"version\": {version},\n  \"accepted\": [{lines}\n  ]\n}}\n")
}
