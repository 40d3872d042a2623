//! Tries every probe on every site, and keeps the best witness of each field and rule.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use md_gate_judge::{Context, Level, Limits, Placement, Rule};

use super::case::{Attempt, Case, Source};
use super::ordered::try_map;
use super::runner::{Runner, Stop};
use super::screen::screen;
use super::survey::Site;
use super::target::{Target, Twins};
use crate::probe::{ADDRESSES, CATALOGUE, HALVES, OVERSIZED, Probe, look_alikes};
use crate::template::Template;

#[derive(Default)]
pub(super) struct Attack {
    best: BTreeMap<(String, Rule, Source), Case>,
    /// Fields that rendered at least one probe.
    pub(super) exercised: BTreeSet<String>,
    /// Fields for which `markdown` excused something.
    pub(super) excused: BTreeSet<String>,
}

pub(super) fn attack(runner: &Runner<'_>, sites: &[Site]) -> Result<Attack, Stop> {
    let selected: Vec<&Site> = sites
        .iter()
        .filter(|site| runner.settings.selects(site.contexts()))
        .collect();
    let probes: Vec<&Probe> = CATALOGUE.iter().chain(&runner.settings.grammar).collect();
    let mut attack = Attack::default();
    let mut pairs_seen = BTreeSet::new();
    for of_state in selected.chunk_by(|a, b| Arc::ptr_eq(&a.target.state, &b.target.state)) {
        let screened = screen(runner, of_state, &probes)?;
        for site in of_state {
            let cleared = screened.cleared_for(site);
            if cleared.contains(&true) {
                attack.exercised.insert(site.target.field().to_owned());
            }
            let special = special_probes(runner, site);
            let probes: Vec<&Probe> = probes.iter().copied().chain(&special).collect();
            attack.try_all(
                runner,
                &site.target,
                &attempts(runner, site, &probes, cleared),
            )?;
        }
        for pair in neighbours(runner, of_state, &mut pairs_seen)? {
            let attempts = HALVES.iter().enumerate().map(|(rank, halves)| Attempt {
                source: Source::Pair,
                rank,
                probes: halves,
                inputs: vec![pair.input(0, &halves[0]), pair.input(1, &halves[1])],
            });
            attack.try_all(runner, &pair, &attempts.collect::<Vec<_>>())?;
        }
    }
    Ok(attack)
}

/// The probes that only some sites need.
fn special_probes(runner: &Runner<'_>, site: &Site) -> Vec<Probe> {
    let (part, mut probes) = (site.part(), Vec::new());
    if part.is_address {
        probes.extend(ADDRESSES.iter().cloned());
        if let Template::Address(origin) = &part.form {
            probes.extend(look_alikes(origin));
        }
    }
    // Not in a cell, where padding would repeat it in every row.
    let is_in_block = site.placements.iter().any(|at| at.needs_closing)
        && !site.contexts().contains(&Context::TableCell);
    if is_in_block && runner.settings.limits.output_bytes >= Limits::default().output_bytes {
        probes.push(OVERSIZED.clone());
    }
    probes
}

fn attempts<'p>(
    runner: &Runner<'_>,
    site: &Site,
    probes: &[&'p Probe],
    cleared: &[bool],
) -> Vec<Attempt<'p>> {
    let grammar = CATALOGUE.len()..CATALOGUE.len() + runner.settings.grammar.len();
    let charset = runner.declared.charset(site.target.field());
    let ranked = probes.iter().copied().enumerate();
    let open = ranked.filter(|(rank, probe)| {
        cleared.get(*rank) != Some(&true)
            && charset.is_none_or(|charset| charset.allows(&probe.pieces.concat()))
    });
    let attempts = open.map(|(rank, probe)| Attempt {
        source: match grammar.contains(&rank) {
            true => Source::Grammar,
            false => Source::Catalogue,
        },
        rank,
        probes: std::slice::from_ref(probe),
        inputs: vec![site.target.input(0, probe)],
    });
    attempts.collect()
}

/// Pairs of slots that follow each other in one paragraph, heading or row.
fn neighbours(
    runner: &Runner<'_>,
    sites: &[&Site],
    seen: &mut BTreeSet<[String; 2]>,
) -> Result<Vec<Arc<Target>>, Stop> {
    let state = &sites[0].target.state;
    let is_plain = |site: &&Site| {
        site.part().form == Template::Text && runner.declared.is_ordinary(site.target.field())
    };
    let mut plain: Vec<&Site> = sites.iter().copied().filter(is_plain).collect();
    plain.sort_by_cached_key(|site| {
        let clean = site.target.clean.reading().raw().to_ascii_lowercase();
        (
            site.placements.first().map(|placement| placement.block),
            clean.find(&site.target.slot(0).markers.head),
        )
    });
    let mut pairs = Vec::new();
    for two in plain.windows(2) {
        let blocks = |site: &Site| {
            site.placements
                .iter()
                .map(|each: &Placement| each.block)
                .collect::<BTreeSet<_>>()
        };
        if !blocks(two[0]).is_disjoint(&blocks(two[1]))
            && seen.insert([0, 1].map(|n| two[n].target.field().to_owned()))
        {
            let parts = two.iter().map(|site| site.part().clone()).collect();
            pairs.extend(Target::new(runner, state, parts)?.ok().map(Arc::new));
        }
    }
    Ok(pairs)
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
                output.map(|reading| reading.raw().to_owned()),
            ))
        })?;
        let (field, mut has_fault) = (target.field(), false);
        for (attempt, (judgement, is_rendered, output)) in attempts.iter().zip(outcomes) {
            if is_rendered && !self.exercised.contains(field) {
                self.exercised.insert(field.to_owned());
            }
            if judgement.excused {
                self.excused.insert(field.to_owned());
            }
            for fault in judgement
                .faults
                .into_iter()
                .filter(|fault| runner.settings.level(fault.rule) != Level::Off)
            {
                has_fault = true;
                let key = (field.to_owned(), fault.rule, attempt.source);
                let is_selected = fault
                    .placement
                    .as_ref()
                    .is_none_or(|at| runner.settings.selects(at.contexts()));
                if is_selected
                    && self
                        .best
                        .get(&key)
                        .is_none_or(|best| attempt.rank < best.rank)
                {
                    self.best
                        .insert(key, Case::new(target, attempt, fault, output.clone()));
                }
            }
        }
        Ok(has_fault)
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (key, case) in other.best {
            if self.best.get(&key).is_none_or(|best| case.rank < best.rank) {
                self.best.insert(key, case);
            }
        }
        self.exercised.extend(other.exercised);
        self.excused.extend(other.excused);
    }

    pub(super) fn retain_rules(&mut self, is_kept: impl Fn(Rule) -> bool) {
        self.best.retain(|(_, rule, _), _| is_kept(*rule));
    }

    pub(super) fn has_fault(&self, field: &str) -> bool {
        self.best.keys().any(|(each, ..)| each == field)
    }

    /// One case for each field and rule.
    ///
    /// The grammar and the pairs speak only of fields that have no error from the catalogue:
    /// a new seed must not shake a baseline, and a leaky field must not implicate its neighbour.
    pub(super) fn witnesses(&self, runner: &Runner<'_>) -> Vec<&Case> {
        let is_explained = |field: &str, rule: Rule| {
            self.best.keys().any(|(each, known, source)| {
                each == field
                    && *source == Source::Catalogue
                    && (*known == rule || runner.settings.level(*known) == Level::Error)
            })
        };
        let adds_something = |case: &&Case| {
            let mut fields = (0..case.target.parts.len()).map(|part| &case.target.slot(part).field);
            matches!(case.source, Source::Catalogue | Source::Stored)
                || !fields.any(|field| is_explained(field, case.fault.rule))
        };
        let mut cases: Vec<&Case> = self.best.values().filter(adds_something).collect();
        cases.dedup_by(|later, first| {
            (later.target.field(), later.fault.rule) == (first.target.field(), first.fault.rule)
        });
        cases
    }
}
