//! The corpus and the baseline during a run: what they gain, accept, and hold in vain.

use std::collections::{BTreeMap, BTreeSet};

use md_gate_engine::{Error, Formatter, Location, Replayed, Settings};
use md_gate_io::config::Config;
use md_gate_judge::{Level, Levels, Rule};

use super::options::Options;
use super::task::{StoredIn, Task};
use crate::report::{Finding, FormatterStatus, Report, causes};
use crate::store::{Baseline, Corpus, Entry};

pub(super) struct Stores<'a> {
    config: &'a Config,
    options: &'a Options,
    settings: &'a Settings,
    pub(super) corpus: Corpus,
    pub(super) baseline: Baseline,
    /// Every name that is registered or configured, selected or not.
    known: BTreeSet<String>,
    /// The formatters whose examination reached its end.
    pub(super) finished: BTreeSet<String>,
    /// The levels of those that have a profile of their own.
    own_levels: BTreeMap<String, Levels>,
}

impl<'a> Stores<'a> {
    /// A file that cannot be read is left out, and added to `errors`.
    pub(super) fn load(
        config: &'a Config,
        options: &'a Options,
        settings: &'a Settings,
        formatters: &[Formatter],
        errors: &mut Vec<Error>,
    ) -> Self {
        let (corpus, unreadable) = Corpus::load(&config.corpus, options.owner.as_ref());
        errors.extend(unreadable);
        let baseline = options
            .load_baseline(config)
            .map_err(|error| errors.push(error));
        let registered = formatters.iter().map(|formatter| &formatter.name);
        let commands = config.commands.iter().map(|command| &command.name);
        Self {
            config,
            options,
            settings,
            corpus,
            baseline: baseline.unwrap_or_else(|()| Baseline::empty(&config.baseline)),
            known: registered.chain(commands).cloned().collect(),
            finished: BTreeSet::new(),
            own_levels: BTreeMap::new(),
        }
    }

    /// `replayed` is what came of each input of `task`.
    pub(super) fn note_finished(
        &mut self,
        task: &Task,
        replayed: Vec<Replayed>,
        report: &mut Report,
    ) {
        let name = &task.formatter.name;
        self.finished.insert(name.clone());
        let levels = (task.formatter.own_profile()).map(|it| self.settings.levels.under(it));
        self.own_levels
            .extend(levels.map(|levels| (name.clone(), levels)));
        for (stored_in, replayed) in task.stored_in.iter().zip(replayed) {
            match (*stored_in, replayed) {
                (StoredIn::Baseline(index), Replayed::Fails) => {
                    self.baseline.still_failing.insert(index);
                }
                (StoredIn::Corpus(index), Replayed::NoField(field)) => {
                    let observed = format!(
                        "the corpus entry cannot be replayed: there is no string at `{field}`"
                    );
                    let location = &self.corpus.entries[index].location;
                    report
                        .findings
                        .extend(self.stale(name, Some(field), observed, location));
                }
                _ => {}
            }
        }
    }

    /// Writes what was asked for, and applies the baseline. A run that has not `probed` can tell
    /// of no baseline entry that its fault is gone.
    pub(super) fn settle(&mut self, report: &mut Report, probed: bool) {
        (report.findings.iter_mut()).for_each(|finding| finding.mask(&report.secrets));
        report.errors.extend(self.clash(report));
        if self.options.record {
            let causes = causes(&report.findings);
            let failure = (causes.iter()).find_map(|it| self.corpus.record(it.plainest()).err());
            report.errors.extend(failure);
        }
        let empty = Baseline::empty(&self.config.baseline);
        let mut baseline = std::mem::replace(&mut self.baseline, empty);
        // Of two formatters with one name, the entries may be those of the one that was left out.
        let left_out = (report.formatters.iter()).filter(|it| it.status == FormatterStatus::Error);
        let left_out = BTreeSet::from_iter(left_out.map(|it| it.name.clone()));
        let unmeasured = (report.formatters.iter()).filter(|it| it.branches.is_none());
        let unmeasured = BTreeSet::from_iter(unmeasured.map(|it| it.name.clone()));
        let is_covered = |entry: &Entry| {
            let is_measured = !unmeasured.contains(&entry.formatter);
            probed && self.covers(entry, is_measured) && !left_out.contains(&entry.formatter)
        };
        let levels = |formatter: &str| self.levels_of(formatter);
        let is_unfinished = |finding: &mut Finding| {
            (finding.is(Rule::Panic) || finding.is(Rule::Unresolved))
                && !self.finished.contains(&finding.formatter)
        };
        let never_accepted: Vec<_> = report.findings.extract_if(.., is_unfinished).collect();
        // A run that could not be done has no say in what is accepted.
        if self.options.update_baseline && report.errors.is_empty() {
            let updated = baseline.update(report, levels, is_covered);
            report.errors.extend(updated.err());
        }
        baseline.apply(report, levels, is_covered);
        report.findings.extend(never_accepted);
        self.baseline = baseline;
    }

    /// Why the baseline cannot tell this check from an earlier one.
    fn clash(&self, report: &Report) -> Option<Error> {
        let (owner, entries) = (self.options.owner.as_ref()?, &self.baseline.entries);
        let updates = self.options.update_baseline;
        let gains_entries = updates && report.findings.iter().any(Finding::can_be_accepted);
        let (other, name, advice) = match (&owner.twin, &owner.namesake) {
            (Some(other), _) if gains_entries || !entries.is_empty() => {
                (other, &owner.name, "give each its own `name`")
            }
            (_, Some(other)) if !updates && entries.iter().any(|it| it.check.is_none()) => (
                other,
                &owner.short_name,
                "one run of both with `MD_GATE=update-baseline` gives each its own",
            ),
            _ => return None,
        };
        Some(Error::new(format_args!(
            "the check at {other} is called `{name}` too, so the two would share entries of the baseline; {advice}"
        )))
    }

    /// Corpus entries and declarations whose formatter is gone.
    pub(super) fn orphans(&self) -> impl Iterator<Item = Finding> {
        let corpus = (self.corpus.entries.iter())
            .map(|entry| (&entry.formatter, "corpus entry", &entry.location));
        let declared = (self.config.declarations.iter())
            .map(|(name, (location, _))| (name, "declaration", location));
        corpus
            .chain(declared)
            .filter(|(name, ..)| self.is_gone(name))
            .filter_map(|(name, what, location)| {
                let observed = format!("the {what} names a formatter that is not registered");
                self.stale(name, None, observed, location)
            })
    }

    pub(super) fn levels_of(&self, formatter: &str) -> &Levels {
        (self.own_levels.get(formatter)).unwrap_or(&self.settings.levels)
    }

    fn is_gone(&self, formatter: &str) -> bool {
        !self.known.contains(formatter) && self.options.selection.speaks_for(formatter)
    }

    fn stale(
        &self,
        formatter: &str,
        field: Option<String>,
        observed: String,
        location: &Location,
    ) -> Option<Finding> {
        let rule = Rule::StaleDeclaration;
        let level = self.settings.level(rule);
        (level != Level::Off)
            .then(|| Finding::new(formatter, field, rule, level, observed, location.clone()))
    }

    /// Whether this run would have met the fault that `entry` accepts. `is_measured` if its
    /// formatter's coverage was.
    fn covers(&self, entry: &Entry, is_measured: bool) -> bool {
        let is_looked_for = match (entry.rule.built_in(), &entry.field) {
            (Some(Rule::Unresolved), Some(field)) => {
                let is_traced = is_measured && self.options.owner.is_some();
                is_traced || self.settings.must_resolve(&entry.formatter, field)
            }
            (Some(Rule::Unreached), _) if !is_measured => false,
            (Some(rule), _) => {
                !entry.is_from_audit() && self.levels_of(&entry.formatter).of(rule) != Level::Off
            }
            (None, _) => true,
        };
        is_looked_for
            && self.settings.selects(entry.context)
            && (self.finished.contains(&entry.formatter) || self.is_gone(&entry.formatter))
    }
}
