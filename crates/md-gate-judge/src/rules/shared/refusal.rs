//! A reader that gives up.

use crate::read::View;
use crate::rules::definition::Observation;
use crate::scene::Scene;

/// Why the reader refuses the hostile render, if it takes the clean one.
pub(in crate::rules) fn refused_for_value(scene: &Scene<'_>) -> Option<Observation> {
    let refusal = scene.hostile.tree.refusal.as_ref()?;
    (scene.clean.tree.refusal.is_none()).then(|| Observation::new(refusal.reason.clone()))
}

/// Where and why the reader refuses the document.
pub(in crate::rules) fn refused(view: View<'_>) -> Option<Observation> {
    let refusal = view.tree.refusal.as_ref()?;
    Some(Observation::at(refusal.offset, refusal.reason.clone()))
}
