//! Tries every probe on every site.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use md_gate_judge::{Context, Kind, Level, Limits, Markup};

use super::case::{Attempt, FaultKind, Source};
use super::cleared::Cleared;
use super::forecast::forecasts;
use super::pairs::{self, suspect_pairs};
use super::pool::Forecast;
use super::runner::{Runner, Stop};
use super::site::Site;
use super::tally::Tally;
use crate::probe::{
    ADDRESSES, BEYOND_MARKDOWN, CATALOGUE, HALVES, OVERSIZED, Probe, fed_back, in_front_matter,
    is_moved_construct, languages, look_alikes, of_profile,
};
use crate::template::Template;

/// A probe, with its place in the order of witnesses.
#[derive(Clone, Copy)]
struct Ranked<'p> {
    probe: &'p Probe,
    source: Source,
    rank: usize,
}

/// Where calls are dear, a field that is known to lack its escaper is spared the second pass,
/// which has the first one's constructs in other positions, and the random probes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    Only,
    First,
    Second,
}

impl Pass {
    fn has(self, each: &Ranked<'_>) -> bool {
        let is_second = || each.source == Source::Grammar || is_moved_construct(each.probe);
        self == Self::Only || is_second() == (self == Self::Second)
    }
}

pub(super) fn attack(runner: &Runner<'_>, sites: &[Site]) -> Result<Tally, Stop> {
    let selected: Vec<&Site> = sites
        .iter()
        .filter(|site| runner.settings.selects(site.contexts()))
        .collect();
    let mut tally = Tally::default();
    let mut pairs_seen = BTreeSet::new();
    let states: Vec<&[&Site]> = selected
        .chunk_by(|a, b| Arc::ptr_eq(&a.state, &b.state))
        .collect();
    let cleared = (states.len() > 1).then(Cleared::default);
    let passes: &[Pass] = match runner.is_sparing() {
        true => &[Pass::First, Pass::Second],
        false => &[Pass::Only],
    };
    let each = passes
        .iter()
        .flat_map(|pass| states.iter().map(move |it| (*pass, *it)));
    for (pass, of_state) in each.take_while(|_| !runner.cuts_off()) {
        let own = [
            of_profile(runner.settings.profile),
            fed_back(&of_state[0].state.clean),
        ]
        .concat();
        let mut probes: Vec<Ranked<'_>> = ranked(CATALOGUE.iter().chain(&own), 0).collect();
        let grammar = ranked(&runner.settings.grammar, 0);
        probes.extend(grammar.map(|each| Ranked {
            source: Source::Grammar,
            ..each
        }));
        let (count, mut sites) = (probes.len(), of_state.to_vec());
        probes.retain(|each| pass.has(each));
        sites.retain(|site| pass != Pass::Second || !tally.lacks_escaper(runner, site.field()));
        probe_sites(runner, &mut tally, &sites, &probes, cleared.as_ref())?;

        if pass != Pass::Second {
            for (special, sites) in special_probes(runner, of_state) {
                let probes: Vec<Ranked<'_>> = ranked(&special, count).collect();
                probe_sites(runner, &mut tally, &sites, &probes, cleared.as_ref())?;
            }
        }
        if pass != Pass::First {
            // A leaky field must not implicate its neighbour.
            sites.retain(|site| !tally.has_plain_error(runner, site.field()));
            for pair in suspect_pairs(runner, &sites, &mut pairs_seen)? {
                let attempts = HALVES.iter().enumerate().map(|(rank, halves)| Attempt {
                    source: Source::Pair,
                    rank,
                    probes: halves,
                    inputs: pairs::inputs(&pair, halves),
                });
                tally.try_all(runner, &pair, &attempts.collect::<Vec<_>>())?;
            }
        }
    }
    Ok(tally)
}

fn ranked<'p>(
    probes: impl IntoIterator<Item = &'p Probe>,
    first: usize,
) -> impl Iterator<Item = Ranked<'p>> {
    (first..).zip(probes).map(|(rank, probe)| Ranked {
        probe,
        source: Source::Catalogue,
        rank,
    })
}

/// The probes that only some sites need, and those sites.
fn special_probes<'s>(runner: &Runner<'_>, sites: &[&'s Site]) -> Vec<(Vec<Probe>, Vec<&'s Site>)> {
    let mut addresses: BTreeMap<Option<&str>, Vec<&Site>> = BTreeMap::new();
    let mut groups = Vec::new();
    for &site in sites {
        if site.part.is_address {
            let origin = match &site.part.template {
                Template::Address(origin) => Some(origin.as_str()),
                _ => None,
            };
            addresses.entry(origin).or_default().push(site);
        }
        // Not in a cell, where padding would repeat it in every row.
        let is_in_block = site.placements.iter().any(|at| at.needs_closing)
            && !site.contexts().contains(&Context::TableCell);
        if is_in_block && runner.settings.limits.output_bytes >= Limits::default().output_bytes {
            groups.push((vec![OVERSIZED.clone()], vec![site]));
        }
    }
    let is_markdown = |site: &&Site| runner.declared.markup(site.field()) == Markup::Markdown;
    groups.push((
        BEYOND_MARKDOWN.clone(),
        sites.iter().copied().filter(is_markdown).collect(),
    ));
    let held_by = |kind: Kind| {
        let is_held = |site: &&Site| site.placements.iter().any(|at| at.holder == kind);
        sites.iter().copied().filter(is_held).collect()
    };
    groups.push((languages(runner.settings.profile), held_by(Kind::Info)));
    groups.push((in_front_matter(), held_by(Kind::FrontMatter)));
    let addresses = addresses.into_iter().map(|(origin, sites)| {
        let alike = origin.into_iter().flat_map(look_alikes);
        (ADDRESSES.iter().cloned().chain(alike).collect(), sites)
    });
    addresses.chain(groups).collect()
}

fn probe_sites(
    runner: &Runner<'_>,
    tally: &mut Tally,
    sites: &[&Site],
    probes: &[Ranked<'_>],
    cleared: Option<&Cleared>,
) -> Result<(), Stop> {
    let plain: Vec<&Probe> = probes.iter().map(|each| each.probe).collect();
    for (site, forecasts) in sites.iter().zip(forecasts(runner, sites, &plain, cleared)?) {
        probe_site(runner, tally, site, probes, &forecasts)?;
    }
    Ok(())
}

/// Renders what was not foreseen, and the first probe of each kind of fault that is foreseen:
/// a witness is always a real render.
fn probe_site(
    runner: &Runner<'_>,
    tally: &mut Tally,
    site: &Site,
    probes: &[Ranked<'_>],
    forecasts: &[Forecast],
) -> Result<(), Stop> {
    let field = site.field();
    let charset = runner.declared.charset(field);
    let (mut needed, mut repeats, mut foreseen) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut has_error = false;
    for (index, each) in probes.iter().enumerate() {
        match forecasts.get(index).unwrap_or(&Forecast::Unknown) {
            _ if each.probe.is_blank() && site.shows_template() => {}
            Forecast::Unknown
                if charset.is_some_and(|it| !it.allows(&each.probe.pieces.concat())) => {}
            Forecast::Unknown => needed.push(*each),
            Forecast::Sound => tally.note_sound(field, false),
            Forecast::Excused => tally.note_sound(field, true),
            Forecast::Faulty(faults) => {
                let mut is_first = false;
                for fault in faults.iter().filter(|fault| runner.settings.reports(fault)) {
                    // The grammar speaks only of a field that the catalogue leaves without an error.
                    let key = (FaultKind::of(fault), each.source);
                    is_first |= (each.source == Source::Catalogue || !has_error)
                        && foreseen.insert(key)
                        && tally.would_improve(field, key, each.rank);
                    has_error |= each.source == Source::Catalogue
                        && runner.settings.level(fault.rule) == Level::Error;
                }
                match is_first {
                    true => needed.push(*each),
                    false => repeats.push((*each, faults)),
                }
            }
        }
    }
    let try_each = |tally: &mut Tally, probes: &[Ranked<'_>]| {
        let target = (!probes.is_empty()).then(|| site.target(runner));
        let Some(target) = target.transpose()?.flatten() else {
            return Ok(false);
        };
        let attempts = probes.iter().map(|each| Attempt {
            source: each.source,
            rank: each.rank,
            probes: std::slice::from_ref(each.probe),
            inputs: vec![target.input(0, each.probe)],
        });
        tally.try_all(runner, &target, &attempts.collect::<Vec<_>>())
    };
    try_each(tally, &needed)?;
    if foreseen
        .iter()
        .all(|key| !tally.would_improve(field, *key, usize::MAX))
    {
        for (each, faults) in repeats {
            tally.note_sound(field, false);
            faults
                .iter()
                .for_each(|fault| tally.note_characters(field, each.source, fault));
        }
        return Ok(());
    }
    // A forecast was wrong, so none of this site's faults is taken on trust.
    let repeats: Vec<Ranked<'_>> = repeats.into_iter().map(|(each, _)| each).collect();
    try_each(tally, &repeats).map(drop)
}
