//! What the probes have shown so far: the best witness of each field and kind of fault.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use md_gate_judge::{Fault, Level, Remedy, Rule};

use super::case::{Attempt, Case, FaultKind, Source, evidence};
use super::ordered::try_map;
use super::runner::{Runner, Stop};
use super::shrink::shrink;
use super::target::{Judged, Target, Twins};
use crate::report::Finding;

#[derive(Default)]
pub(super) struct Tally {
    /// By field.
    best: BTreeMap<String, BTreeMap<(FaultKind, Source), Case>>,
    /// Those that acted, by field, in every probe that does not depend on the seed.
    characters: BTreeMap<String, BTreeMap<FaultKind, BTreeSet<char>>>,
    /// Fields that rendered at least one probe.
    pub(super) exercised: BTreeSet<String>,
    /// Fields for which `markdown` or `inline` excused something.
    pub(super) excused: BTreeSet<String>,
}

impl Tally {
    /// Says whether any attempt broke a rule that is on, in any context.
    pub(super) fn try_all(
        &mut self,
        runner: &Runner<'_>,
        target: &Arc<Target>,
        attempts: &[Attempt<'_>],
    ) -> Result<bool, Stop> {
        let twins = Twins::default();
        let outcomes = try_map(attempts, |attempt| {
            let judged = match runner.cuts_off() {
                true => Judged::default(),
                false => target.judge(runner, &attempt.inputs, &twins)?,
            };
            let is_rendered = judged.output.is_some();
            let output = (judged.output).filter(|_| !judged.judgement.faults.is_empty());
            Ok((
                judged.judgement,
                is_rendered,
                output.map(|it| it.raw().to_owned()),
            ))
        })?;
        let (field, mut has_fault) = (target.field(), false);
        for (attempt, (judgement, is_rendered, output)) in attempts.iter().zip(outcomes) {
            if is_rendered {
                self.note_sound(field, judgement.excused);
            }
            for fault in judgement.faults {
                has_fault |= runner.settings.level(fault.rule) != Level::Off;
                self.note_characters(field, attempt.source, &fault);
                let key = (FaultKind::of(&fault), attempt.source);
                if runner.settings.reports(&fault) && self.would_improve(field, key, attempt.rank) {
                    let output = output.clone().map(|it| runner.read(it)).transpose()?;
                    let shown = output.map(|it| evidence(target, &attempt.inputs[0], &it, &fault));
                    let cases = self.best.entry(field.to_owned()).or_default();
                    cases.insert(key, Case::new(target, attempt, fault, shown));
                }
            }
        }
        Ok(has_fault)
    }

    /// `field` has rendered a probe.
    pub(super) fn note_sound(&mut self, field: &str, is_excused: bool) {
        if !self.exercised.contains(field) {
            self.exercised.insert(field.to_owned());
        }
        if is_excused && !self.excused.contains(field) {
            self.excused.insert(field.to_owned());
        }
    }

    pub(super) fn note_characters(&mut self, field: &str, source: Source, fault: &Fault) {
        if source == Source::Catalogue {
            let of_field = self.characters.entry(field.to_owned()).or_default();
            let of_kind = of_field.entry(FaultKind::of(fault)).or_default();
            of_kind.extend(&fault.characters);
        }
    }

    /// Whether a witness of this rank would be plainer than the one that is known.
    pub(super) fn would_improve(&self, field: &str, key: (FaultKind, Source), rank: usize) -> bool {
        let known = self.best.get(field).and_then(|best| best.get(&key));
        known.is_none_or(|best| rank < best.rank)
    }

    /// Adds what stored witnesses showed.
    pub(super) fn merge(&mut self, other: Self) {
        for (field, cases) in other.best {
            for (key, case) in cases {
                if self.would_improve(&field, key, case.rank) {
                    self.best
                        .entry(field.clone())
                        .or_default()
                        .insert(key, case);
                }
            }
        }
        self.exercised.extend(other.exercised);
        self.excused.extend(other.excused);
    }

    pub(super) fn retain_rules(&mut self, is_kept: impl Fn(Rule) -> bool) {
        (self.best.values_mut()).for_each(|cases| cases.retain(|(kind, _), _| is_kept(kind.rule)));
    }

    pub(super) fn has_fault(&self, field: &str) -> bool {
        self.best.get(field).is_some_and(|cases| !cases.is_empty())
    }

    /// Whether the catalogue has found an error in `field`.
    pub(super) fn has_plain_error(&self, runner: &Runner<'_>, field: &str) -> bool {
        self.plain_rules(field)
            .any(|rule| runner.settings.level(rule) == Level::Error)
    }

    /// Whether the catalogue has found an error in `field` that its escaper mends.
    pub(super) fn lacks_escaper(&self, runner: &Runner<'_>, field: &str) -> bool {
        self.plain_kinds(field).any(|kind| {
            kind.remedy == Remedy::Escape && runner.settings.level(kind.rule) == Level::Error
        })
    }

    fn plain_rules(&self, field: &str) -> impl Iterator<Item = Rule> {
        self.plain_kinds(field).map(|kind| kind.rule)
    }

    fn plain_kinds(&self, field: &str) -> impl Iterator<Item = &FaultKind> {
        let keys = self.best.get(field).into_iter().flat_map(BTreeMap::keys);
        keys.filter(|(_, source)| *source == Source::Catalogue)
            .map(|(kind, _)| kind)
    }

    /// One for each field and kind of fault, with a shrunk witness. Of a rule's, the plainest leads.
    pub(super) fn findings(&self, runner: &Runner<'_>) -> Result<Vec<Finding>, Stop> {
        let mut cases = self.witnesses(runner);
        cases.sort_by_key(|case| (case.target.field(), case.fault.rule, case.source, case.rank));
        try_map(&cases, |case| {
            let of_field = self.characters.get(case.target.field());
            let characters = of_field.and_then(|all| all.get(&FaultKind::of(&case.fault)));
            let shrunk = shrink(runner, Case::clone(case))?;
            Ok(shrunk.finding(runner, characters.cloned().unwrap_or_default()))
        })
    }

    /// The grammar and the pairs speak only of fields that have no error from the catalogue:
    /// a new seed must not shake a baseline, and a leaky field must not implicate its neighbour.
    fn witnesses(&self, runner: &Runner<'_>) -> Vec<&Case> {
        let is_explained = |field: &str, rule: Rule| {
            self.has_plain_error(runner, field)
                || self.plain_rules(field).any(|known| known == rule)
        };
        let adds_something = |case: &&Case| {
            let parts = 0..case.target.parts.len();
            let mut fields = parts.map(|part| &case.target.string(part).field);
            matches!(case.source, Source::Catalogue | Source::Stored)
                || !fields.any(|field| is_explained(field, case.fault.rule))
        };
        let all = self.best.values().flat_map(BTreeMap::values);
        let mut cases: Vec<&Case> = all.filter(adds_something).collect();
        cases.dedup_by_key(|case| (case.target.field(), FaultKind::of(&case.fault)));
        cases
    }
}
