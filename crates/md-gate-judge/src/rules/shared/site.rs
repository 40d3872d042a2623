//! What a site finds in the text after it is parsed.

use crate::chars::{beyond, count, excerpt};
use crate::kind::Kind;
use crate::policy::Markup;
use crate::read::View;
use crate::rules::definition::Observation;
use crate::scene::Scene;
use crate::tree::{NodeRef, Tree};

/// One more thing that `find` gives than in the clean render, if a value has one of its `causes`.
pub(in crate::rules) fn added_by_value(
    scene: &Scene<'_>,
    causes: &[&str],
    find: impl Fn(View<'_>) -> Vec<String>,
    effect: &str,
) -> Option<Observation> {
    let has_cause = scene.any_value(|value| causes.iter().any(|cause| count(value, cause) > 0));
    (has_cause && scene.policy.markup != Markup::Markdown).then(|| added(scene, find, effect))?
}

/// One more thing that `find` gives than in the clean render.
pub(in crate::rules) fn added(
    scene: &Scene<'_>,
    find: impl Fn(View<'_>) -> Vec<String>,
    effect: &str,
) -> Option<Observation> {
    let after = find(scene.hostile);
    let before = (!after.is_empty()).then(|| find(scene.clean))?;
    let new = (after.len() > before.len()).then(|| beyond(after, before))?;
    // The others are the formatter's own, with the value in place of the marker.
    let own = new
        .iter()
        .find(|found| scene.any_value(|value| value.contains(*found)));
    Some(Observation {
        suspects: Some(|at| at.holder == Kind::Text && !at.lineage.iter().copied().any(is_exempt)),
        is_after_parsing: true,
        ..Observation::new(format!("{} {effect}", excerpt(own.or(new.first())?)))
    })
}

/// The text outside code, links and images.
pub(in crate::rules) fn plain_text(tree: &Tree) -> impl Iterator<Item = &str> {
    text_outside(tree, is_exempt)
}

/// The text outside code and images.
pub(in crate::rules) fn text_with_labels(tree: &Tree) -> impl Iterator<Item = &str> {
    text_outside(tree, |kind| kind != Kind::Link && is_exempt(kind))
}

fn text_outside(tree: &Tree, is_left_out: fn(Kind) -> bool) -> impl Iterator<Item = &str> {
    let texts = tree.of_kind(Kind::Text);
    let is_url = |text: &NodeRef<'_>| text.parent().is_some_and(NodeRef::is_self_link);
    let searched = texts.filter(move |text| !text.is_within(is_left_out) && !is_url(text));
    searched.map(|text| text.literal())
}

fn is_exempt(kind: Kind) -> bool {
    kind.is_code() || matches!(kind, Kind::Link | Kind::Image)
}
