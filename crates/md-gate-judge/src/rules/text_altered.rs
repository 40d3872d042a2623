//! `text-altered`.

use super::definition::{Definition, Observation};
use crate::chars::{count, excerpt, is_line_break};
use crate::kind::Kind;
use crate::level::Level;
use crate::policy::Markup;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "text-altered",
    level: Level::Warning,
    summary: "the page changes a backslash, an entity or a space in the value",
    explanation: "The value is in the source as typed, and on the page in another form: `\\\\server` loses a backslash, and `&amp;` shows as `&`. Or the formatter keeps plain spaces and drops another kind, such as a no-break space, so that two words become one.",
    expected: "the value shows as typed",
    remedy: Remedy::Escape,
    on_value: Some(|scene| eaten_escape(scene).or_else(|| fused_words(scene))),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

const KEEP_SPACE: Remedy = Remedy::advice(
    "Keep each no-break space and other Unicode space of the value, or write a plain space in its place.",
);

fn eaten_escape(scene: &Scene<'_>) -> Option<Observation> {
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

/// A plain space beside the words has to show, as a formatter that drops every space means to.
fn fused_words(scene: &Scene<'_>) -> Option<Observation> {
    let is_space = |c: char| !c.is_ascii() && c.is_whitespace() && !is_line_break(c);
    let parts_words = |text: &str| {
        text.match_indices(is_space).any(|(at, space)| {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + space.len()..].starts_with(char::is_alphanumeric)
        })
    };
    let shows = |view: View<'_>, text: &str| {
        (view.tree.of_kind(Kind::Text)).any(|it| it.literal().to_lowercase().contains(text))
    };
    let values = scene.values.iter().map(|value| value.text);
    let pairs = (values.filter(|text| !text.is_ascii()))
        .flat_map(|text| text.split(' ').zip(text.split(' ').skip(1)));
    let fused = pairs
        .filter(|(first, second)| parts_words(first) || parts_words(second))
        .map(|(first, second)| {
            format!("{first} {second}")
                .replace(is_space, "")
                .to_lowercase()
        })
        .find(|fused| shows(scene.hostile, fused) && !shows(scene.clean, fused))?;
    let observed = format!("a space is dropped, and the page has {}", excerpt(&fused));
    Some(Observation::new(observed).mended_by(KEEP_SPACE))
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "a\\\\b", "a\\b"),
    ("{}", "a&amp;b", "a&b"),
];
