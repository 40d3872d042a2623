//! `emoji`.

use super::definition::{Definition, Observation};
use super::shared::site::{added_by_value, text_with_labels};
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "emoji",
    level: Level::Warning,
    summary: "text would turn into an emoji",
    explanation: "A name from GitHub's list of emoji, between two colons, shows as a picture: `02:00:de:00` gets a flag. Most sites look for it after parsing, so a backslash does not stop it. Code is exempt.",
    expected: "colons show as typed",
    remedy: Remedy::Escape,
    on_value: Some(check),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

const ESCAPE_WITH_COLON: Remedy = Remedy::advice(
    "Your own colon beside the value completes the shortcode, so escape the two as one string.",
);

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let on_page = |view: View<'_>| text_with_labels(view.tree).flat_map(shortcodes).collect();
    let observation = added_by_value(scene, &[":"], on_page, "shows as an emoji")?;
    // An escaper sees only the value, and leaves `type:bug` alone.
    let needs_a_colon =
        |value: &str| shortcodes(value).is_empty() && !shortcodes(&format!(":{value}:")).is_empty();
    Some(Observation {
        remedy: scene.any_value(needs_a_colon).then_some(ESCAPE_WITH_COLON),
        ..observation
    })
}

fn shortcodes(text: &str) -> Vec<String> {
    let inside = text
        .split_once(':')
        .and_then(|(_, rest)| rest.rsplit_once(':'));
    let names = inside.into_iter().flat_map(|(inside, _)| inside.split(':'));
    let known = names.filter(|name| emojis::get_by_shortcode(name).is_some());
    known.map(|name| format!(":{name}:")).collect()
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "02:00:de:00", "02:00:df:00"),
    ("[{}](https://docs.example/)", ":+1:", "std::io::Error"),
];
