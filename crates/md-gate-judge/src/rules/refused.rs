//! `refused`.

use super::definition::{Definition, Observation, STAYS_TEXT};
use super::shared::refusal::{refused, refused_for_value};
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "refused",
    level: Level::Error,
    summary: "the site would reject the message",
    explanation: "Some sites reject a whole message for one mark that is out of place, so nobody reads any of it. The formatter's own text is judged too. A `[[reader]]` reports this by answering `{\"refused\": \"why\"}`.",
    expected: STAYS_TEXT,
    remedy: Remedy::Escape,
    on_value: Some(|scene| refused_for_value(scene).filter(|_| !scene.hostile.tree.is_compiled)),
    on_document: Some(check_document),
    needs_nodes: false,
    ..Definition::USUAL
};

const OWN_TEXT: Remedy = Remedy::advice(
    "Escape the marks in the formatter's own text that are meant as text, and close what it opens.",
);

fn check_document(view: View<'_>) -> Vec<Observation> {
    let refusal = refused(view).filter(|_| !view.tree.is_compiled);
    Vec::from_iter(refusal.map(|it| it.mended_by(OWN_TEXT)))
}
