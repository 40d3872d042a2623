//! What the probes have shown so far: the best witness of each field and rule.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use md_gate_judge::{Fault, Level, Rule};

use super::case::{Attempt, Case, Source};
use super::ordered::try_map;
use super::runner::{Runner, Stop};
use super::target::{Target, Twins};
use crate::report::Leak;

#[derive(Default)]
pub(super) struct Attack {
    /// By field.
    best: BTreeMap<String, BTreeMap<(Rule, Source), Case>>,
    /// By field, from every probe that does not depend on the seed.
    leaks: BTreeMap<String, BTreeMap<Rule, Leak>>,
    /// Fields that rendered at least one probe.
    pub(super) exercised: BTreeSet<String>,
    /// Fields for which `markdown` or `inline` excused something.
    pub(super) excused: BTreeSet<String>,
}

impl Attack {
    /// Says whether any attempt broke a rule that is on, in any context.
    pub(super) fn try_all(
        &mut self,
        runner: &Runner<'_>,
        target: &Arc<Target>,
        attempts: &[Attempt<'_>],
    ) -> Result<bool, Stop> {
        let twins = Twins::default();
        let outcomes = try_map(attempts, |attempt| {
            let judged = target.judge(runner, &attempt.inputs, &twins)?;
            let is_rendered = judged.output.is_some();
            let output = judged
                .output
                .filter(|_| !judged.judgement.faults.is_empty());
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
                self.note_leak(runner, field, attempt.source, &fault);
                if runner.settings.reports(&fault)
                    && self.would_improve(field, fault.rule, attempt.source, attempt.rank)
                {
                    let key = (fault.rule, attempt.source);
                    let case = Case::new(target, attempt, fault, output.clone());
                    self.best
                        .entry(field.to_owned())
                        .or_default()
                        .insert(key, case);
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

    pub(super) fn note_leak(
        &mut self,
        runner: &Runner<'_>,
        field: &str,
        source: Source,
        fault: &Fault,
    ) {
        if source == Source::Catalogue && runner.settings.reports(fault) {
            let of_field = self.leaks.entry(field.to_owned()).or_default();
            of_field.entry(fault.rule).or_default().add(fault);
        }
    }

    pub(super) fn leak(&self, field: &str, rule: Rule) -> Leak {
        let known = self.leaks.get(field).and_then(|leaks| leaks.get(&rule));
        known.cloned().unwrap_or_default()
    }

    /// Whether a witness of this rank would be plainer than the one that is known.
    pub(super) fn would_improve(
        &self,
        field: &str,
        rule: Rule,
        source: Source,
        rank: usize,
    ) -> bool {
        let known = self
            .best
            .get(field)
            .and_then(|best| best.get(&(rule, source)));
        known.is_none_or(|best| rank < best.rank)
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (field, cases) in other.best {
            for ((rule, source), case) in cases {
                if self.would_improve(&field, rule, source, case.rank) {
                    self.best
                        .entry(field.clone())
                        .or_default()
                        .insert((rule, source), case);
                }
            }
        }
        self.exercised.extend(other.exercised);
        self.excused.extend(other.excused);
    }

    pub(super) fn retain_rules(&mut self, is_kept: impl Fn(Rule) -> bool) {
        (self.best.values_mut()).for_each(|cases| cases.retain(|(rule, _), _| is_kept(*rule)));
    }

    pub(super) fn has_fault(&self, field: &str) -> bool {
        self.best.get(field).is_some_and(|cases| !cases.is_empty())
    }

    /// Whether the catalogue has found an error in `field`.
    pub(super) fn has_plain_error(&self, runner: &Runner<'_>, field: &str) -> bool {
        self.plain_rules(field)
            .any(|rule| runner.settings.level(rule) == Level::Error)
    }

    fn plain_rules(&self, field: &str) -> impl Iterator<Item = Rule> {
        let keys = self.best.get(field).into_iter().flat_map(BTreeMap::keys);
        keys.filter(|(_, source)| *source == Source::Catalogue)
            .map(|(rule, _)| *rule)
    }

    /// One case for each field and rule.
    ///
    /// The grammar and the pairs speak only of fields that have no error from the catalogue:
    /// a new seed must not shake a baseline, and a leaky field must not implicate its neighbour.
    pub(super) fn witnesses(&self, runner: &Runner<'_>) -> Vec<&Case> {
        let is_explained = |field: &str, rule: Rule| {
            self.has_plain_error(runner, field)
                || self.plain_rules(field).any(|known| known == rule)
        };
        let adds_something = |case: &&Case| {
            let mut fields = (0..case.target.parts.len()).map(|part| &case.target.slot(part).field);
            matches!(case.source, Source::Catalogue | Source::Stored)
                || !fields.any(|field| is_explained(field, case.fault.rule))
        };
        let all = self.best.values().flat_map(BTreeMap::values);
        let mut cases: Vec<&Case> = all.filter(adds_something).collect();
        cases.dedup_by(|later, first| {
            (later.target.field(), later.fault.rule) == (first.target.field(), first.fault.rule)
        });
        cases
    }
}
