//! `unsafe-scheme`.

use percent_encoding::percent_decode_str;

use super::definition::{Definition, Observation};
use super::shared::targets::{Target, targets};
use crate::chars::beyond;
use crate::level::Level;
use crate::origin::Origin;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "unsafe-scheme",
    level: Level::Error,
    summary: "a link or an image can use an unsafe scheme",
    explanation: "A link or image leads to `javascript:`, `vbscript:`, `livescript:`, `data:`, `file:`, `blob:` or `view-source:`, or to a scheme of the site's own app, by which a link can ping someone. The destination is read as a browser reads it, so letter case, tabs and entities do not hide the scheme. If the formatter wrote the scheme, a value may follow `data:image/`, and may put no mark into a script or a page.",
    expected: "an address with such a scheme is refused",
    remedy: Remedy::Escape,
    on_value: Some(check),
    is_exploitable: true,
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

const KEEP_OUT: Remedy = Remedy::advice(
    "Your own address runs as code, and no escaper makes a value safe in it. Take the value out of it. If it is an id, declare its `charset`.",
);

fn check(scene: &Scene<'_>) -> Option<Observation> {
    scene.located.as_ref()?;
    let more = scene.hostile.reading.syntax().site.unsafe_schemes;
    let is_unsafe = |to: &Target<'_>| to.origin.as_ref().is_some_and(|it| it.is_unsafe(more));
    let [known, all] = [scene.clean, scene.hostile].map(|view| targets(view).filter(is_unsafe));
    let new = beyond(all.collect(), known);
    (new.first().map(Target::observation)).or_else(|| in_own_code(scene))
}

/// The value put a mark into a script or a page that is the formatter's own address.
fn in_own_code(scene: &Scene<'_>) -> Option<Observation> {
    let is_code = |to: &Target<'_>| {
        to.origin.as_ref().is_some_and(Origin::is_content)
            && !to
                .destination
                .to_ascii_lowercase()
                .starts_with("data:image/")
    };
    let marks = |to: &Target<'_>| {
        let each = percent_decode_str(to.destination);
        each.filter(|it| it.is_ascii_punctuation() && !b"-_.".contains(it))
            .count()
    };
    let [old, new] = [scene.clean, scene.hostile].map(|view| targets(view).filter(is_code));
    let (_, changed) = old
        .zip(new)
        .find(|(old, new)| scene.marked.has_marker(old.destination) && marks(new) > marks(old))?;
    Some(changed.observation().mended_by(KEEP_OUT))
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("[Open]({})", "javascript:x", "mailto:x"),
    ("<a href=\"{}\">Open</a>", "java\tscript:x", "docs/x"),
];
