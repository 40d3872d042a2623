//! `stale-declaration`: a declaration that names no field, or changes nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use md_gate_judge::{Kind, Origin, Rule};

use super::attack::attack;
use super::fields::Coverage;
use super::runner::{Runner, Stop};
use super::site::Site;
use super::survey::{Survey, survey};
use super::tally::Tally;
use crate::declare::{Claim, Declaration};
use crate::fill::held_fields;
use crate::report::Finding;

/// `excused` are the findings that `trusted` took away.
pub(super) fn stale(
    runner: &Runner<'_>,
    surveyed: &Survey,
    attacked: &Tally,
    coverage: &Coverage,
    excused: &[Finding],
) -> Result<Vec<Finding>, Stop> {
    let is_full_run = !runner.settings.is_replay && runner.settings.contexts.is_empty();
    let mut findings = Vec::new();
    let declarations = runner.formatter.declarations.iter();
    for declaration in declarations.filter(|it| !matches!(it.claim, Claim::Pattern(_))) {
        let Declaration {
            field,
            claim,
            location,
        } = declaration;
        let keyword = claim.keyword();
        let is_about_field = !matches!(claim, Claim::Origins(_) | Claim::Profile(_));
        let paths = coverage.fields.iter().map(|known| known.path.as_str());
        let named: BTreeSet<&str> = paths
            .filter(|path| runner.declared.applies(declaration, path))
            .collect();
        let is_needed = || {
            Ok(match claim {
                Claim::Trusted(_) => named.iter().any(|field| {
                    !attacked.exercised.contains(*field)
                        || (excused.iter()).any(|each| each.field.as_deref() == Some(field))
                }),
                Claim::Markdown(_) | Claim::Inline(_) => {
                    named.iter().any(|field| attacked.excused.contains(*field))
                }
                Claim::Profile(_) => true,
                Claim::Origins(_) => surveyed
                    .sites
                    .iter()
                    .any(|site| links_to(site, &runner.declared.origins)),
                // The formatter parses the form, so without it only a fallback is sure to be reached.
                Claim::Wrap(_)
                    if surveyed
                        .sites
                        .iter()
                        .any(|site| site.is_taken_out && named.contains(site.field())) =>
                {
                    true
                }
                _ => matters(runner, declaration, &named, surveyed)?,
            })
        };
        let observed = if is_about_field && named.is_empty() {
            let known: Vec<&str> = coverage
                .fields
                .iter()
                .map(|known| known.path.as_str())
                .collect();
            format!(
                "`{keyword}` names no field; the fields are: {}",
                known.join(", ")
            )
        } else if is_full_run && !is_needed()? {
            match claim {
                Claim::Origins(_) => {
                    "no link or image has any of the declared `origins`".to_owned()
                }
                Claim::Address => {
                    "the field is probed as an address without its declaration".to_owned()
                }
                _ => format!("the field passes without its `{keyword}` declaration"),
            }
        } else {
            continue;
        };
        let mut finding = runner.finding(
            is_about_field.then_some(field),
            Rule::StaleDeclaration,
            observed,
        );
        finding.location = location.clone().unwrap_or(finding.location);
        findings.push(finding);
    }
    Ok(findings)
}

fn links_to(site: &Site, origins: &[Origin]) -> bool {
    let nodes = site.state.clean.reference_tree().nodes();
    let destinations = nodes.filter(|node| node.kind() == Kind::Destination);
    destinations
        .filter_map(|node| Origin::of(node.literal()))
        .any(|origin| origins.contains(&origin))
}

/// Examines the formatter again without `declaration`. It matters if that reaches less of
/// the formatter, or leaves one of the `named` fields faulty or unresolved.
fn matters(
    runner: &Runner<'_>,
    declaration: &Declaration,
    named: &BTreeSet<&str>,
    with: &Survey,
) -> Result<bool, Stop> {
    let mut formatter = (*runner.formatter).clone();
    formatter.declarations.retain(|each| each != declaration);
    // The source may not be there in every run, so its literals replace no declaration.
    formatter.sources = Arc::new(Arc::default);
    let runner = Runner::new(&formatter, &runner.settings, runner.watch).map_err(Stop::Error)?;
    let (_, mut without) = survey(&runner, BTreeSet::new())?;
    if declaration.claim == Claim::Address {
        let addresses = |survey: &Survey| -> BTreeSet<String> {
            let sites = survey
                .sites
                .iter()
                .filter(|it| it.part.is_address && named.contains(it.field()));
            sites.map(|site| site.field().to_owned()).collect()
        };
        return Ok(addresses(with) != addresses(&without));
    }
    // A named field's treatment is seen through its wrapping, so only its place is compared.
    let ways = |survey: &Survey| -> BTreeSet<(String, u64, Vec<u64>)> {
        let sites = survey
            .sites
            .iter()
            .filter(|it| held_fields(&it.state.requests.shape) == 0);
        let way = |site: &Site| {
            let treatment = if named.contains(site.field()) {
                0
            } else {
                site.treatment
            };
            let nestings = site.placements.iter().map(|it| it.nesting).collect();
            (site.field().to_owned(), treatment, nestings)
        };
        sites.map(way).collect()
    };
    if !ways(with).is_subset(&ways(&without)) {
        return Ok(true);
    }
    without.sites.retain(|site| named.contains(site.field()));
    let attacked = attack(&runner, &without.sites)?;
    Ok(named.iter().any(|field| {
        attacked.has_fault(field)
            || !attacked.exercised.contains(*field)
            || without.notes.unreached.contains_key(*field)
    }))
}
