//! `too-long`.

use super::definition::{Definition, Observation};
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;
use crate::site::Size;

pub(super) const RULE: Definition = Definition {
    name: "too-long",
    level: Level::Warning,
    summary: "a value can make the message too long for the site",
    explanation: "A chat rejects a message of more than a few thousand characters. Some count the source, with its escapes, and some the text that is left after parsing. Only the profiles for Telegram, Discord and Slack have a size.",
    expected: "the message fits, however long its values and lists are",
    remedy: Remedy::with_helper(
        "Cut each value before it is escaped and show only the first items of a list, or split the message into several.",
        "clip",
    ),
    on_value: Some(check),
    on_document: Some(|view| Vec::from_iter(surplus(view))),
    stands_apart: true,
    needs_nodes: false,
    fixture_profile: "discord",
    value_fixtures: VALUE_FIXTURES,
    document_fixtures: DOCUMENT_FIXTURES,
    ..Definition::USUAL
};

fn check(scene: &Scene<'_>) -> Option<Observation> {
    Some(Observation {
        is_after_parsing: true,
        suspects: Some(|_| true),
        ..surplus(scene.hostile).filter(|_| surplus(scene.clean).is_none())?
    })
}

fn surplus(view: View<'_>) -> Option<Observation> {
    let size = view
        .reading
        .syntax()
        .site
        .size
        .filter(|_| view.is_reference())?;
    let (length, most) = match size {
        Size::OfSource(most) => (view.reading.raw().chars().count(), most),
        Size::OfText(most) => {
            let text = String::from_iter(view.tree.of_kind(Kind::Text).map(|it| it.literal()));
            (text.trim().chars().count(), most)
        }
    };
    (length > most).then(|| {
        Observation::new(format!(
            "the message has {length} characters, and the site takes {most}"
        ))
    })
}

const OVERFULL: &str = match str::from_utf8(&[b'x'; 2001]) {
    Ok(text) => text,
    Err(_) => "",
};
const FULL: &str = OVERFULL.split_at(2000).0;

const VALUE_FIXTURES: &[(&str, &str, &str)] = &[("{}", OVERFULL, FULL)];

const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[(OVERFULL, 1, FULL)];
