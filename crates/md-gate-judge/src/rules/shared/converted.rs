//! A body that is converted for a chat. The marks that this adds count as the formatter's, and pair
//! with the body's own.

use crate::chars::is_visible;
use crate::policy::Markup;
use crate::scene::Scene;

/// All that the clean page shows around the markers, in lower case, if the value is such a body.
pub(in crate::rules) fn text_around_body(scene: &Scene<'_>) -> Option<String> {
    let is_chat = scene.clean.reading.syntax().site.is_chat();
    (is_chat && scene.policy.markup == Markup::Markdown).then(|| {
        let page = scene.clean.tree.root().page_text().to_lowercase();
        (scene.marked.markers().iter()).fold(page, |text, marker| text.replace(marker, ""))
    })
}

/// Whether `whole` has each visible character of `part`, in its order.
pub(in crate::rules) fn has_in_order(whole: &str, part: &str) -> bool {
    let mut rest = whole.chars();
    (part.chars().filter(|c| is_visible(*c))).all(|c| rest.any(|it| it == c))
}
