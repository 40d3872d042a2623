//! Sorts the sites of one state into pools, and foresees each probe at each site.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use md_gate_judge::Placement;

use super::cleared::{Cleared, Memory};
use super::independence::independent;
use super::ordered::try_map;
use super::pool::{Forecast, Pool};
use super::runner::{Runner, Stop};
use super::site::Site;
use super::target::{Part, Target};
use crate::probe::{Position, Probe};

/// A field that does not show this as typed would spoil most renders for the sound ones.
const ENTRY_TEST: &str = "*x* _|<T>[x](y)`\\&amp;\n\n# x";

/// For each site, a forecast of each probe, or none at all if the site is in no pool.
pub(super) fn forecasts(
    runner: &Runner<'_>,
    sites: &[&Site],
    probes: &[&Probe],
    cleared: Option<&Cleared>,
) -> Result<Vec<Vec<Forecast>>, Stop> {
    let mut all = vec![Vec::new(); sites.len()];
    let has_no_charset = |site: &usize| runner.declared.charset(sites[*site].field()).is_none();
    let mut waiting: Vec<usize> = (0..sites.len()).filter(has_no_charset).collect();
    while waiting.len() > 1 && !runner.settings.exhaustive {
        let candidates = alike(runner, sites, &waiting);
        let Some((members, target)) = gather(runner, sites, candidates.clone())? else {
            waiting.retain(|site| candidates.binary_search(site).is_err());
            continue;
        };
        waiting.retain(|site| members.binary_search(site).is_err());
        let surroundings = members
            .iter()
            .map(|site| surroundings(runner, sites[*site]));
        let surroundings = &surroundings.collect();
        // A definition acts on brackets anywhere on the page.
        let cleared = cleared.filter(|_| !target.clean.reading().source().contains("]:"));
        let memory = cleared.map(|cleared| Memory {
            cleared,
            surroundings,
        });
        for (members, pool) in sound_and_leaky(runner, members, target, memory)? {
            for forecasts in try_map(probes, |probe| pool.foresee(runner, probe))? {
                (members.iter().zip(forecasts)).for_each(|(site, each)| all[*site].push(each));
            }
        }
    }
    Ok(all)
}

/// A site's string, and a hash of all but the value that its verdicts depend on.
fn surroundings(runner: &Runner<'_>, site: &Site) -> (usize, u64) {
    let markup = runner.declared.markup(site.field()) as u8;
    let all = (site.surroundings, markup, site.part.is_address);
    (
        site.part.string_index,
        BuildHasherDefault::<DefaultHasher>::default().hash_one(all),
    )
}

/// The first of `waiting`, and those that may hold the same markup, with no string twice.
fn alike(runner: &Runner<'_>, sites: &[&Site], waiting: &[usize]) -> Vec<usize> {
    let markup = |site: usize| runner.declared.markup(sites[site].field());
    let mut strings = BTreeSet::new();
    let is_alike = |site: &usize| {
        markup(*site) == markup(waiting[0]) && strings.insert(sites[*site].part.string_index)
    };
    // A string in its own template leaves the page as it is, and so keeps its company.
    let mut members = waiting.to_vec();
    members.sort_by_key(|site| sites[*site].part.template != sites[*site].string().template);
    members.retain(is_alike);
    members.sort_unstable();
    members
}

/// Those of `members` that are written in each other's company as they are alone.
fn gather(
    runner: &Runner<'_>,
    sites: &[&Site],
    mut members: Vec<usize>,
) -> Result<Option<(Vec<usize>, Target)>, Stop> {
    let state = &sites[0].state;
    while members.len() > 1 {
        let parts: Vec<Part> = members
            .iter()
            .map(|site| sites[*site].part.clone())
            .collect();
        let Ok(target) = Target::new(runner, state, parts)? else {
            break;
        };
        if target.is_at_rest() {
            return Ok(Some((members, target)));
        }
        let nestings = |all: &[Placement]| all.iter().map(|it| it.nesting).collect::<Vec<_>>();
        let each = members.iter().zip(target.clean.markers());
        let each = each.zip(independent(runner, state, &target.parts)?);
        let staying = each.filter(|((site, marker), is_independent)| {
            let together = target.clean.reading().placements(marker);
            *is_independent && nestings(&together) == nestings(&sites[**site].placements)
        });
        let staying: Vec<usize> = staying.map(|((site, _), _)| *site).collect();
        if staying.len() == members.len() {
            return Ok(Some((members, target)));
        }
        members = staying;
    }
    Ok(None)
}

fn sound_and_leaky<'a>(
    runner: &Runner<'_>,
    members: Vec<usize>,
    target: Target,
    memory: Option<Memory<'a>>,
) -> Result<Vec<(Vec<usize>, Pool<'a>)>, Stop> {
    let whole = Pool::new(runner, target, false, memory)?;
    let entry = whole.foresee(runner, &Probe::new(ENTRY_TEST, Position::Between))?;
    let is_leaky = |member: &usize| !entry[*member].is_sound();
    let (leaky, sound): (Vec<usize>, Vec<usize>) = (0..members.len()).partition(is_leaky);
    // Two pools take fewer parses than one, and twice the calls.
    if leaky.is_empty() || sound.is_empty() || runner.is_sparing() {
        let mut whole = whole;
        whole.is_leaky = !leaky.is_empty();
        return Ok(vec![(members, whole)]);
    }
    let (state, mut pools) = (Arc::clone(&whole.target.state), Vec::new());
    for (group, is_leaky) in [(sound, false), (leaky, true)] {
        let parts = group
            .iter()
            .map(|member| whole.target.parts[*member].clone());
        if group.len() > 1
            && let Ok(target) = Target::new(runner, &state, parts.collect())?
        {
            let sites = group.iter().map(|member| members[*member]).collect();
            pools.push((sites, Pool::new(runner, target, is_leaky, memory)?));
        }
    }
    Ok(pools)
}
