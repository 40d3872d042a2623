//! `stale-declaration`: a declaration that names no field, or changes nothing.

use std::collections::BTreeSet;

use md_gate_judge::{Kind, Origin, Rule};

use super::attack::attack;
use super::explore::explore;
use super::fields::Coverage;
use super::runner::{Runner, Stop};
use super::survey::{Site, Survey, survey};
use super::tally::Attack;
use crate::declare::{Claim, Declaration};
use crate::report::Finding;

/// `excused` are the findings that `trusted` took away.
pub(super) fn stale(
    runner: &Runner<'_>,
    surveyed: &Survey,
    attacked: &Attack,
    coverage: &Coverage,
    excused: &[Finding],
) -> Result<Vec<Finding>, Stop> {
    let is_full_run = !runner.settings.is_replay && runner.settings.contexts.is_empty();
    let mut findings = Vec::new();
    for declaration in &runner.formatter.declarations {
        let Declaration {
            field,
            claim,
            location,
        } = declaration;
        let keyword = claim.keyword();
        let is_about_field = !matches!(claim, Claim::Origins(_));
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
                Claim::Origins(_) => surveyed
                    .sites
                    .iter()
                    .any(|site| links_to(site, &runner.declared.origins)),
                Claim::Address | Claim::OneOf(_) | Claim::Wrap(_) | Claim::Charset(_) => {
                    matters(runner, declaration, &named, surveyed)?
                }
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
    let nodes = site.target.clean.reading().reference_tree().nodes();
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
    let runner = Runner::new(&formatter, runner.settings, runner.watch).map_err(Stop::Error)?;
    let examine = || {
        let mut without = survey(&runner, &explore(&runner, std::iter::empty())?)?;
        if declaration.claim == Claim::Address {
            let addresses = |survey: &Survey| -> BTreeSet<String> {
                let sites = survey.sites.iter().filter(|site| site.part().is_address);
                sites.map(|site| site.target.field().to_owned()).collect()
            };
            return Ok(addresses(with) != addresses(&without));
        }
        // The field's own treatment is seen through its wrapping, so only its place is compared.
        let way = |site: &Site| {
            let (path, treatment, nestings) = site.key();
            (
                treatment.filter(|_| !named.contains(&*path)),
                path,
                nestings,
            )
        };
        let reached: BTreeSet<_> = without.sites.iter().map(way).collect();
        if !with.sites.iter().all(|site| reached.contains(&way(site))) {
            return Ok(true);
        }
        without
            .sites
            .retain(|site| named.contains(site.target.field()));
        let attacked = attack(&runner, &without.sites)?;
        Ok((named.iter())
            .any(|field| attacked.has_fault(field) || !attacked.exercised.contains(*field)))
    };
    match examine() {
        Err(Stop::Hung(_)) => Ok(true),
        other => other,
    }
}
