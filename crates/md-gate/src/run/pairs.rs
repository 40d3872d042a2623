//! Fields that follow each other in one block, where each can hold half of a construct.

use std::collections::BTreeSet;
use std::sync::Arc;

use md_gate_judge::Placement;

use super::runner::{Runner, Stop};
use super::site::Site;
use super::target::{Input, Part, Target};
use crate::probe::{HALVES, Probe};
use crate::template::Template;

/// The neighbours among `sites`, which are of one state, that have to be probed pair by pair.
/// `seen` are the pairs of fields that earlier states had.
pub(super) fn suspect_pairs(
    runner: &Runner<'_>,
    sites: &[&Site],
    seen: &mut BTreeSet<[String; 2]>,
) -> Result<Vec<Arc<Target>>, Stop> {
    let Some(state) = sites.first().map(|site| &site.state) else {
        return Ok(Vec::new());
    };
    let mut suspects = Vec::new();
    // Every other pair, so that no string is in two.
    for pairs in neighbours(runner, sites, seen) {
        let together = (pairs.len() > 1 && !runner.settings.exhaustive)
            .then(|| Target::new(runner, state, pairs.concat()))
            .transpose()?;
        if let Some(Ok(together)) = together
            && together.is_at_rest()
            && holds_all_halves(runner, &together)?
        {
            continue;
        }
        for pair in pairs {
            suspects.extend(
                Target::new(runner, state, pair.to_vec())?
                    .ok()
                    .map(Arc::new),
            );
        }
    }
    Ok(suspects)
}

/// The first half for each even part, and the second for each odd one.
pub(super) fn inputs(target: &Target, halves: &[Probe; 2]) -> Vec<Input> {
    let parts = 0..target.parts.len();
    parts
        .map(|part| target.input(part, &halves[part % 2]))
        .collect()
}

fn holds_all_halves(runner: &Runner<'_>, target: &Target) -> Result<bool, Stop> {
    for halves in HALVES.iter() {
        let inputs = inputs(target, halves);
        let hostile = target
            .render(runner, &inputs)?
            .markdown()
            .and_then(|it| runner.read(it).ok());
        if !hostile.is_some_and(|hostile| target.shows_faithfully(runner, &inputs, &hostile)) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn neighbours(
    runner: &Runner<'_>,
    sites: &[&Site],
    seen: &mut BTreeSet<[String; 2]>,
) -> [Vec<[Part; 2]>; 2] {
    let is_plain = |site: &&Site| {
        site.part.template == Template::Text && runner.declared.is_ordinary(site.field())
    };
    let mut plain: Vec<&Site> = sites.iter().copied().filter(is_plain).collect();
    plain.sort_by_cached_key(|site| {
        let first = site.placements.first();
        first.map(|placement| (placement.block, placement.order))
    });
    let blocks = |site: &Site| -> BTreeSet<u32> {
        site.placements
            .iter()
            .map(|each: &Placement| each.block)
            .collect()
    };
    let mut pairs = [Vec::new(), Vec::new()];
    for (index, two) in plain.windows(2).enumerate() {
        if !blocks(two[0]).is_disjoint(&blocks(two[1]))
            && seen.insert([0, 1].map(|n| two[n].field().to_owned()))
        {
            pairs[index % 2].push([0, 1].map(|n| two[n].part.clone()));
        }
    }
    pairs
}
