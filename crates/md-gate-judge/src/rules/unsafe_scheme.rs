//! `unsafe-scheme`.

use super::definition::{Definition, Observation};
use super::shared::targets::{Target, targets};
use crate::chars::beyond;
use crate::level::Level;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "unsafe-scheme",
    level: Level::Error,
    summary: "a link or an image can use an unsafe scheme",
    explanation: "A link or image leads to `javascript:`, `vbscript:`, `livescript:`, `data:`, `file:`, `blob:` or `view-source:`, or to a scheme of the site's own app, by which a link can ping someone. The destination is read as a browser reads it, so letter case, tabs and entities do not hide the scheme.",
    expected: "an address with such a scheme is refused",
    remedy: Remedy::Escape,
    on_value: Some(check),
    is_exploitable: true,
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn check(scene: &Scene<'_>) -> Option<Observation> {
    scene.located.as_ref()?;
    let more = scene.hostile.reading.syntax().site.unsafe_schemes;
    let is_unsafe = |to: &Target<'_>| to.origin.as_ref().is_some_and(|it| it.is_unsafe(more));
    let [known, all] = [scene.clean, scene.hostile].map(|view| targets(view).filter(is_unsafe));
    let new = beyond(all.collect(), known);
    Some(new.first()?.observation())
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("[Open]({})", "javascript:x", "mailto:x"),
    ("<a href=\"{}\">Open</a>", "java\tscript:x", "docs/x"),
];
