//! `text-altered`.

use super::definition::{Definition, Observation};
use crate::chars::count;
use crate::level::Level;
use crate::policy::Markup;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "text-altered",
    level: Level::Warning,
    summary: "the parser ate a backslash or an entity",
    explanation: "The value is in the source as typed, and on the page in another form: `\\\\server` loses a backslash, and `&amp;` shows as `&`.",
    expected: "the value shows as typed",
    remedy: Remedy::Escape,
    on_value: Some(check),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let [meant, shown] = scene
        .change()?
        .respelled
        .as_ref()
        .filter(|_| scene.policy.markup != Markup::Markdown)?;
    // A backslash that spoils the formatter's own entity makes that show: `over-escaped`.
    if count(shown, ";") > count(meant, ";") {
        return None;
    }
    let eaten = [("\\", "a backslash"), (";", "an entity")].into_iter();
    let mut eaten = eaten.filter(|(mark, _)| count(shown, mark) < count(meant, mark));
    Some(Observation::new(format!(
        "{} in the value is read as an escape",
        eaten.next()?.1
    )))
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "a\\\\b", "a\\b"),
    ("{}", "a&amp;b", "a&b"),
];
