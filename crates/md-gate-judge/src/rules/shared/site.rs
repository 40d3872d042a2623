//! What a site finds in the text after it is parsed.

use crate::chars::{beyond, count, excerpt};
use crate::kind::Kind;
use crate::policy::Markup;
use crate::read::View;
use crate::rules::definition::Observation;
use crate::scene::Scene;
use crate::tree::Tree;

/// One more thing that `find` gives than in the clean render, if a value has one of its `causes`.
pub(in crate::rules) fn added_by_value(
    scene: &Scene<'_>,
    causes: &[&str],
    find: fn(View<'_>) -> Vec<String>,
    effect: &str,
) -> Option<Observation> {
    let has_cause = scene.any_value(|value| causes.iter().any(|cause| count(value, cause) > 0));
    let after =
        (has_cause && scene.policy.markup != Markup::Markdown).then(|| find(scene.hostile))?;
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
    let texts = tree
        .of_kind(Kind::Text)
        .filter(|text| !text.is_within(is_exempt));
    texts.map(|text| text.literal())
}

fn is_exempt(kind: Kind) -> bool {
    kind.is_code() || matches!(kind, Kind::Link | Kind::Image)
}
