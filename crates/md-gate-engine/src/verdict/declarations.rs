//! `stale-declaration`: a declaration that names no field, or changes nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use md_gate_judge::{Kind, Origin, Rule};

use super::fields::Coverage;
use crate::classes::Class;
use crate::declare::{Claim, Declaration};
use crate::input::is_guessed;
use crate::report::Finding;
use crate::run::{Run, Stop};
use crate::survey::Survey;

/// `excused` are the findings that `trusted` took away.
pub(crate) fn stale(
    run: &Run<'_>,
    survey: &Survey,
    coverage: &Coverage,
    excused: &[Finding],
) -> Result<Vec<Finding>, Stop> {
    let is_full_run = !run.settings.is_replay && run.settings.contexts.is_empty();
    let (classes, mut findings) = (|| survey.classes.all.iter(), Vec::new());
    let declarations = run.formatter.declarations.iter();
    for declaration in
        declarations.filter(|it| !matches!(it.claim, Claim::Pattern(_) | Claim::Spare))
    {
        let Declaration {
            field,
            claim,
            location,
        } = declaration;
        let keyword = claim.keyword();
        let is_about_field = !matches!(claim, Claim::Origins(_) | Claim::Profile(_));
        let paths = coverage.fields.iter().map(|known| known.path.as_str());
        let named: BTreeSet<&str> = paths
            .filter(|path| run.declared.applies(declaration, path))
            .collect();
        let is_needed = || {
            Ok(match claim {
                Claim::Trusted(_) => named.iter().any(|field| {
                    !survey.witnesses.exercised.contains(*field)
                        || (excused.iter()).any(|each| each.field.as_deref() == Some(field))
                }),
                Claim::Markdown(_) | Claim::Inline(_) => named
                    .iter()
                    .any(|field| survey.witnesses.excused.contains(*field)),
                Claim::Profile(_) => true,
                Claim::Origins(_) => classes().any(|it| links_to(it, &run.declared.origins)),
                // The formatter parses the form, so without it only a fallback is sure to be reached.
                Claim::Wrap(_)
                    if classes()
                        .any(|it| it.showing.is_taken_out && named.contains(it.field())) =>
                {
                    true
                }
                _ => matters(run, declaration, &named, survey)?,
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
                    "the field is checked as a URL anyway, so `address` is not needed".to_owned()
                }
                _ => format!("the field passes without its `{keyword}` declaration"),
            }
        } else {
            continue;
        };
        let mut finding = run.finding(
            is_about_field.then_some(field),
            Rule::StaleDeclaration,
            observed,
        );
        finding.location = location.clone().unwrap_or(finding.location);
        findings.push(finding);
    }
    Ok(findings)
}

fn links_to(class: &Class, origins: &[Origin]) -> bool {
    let nodes = class.page.clean.reference_tree().nodes();
    let destinations = nodes.filter(|node| node.kind() == Kind::Destination);
    destinations
        .filter_map(|node| Origin::of(node.literal()))
        .any(|origin| origins.contains(&origin))
}

/// Examines the formatter again without `declaration`. It matters if that reaches less of
/// the formatter, or leaves one of the `named` fields faulty or unresolved.
fn matters(
    run: &Run<'_>,
    declaration: &Declaration,
    named: &BTreeSet<&str>,
    with: &Survey,
) -> Result<bool, Stop> {
    // The source may not be there in every run, so its literals replace no declaration.
    let (run, mut without) = (
        run.without(declaration)?,
        Survey::new(Arc::default(), BTreeSet::new()),
    );
    let is_named = |class: &Class| named.contains(class.field());
    let has_fault = |it: &Survey| named.iter().any(|field| it.witnesses.has_fault(field));
    // Most declarations are needed on the first page already.
    if without.step(&run)? && declaration.claim != Claim::Address {
        without.probe(&run, is_named)?;
        if has_fault(&without) {
            return Ok(true);
        }
    }
    while without.step(&run)? {}
    if declaration.claim == Claim::Address {
        let addresses = |survey: &Survey| -> BTreeSet<String> {
            let own = survey
                .classes
                .all
                .iter()
                .filter(|it| it.slot().is_address && is_named(it));
            own.map(|class| class.field().to_owned()).collect()
        };
        return Ok(addresses(with) != addresses(&without));
    }
    // How a named field is written is seen through its form, so only its place is compared.
    let ways = |survey: &Survey| -> BTreeSet<(String, Option<u64>, BTreeSet<u64>)> {
        let classes = survey
            .classes
            .all
            .iter()
            .filter(|it| !is_guessed(&it.page.requests.shape));
        let way = |class: &Class| {
            let written = (!is_named(class)).then_some(class.written);
            (class.field().to_owned(), written, class.showing.nestings())
        };
        classes.map(way).collect()
    };
    if !ways(with).is_subset(&ways(&without)) {
        return Ok(true);
    }
    without.probe(&run, is_named)?;
    let is_unresolved = |field: &&str| {
        !without.witnesses.exercised.contains(*field)
            || without.forms.unreached.contains_key(*field)
    };
    Ok(has_fault(&without) || named.iter().any(is_unresolved))
}
