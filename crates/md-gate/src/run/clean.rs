//! Applies the rules that need no hostile value to every explored state.

use md_gate_judge::{Level, Rule, absent_debris, lint};

use super::explore::{Explored, State};
use super::panics::quietly;
use super::runner::Runner;
use crate::document::Node;
use crate::report::{Evidence, Finding};

/// The first finding of each rule, and of each absent field.
pub(super) fn findings(runner: &Runner<'_>, explored: &Explored) -> Vec<Finding> {
    let mut findings: Vec<Finding> = explored.crash.iter().cloned().collect();
    for state in &explored.states {
        let all = built_in(runner, state)
            .chain(absent(runner, state))
            .chain(own(runner, state));
        for finding in all {
            if finding.level != Level::Off && findings.iter().all(|known| known.id != finding.id) {
                let shape = state.requests.shape.clone();
                findings.push(Finding { shape, ..finding });
            }
        }
    }
    findings
}

fn built_in(runner: &Runner<'_>, state: &State) -> impl Iterator<Item = Finding> {
    let selected = lint(&state.clean).into_iter().filter(|fault| {
        runner
            .settings
            .selects(fault.rule.contexts().iter().copied())
    });
    selected.map(|fault| Finding {
        readers: fault.readers,
        evidence: Some(evidence(state, fault.line.unwrap_or(1))),
        ..runner.finding(None, fault.rule, unmark(state, &fault.observed))
    })
}

fn absent(runner: &Runner<'_>, state: &State) -> Option<Finding> {
    let (field, present) = state.lacks.as_ref().filter(|_| {
        runner
            .settings
            .selects(Rule::EmptyValue.contexts().iter().copied())
    })?;
    let fault = absent_debris(present, &state.clean)?;
    Some(Finding {
        readers: fault.readers,
        evidence: Some(Evidence::of_change(
            &unmark(state, present.raw()),
            &unmark(state, state.clean.raw()),
            "",
        )),
        ..runner.finding(
            Some(field),
            fault.rule,
            format!("without the value, {}", fault.observed),
        )
    })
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
