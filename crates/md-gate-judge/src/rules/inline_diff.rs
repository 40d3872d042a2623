//! `inline-diff`.

use super::definition::Definition;
use super::shared::site::{added_by_value, text_with_labels};
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "inline-diff",
    level: Level::Off,
    summary: "text would show as added or deleted",
    explanation: "GitLab colours `{+ a +}` and `[- a -]` as a change, and drops the marks. It looks for them after parsing, and a backslash does not stop it.",
    expected: "brackets and signs show as typed",
    remedy: Remedy::Escape,
    on_value: Some(|scene| added_by_value(scene, &["+", "-"], diffs, "shows as a change")),
    fixture_profile: "gitlab",
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

const MARKS: [[&str; 2]; 4] = [["{+", "+}"], ["[+", "+]"], ["{-", "-}"], ["[-", "-]"]];

fn diffs(view: View<'_>) -> Vec<String> {
    let lines = text_with_labels(view.tree).flat_map(str::lines);
    let found = lines.flat_map(|line| {
        MARKS.iter().flat_map(|[open, close]| {
            let pairs = line
                .split(open)
                .skip(1)
                .filter_map(move |rest| rest.split_once(close));
            pairs.map(move |(inside, _)| format!("{open}{inside}{close}"))
        })
    });
    found.collect()
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "run [-v-]", "run [-v]"),
];
