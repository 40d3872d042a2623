//! `emoji`.

use super::definition::Definition;
use super::shared::site::{added_by_value, text_with_labels};
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "emoji",
    level: Level::Warning,
    summary: "a shortcode would replace text",
    explanation: "A name from GitHub's list of emoji, between two colons, shows as a picture: `02:00:de:00` gets a flag. The site looks for it after parsing, so only on GitLab does a backslash stop it. Code is exempt.",
    expected: "colons show as typed",
    remedy: Remedy::Escape,
    on_value: Some(|scene| added_by_value(scene, &[":"], shortcodes, "shows as an emoji")),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn shortcodes(view: View<'_>) -> Vec<String> {
    let names = text_with_labels(view.tree).flat_map(|text| {
        let inside = text
            .split_once(':')
            .and_then(|(_, rest)| rest.rsplit_once(':'));
        inside.into_iter().flat_map(|(inside, _)| inside.split(':'))
    });
    let known = names.filter(|name| emojis::get_by_shortcode(name).is_some());
    known.map(|name| format!(":{name}:")).collect()
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "02:00:de:00", "02:00:df:00"),
    ("[{}](https://docs.example/)", ":+1:", "std::io::Error"),
];
