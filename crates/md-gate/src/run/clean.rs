//! Applies the rules that need no hostile value to a state.

use md_gate_judge::{Context, Fault, Kind, Level, Rule, absent_debris, lint, quietly};

use super::outgrown::outgrown;
use super::pending::Reason;
use super::runner::Runner;
use super::state::State;
use crate::document::Node;
use crate::fill::{Basis, Presence, presence};
use crate::fix;
use crate::report::{Evidence, Finding};

/// What languages print for a null.
const NULL_WORDS: [&str; 4] = ["None", "null", "undefined", "NaN"];

/// Keeps the first finding of each rule, and of each absent field.
pub(super) fn add_findings(
    runner: &Runner<'_>,
    state: &State,
    reason: &Reason,
    findings: &mut Vec<Finding>,
) {
    let of_state = built_in(runner, state)
        .chain(too_large(runner, state))
        .chain(own(runner, state));
    let of_state = of_state.map(|finding| Finding {
        shape: state.requests.shape.clone(),
        ..finding
    });
    for finding in of_state.chain(absent(runner, state, reason)) {
        if finding.level != Level::Off && findings.iter().all(|known| known.id != finding.id) {
            findings.push(finding);
        }
    }
}

fn built_in(runner: &Runner<'_>, state: &State) -> impl Iterator<Item = Finding> {
    let selected = lint(&state.clean).into_iter().filter(|fault| {
        runner
            .settings
            .selects(fault.rule.contexts().iter().copied())
    });
    selected.map(|fault| Finding {
        fix: fix::in_words(fault.remedy, runner.formatter.language),
        readers: fault.readers,
        evidence: Some(evidence(state, fault.line.unwrap_or(1))),
        ..runner.finding(None, fault.rule, unmark(state, &fault.observed))
    })
}

fn too_large(runner: &Runner<'_>, state: &State) -> Option<Finding> {
    // A guessed number may be a heading's level.
    let (offset, observed) = outgrown(&state.clean).filter(|_| state.basis != Basis::Guess)?;
    let is_selected = runner
        .settings
        .selects([Context::Heading, Context::ListItem]);
    is_selected.then(|| Finding {
        evidence: Some(evidence(state, state.clean.line_of(offset))),
        expected: "a long list or a deep tree is written like a small one".to_owned(),
        fix:
            "Indent an item's lines by the width of its own number, and stop headings at level six."
                .to_owned(),
        ..runner.finding(None, Rule::Structure, observed.to_owned())
    })
}

/// Compares `state` with its parent, if one has a value that the other lacks.
fn absent(runner: &Runner<'_>, state: &State, reason: &Reason) -> Option<Finding> {
    let Reason::Arm {
        parent,
        branch,
        arm,
        basis: Basis::Vouched,
    } = reason
    else {
        return None;
    };
    let are_alike = state.requests.is_refused == parent.requests.is_refused;
    let (field, presence) = presence(branch, arm).filter(|_| are_alike)?;
    let (present, absent) = match presence {
        Presence::Present => (state, &**parent),
        Presence::Null | Presence::NoItems => (&**parent, state),
    };
    let null_word = || null_word(present, absent).filter(|_| presence != Presence::NoItems);
    let fault = absent_debris(&present.clean, &absent.clean).or_else(null_word)?;
    let is_selected = runner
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
        ..runner.finding(
            Some(field),
            fault.rule,
            format!("without the value, {}", fault.observed),
        )
    })
}

/// A fence may hold the input as JSON, and a sentence may start with "None of".
fn null_word(present: &State, absent: &State) -> Option<Fault> {
    let times = |state: &State, word: &str| -> usize {
        let texts = (state.clean.reference_tree().nodes()).filter(|node| {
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

fn own(runner: &Runner<'_>, state: &State) -> impl Iterator<Item = Finding> {
    runner.formatter.rules.iter().filter_map(|rule| {
        let root = Node(state.clean.reference_tree().root());
        let observed = quietly(|| (rule.check)(root)).flatten().err()?;
        Some(Finding {
            evidence: Some(evidence(state, 1)),
            ..Finding::of_own_rule(&runner.formatter, &rule.name, observed)
        })
    })
}

fn evidence(state: &State, line: usize) -> Evidence {
    Evidence::of_line(
        &unmark(state, state.clean.source())
            .split('\n')
            .collect::<Vec<_>>(),
        line,
    )
}

fn unmark(state: &State, text: &str) -> String {
    state.requests.unmark(text, "")
}
