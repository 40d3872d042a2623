//! `refused`.

use super::definition::{Definition, Observation, STAYS_TEXT};
use super::shared::refusal::{refused, refused_for_value};
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "refused",
    level: Level::Error,
    summary: "the site would reject the message",
    explanation: "Some sites reject a whole message for one mark that is out of place, such as the full stop of `v1.2`, the underscore of `snake_case` or the `<` of `a < b`, so nobody reads any of it. The formatter's own text is checked too. A `[[reader]]` reports this by answering `{\"refused\": \"why\"}`.",
    expected: STAYS_TEXT,
    remedy: Remedy::Escape,
    on_value: Some(check),
    on_document: Some(check_document),
    fixture_profile: "telegram",
    value_fixtures: VALUE_FIXTURES,
    document_fixtures: DOCUMENT_FIXTURES,
    needs_nodes: false,
    ..Definition::USUAL
};

const OWN_TEXT: Remedy = Remedy::advice(
    "Escape each mark that is meant as text, in the formatter's own text and in the numbers and dates that it writes, and close what it opens.",
);

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let observation = refused_for_value(scene).filter(|_| !scene.hostile.tree.is_compiled)?;
    // No escaper helps if it is refused with the value inert, too.
    let located = (scene.located.as_ref()).filter(|it| it.view.tree.refusal.is_some());
    let remedy = located.map(|it| match &it.inert.showings[..] {
        [] => Remedy::LEAVE_OUT,
        all if all.iter().any(|it| it.is_cut) => Remedy::CUT_FIRST,
        _ => Remedy::Escape,
    });
    Some(Observation {
        remedy,
        ..observation
    })
}

fn check_document(view: View<'_>) -> Vec<Observation> {
    let refusal = refused(view).filter(|_| !view.tree.is_compiled);
    Vec::from_iter(refusal.map(|it| it.mended_by(OWN_TEXT)))
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("Now {}", "v1.2", "v1,2"),
    ("*{}*", "a*b", "a/b"),
    ("By _{}_ now", "", "a"),
    ("`{}`", "a\\", "a.b"),
];

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("*Done*.\n", 1, "*Done*\\.\n"),
];
