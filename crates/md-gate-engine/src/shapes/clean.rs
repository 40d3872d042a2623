//! Applies the rules that need no hostile value to a page.

use std::collections::HashSet;
use std::sync::Arc;

use md_gate_judge::{Context, Fault, Kind, Level, Rule, absent_debris, lint, quietly};

use super::batches::{Arm, culprits};
use super::discovery::guessed;
use super::outgrown::outgrown;
use crate::document::Node;
use crate::fix;
use crate::form::Form;
use crate::input::{Basis, InputString, Presence, Shape, presence};
use crate::page::Page;
use crate::report::{Evidence, Finding};
use crate::run::{Run, Stop};

/// What languages print for a null.
const NULL_WORDS: [&str; 4] = ["None", "null", "undefined", "NaN"];

/// Keeps the first finding of each rule, and of each absent field. `arm` is what led to `page`.
pub(super) fn add_findings(
    run: &Run<'_>,
    page: &Page,
    arm: Option<&Arm>,
    findings: &mut Vec<Finding>,
) {
    let of_page = built_in(run, page)
        .chain(too_large(run, page))
        .chain(own(run, page));
    let of_page = of_page.map(|finding| Finding {
        shape: page.requests.shape.clone(),
        ..finding
    });
    for finding in of_page.chain(arm.and_then(|arm| absent(run, page, arm))) {
        if finding.level != Level::Off && findings.iter().all(|known| known.id != finding.id) {
            findings.push(finding);
        }
    }
}

fn built_in(run: &Run<'_>, page: &Page) -> impl Iterator<Item = Finding> {
    let selected = lint(&page.clean)
        .into_iter()
        .filter(|fault| !is_refused_for_guess(page, fault))
        .filter(|fault| run.settings.selects(fault.rule.contexts().iter().copied()));
    selected.map(|fault| Finding {
        fix: fix::in_words(fault.remedy, run.formatter.language),
        readers: fault.readers,
        evidence: Some(evidence(page, fault.line.unwrap_or(1))),
        ..run.finding(None, fault.rule, unmark(page, &fault.observed))
    })
}

/// The site refuses text that a guess put into a field. That is the field's fault, which probes show.
fn is_refused_for_guess(page: &Page, fault: &Fault) -> bool {
    let is_refused = |string: &InputString| {
        let mut places = page.clean.source().match_indices(&string.resting);
        matches!(string.form, Form::Wrapped { .. })
            && places.any(|(at, it)| (at..at + it.len()).contains(&fault.spans[0].start))
    };
    (fault.rule, page.basis) == (Rule::Refused, Basis::Guess)
        && page.requests.strings.iter().any(is_refused)
}

fn too_large(run: &Run<'_>, page: &Page) -> Option<Finding> {
    // A guessed number may be a heading's level.
    let (offset, observed) = outgrown(&page.clean).filter(|_| page.basis != Basis::Guess)?;
    let is_selected = run.settings.selects([Context::Heading, Context::ListItem]);
    is_selected.then(|| Finding {
        evidence: Some(evidence(page, page.clean.line_of(offset))),
        expected: "a long list or a deep tree is written like a small one".to_owned(),
        fix:
            "Indent an item's lines by the width of its own number, and stop headings at level six."
                .to_owned(),
        ..run.finding(None, Rule::Structure, observed.to_owned())
    })
}

/// Finds those of `arms`, which led to `page` together, whose absent value leaves debris.
/// Says whether that took a search.
pub(super) fn add_absent(
    run: &Run<'_>,
    page: &Page,
    arms: &[Arm],
    findings: &mut Vec<Finding>,
) -> Result<bool, Stop> {
    let is_about_presence = |arm: &&Arm| {
        let field = presence(&arm.branch, &arm.name).map(|(field, _)| field);
        let is_known = |it: &Finding| it.is(Rule::EmptyValue) && it.field.as_deref() == field;
        field.is_some() && arm.is_vouched && arm.parent.is_some() && !findings.iter().any(is_known)
    };
    let arms: Vec<Arm> = arms.iter().filter(is_about_presence).cloned().collect();
    let has_debris = |page: &Page, arms: &[Arm]| {
        let mut compared = HashSet::new();
        let key = |arm: &Arm| (arm.parent.as_ref().map(Arc::as_ptr), arm.name.clone());
        arms.iter()
            .any(|arm| compared.insert(key(arm)) && debris(page, arm).is_some())
    };
    if !has_debris(page, &arms) {
        return Ok(false);
    }
    let mut try_arms = |arms: &[Arm]| {
        let shape: Shape = arms.iter().flat_map(|arm| arm.shape.clone()).collect();
        let (_, Some(page)) = guessed(run, &shape)? else {
            return Ok(false);
        };
        if let [arm] = arms {
            findings.extend(absent(run, &page, arm).filter(|it| it.level != Level::Off));
        }
        Ok(has_debris(&page, arms))
    };
    match &arms[..] {
        [_] => try_arms(&arms).map(|_| true),
        _ => culprits(&arms, &mut try_arms).map(|_| true),
    }
}

/// If `arm` puts a value in or leaves it out: the page with it, the one without, and the fault.
fn debris<'p>(page: &'p Page, arm: &'p Arm) -> Option<(&'p Page, &'p Page, Fault)> {
    let parent = arm.parent.as_deref().filter(|_| arm.is_vouched)?;
    let are_alike = page.requests.is_refused == parent.requests.is_refused;
    let (_, presence) = presence(&arm.branch, &arm.name).filter(|_| are_alike)?;
    let (present, absent) = match presence {
        Presence::Present => (page, parent),
        Presence::Null | Presence::NoItems => (parent, page),
    };
    let null_word = || null_word(present, absent).filter(|_| presence != Presence::NoItems);
    let fault = absent_debris(&present.clean, &absent.clean).or_else(null_word)?;
    Some((present, absent, fault))
}

fn absent(run: &Run<'_>, page: &Page, arm: &Arm) -> Option<Finding> {
    let (present, absent, fault) = debris(page, arm)?;
    let (field, _) = presence(&arm.branch, &arm.name)?;
    let is_selected = run
        .settings
        .selects(Rule::EmptyValue.contexts().iter().copied());
    is_selected.then(|| Finding {
        readers: fault.readers,
        shape: absent.requests.shape.clone(),
        evidence: Some(Evidence::of_change(
            &unmark(present, present.clean.raw()),
            &unmark(absent, absent.clean.raw()),
            "",
        )),
        ..run.finding(
            Some(field),
            fault.rule,
            format!("without the value, {}", fault.observed),
        )
    })
}

/// A fence may hold the input as JSON, and a sentence may start with "None of".
fn null_word(present: &Page, absent: &Page) -> Option<Fault> {
    let times = |page: &Page, word: &str| -> usize {
        let texts = (page.clean.reference_tree().nodes()).filter(|node| {
            matches!(node.kind(), Kind::Text | Kind::Destination)
                && !node.lineage().any(|it| it.kind() == Kind::Fence)
        });
        let each = texts.map(|text| {
            let text = text.literal();
            let places = text
                .match_indices(word)
                .map(|(at, _)| (&text[..at], &text[at + word.len()..]));
            let stands_alone = |(before, after): &(&str, &str)| {
                !before.ends_with(char::is_alphanumeric)
                    && !after.starts_with(char::is_alphanumeric)
                    && !after.starts_with(" of ")
            };
            places.filter(stands_alone).count()
        });
        each.sum()
    };
    let word = NULL_WORDS
        .into_iter()
        .find(|word| times(absent, word) > times(present, word))?;
    Some(Fault::new(
        Rule::EmptyValue,
        format!("\"{word}\" shows in its place"),
    ))
}

fn own(run: &Run<'_>, page: &Page) -> impl Iterator<Item = Finding> {
    run.formatter.rules.iter().filter_map(|rule| {
        let root = Node(page.clean.reference_tree().root());
        let observed = quietly(|| (rule.check)(root)).flatten().err()?;
        Some(Finding {
            evidence: Some(evidence(page, 1)),
            ..Finding::of_own_rule(run.formatter, &rule.name, observed)
        })
    })
}

fn evidence(page: &Page, line: usize) -> Evidence {
    Evidence::of_line(
        &unmark(page, page.clean.source())
            .split('\n')
            .collect::<Vec<_>>(),
        line,
    )
}

fn unmark(page: &Page, text: &str) -> String {
    page.unmark(text, "")
}
