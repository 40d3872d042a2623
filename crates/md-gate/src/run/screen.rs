//! Clears many fields with one render: most formatters are correct, and then one probe in every
//! field at once says as much as that probe in each field alone.

use md_gate_judge::is_blank;

use super::ordered::try_map;
use super::runner::{Runner, Stop};
use super::survey::Site;
use super::target::{Part, Target};
use super::treatment::treatments;
use crate::probe::{Position, Probe};
use crate::template::Template;

/// A field that does not show this as typed would spoil the screen for all the others.
const ENTRY_TEST: &str = "*x* _|<T>[x](y)`\\&amp;\n\n# x";

/// Which probes were cleared, for which of a state's sites.
#[derive(Default)]
pub(super) struct Screened {
    slots: Vec<(usize, Template)>,
    cleared: Vec<bool>,
}

impl Screened {
    pub(super) fn cleared_for(&self, site: &Site) -> &[bool] {
        let Part { slot, form, .. } = site.part();
        let is_member = self
            .slots
            .iter()
            .any(|member| (&member.0, &member.1) == (slot, form));
        if is_member { &self.cleared } else { &[] }
    }
}

/// `sites` are of one state.
pub(super) fn screen(
    runner: &Runner<'_>,
    sites: &[&Site],
    probes: &[&Probe],
) -> Result<Screened, Stop> {
    let Some(group) = group(runner, sites)? else {
        return Ok(Screened::default());
    };
    let cleared = try_map(probes, |probe| {
        let is_empty = probe.position == Position::Alone && is_blank(&probe.pieces.concat());
        Ok(!is_empty && group.shows_faithfully(runner, probe)?)
    })?;
    let slots = group
        .parts
        .into_iter()
        .map(|part| (part.slot, part.form))
        .collect();
    Ok(Screened { slots, cleared })
}

fn group(runner: &Runner<'_>, sites: &[&Site]) -> Result<Option<Target>, Stop> {
    if runner.settings.exhaustive || sites.len() < 2 {
        return Ok(None);
    }
    let entry_test = Probe::new(ENTRY_TEST, Position::Between);
    let mut members: Vec<&Site> = Vec::new();
    for site in sites {
        let is_candidate = runner.declared.is_ordinary(site.target.field())
            && members
                .iter()
                .all(|member| member.part().slot != site.part().slot);
        if is_candidate && site.target.shows_faithfully(runner, &entry_test)? {
            members.push(site);
        }
    }
    let parts = |members: &[&Site]| {
        members
            .iter()
            .map(|site| site.part().clone())
            .collect::<Vec<_>>()
    };
    let state = &sites[0].target.state;
    if !state.is_invented() {
        // A sample's value may pick the branch that treats another field.
        let all = parts(&members);
        let is_independent = try_map(&members, |site| {
            let among_others = treatments(runner, state, &site.target.parts, &all)?;
            Ok(among_others[0] == site.treatment)
        })?;
        let mut is_independent = is_independent.into_iter();
        members.retain(|_| is_independent.next() == Some(true));
    }
    if members.len() < 2 {
        return Ok(None);
    }
    let group = Target::new(runner, state, parts(&members))?.ok();
    Ok(group.filter(|group| {
        members.iter().all(|site| {
            let marker = site.target.slot(0).markers.head.to_ascii_lowercase();
            let together = group.clean.reading().placements(&marker);
            together
                .iter()
                .map(|each| each.nesting)
                .eq(site.placements.iter().map(|each| each.nesting))
        })
    }))
}
