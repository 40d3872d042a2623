//! `control-char`.

use super::definition::{Definition, Observation};
use crate::chars::{beyond, is_control};
use crate::level::Level;
use crate::policy::Markup;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "control-char",
    level: Level::Error,
    summary: "a control character reached the output",
    explanation: "A control character other than tab, LF and CR, an ANSI sequence or a bidi override went from a value into the output, or onto the page through an entity such as `&#x202e;`. It shows as garbage on a page, acts on a terminal, or reorders the text around it. A code span or fence does not help.",
    expected: "control characters are dropped or given a visible stand-in",
    remedy: Remedy::StripControls,
    on_value: Some(check),
    stands_apart: true,
    value_fixtures: VALUE_FIXTURES,
    needs_nodes: false,
    ..Definition::USUAL
};

fn check(scene: &Scene<'_>) -> Option<Observation> {
    in_output(scene).or_else(|| on_page(scene))
}

/// Judged on the raw output, as readers replace some of them.
fn in_output(scene: &Scene<'_>) -> Option<Observation> {
    let could_start_one = |byte: u8| {
        (byte < b' ') & (byte != b'\n') | (byte == 0x7f) | (byte == 0xc2) | (byte == 0xe2)
    };
    let hostile = scene.hostile.reading;
    // Not `any`: without an early exit the loop is vectorised.
    if !scene.hostile.is_reference()
        || !hostile
            .raw()
            .bytes()
            .fold(false, |seen, byte| seen | could_start_one(byte))
    {
        return None;
    }
    let new = new_control(scene.clean.reading.raw(), hostile.raw())?;
    let is_values = |c: char| is_control(c) && scene.any_value(|value| value.contains(c));
    // The readers are given U+FFFD for NUL.
    let is_shown = |c: char| is_values(c) || (c == '\u{fffd}' && hostile.raw().contains('\0'));
    let shown = hostile.source().match_indices(is_shown);
    Some(Observation {
        is_after_parsing: true,
        suspects: Some(|_| true),
        spans: shown.map(|(at, text)| at..at + text.len()).collect(),
        ..Observation::new(format!("U+{:04X} is in the output", u32::from(new)))
    })
}

fn on_page(scene: &Scene<'_>) -> Option<Observation> {
    let inert = scene
        .located
        .as_ref()
        .filter(|_| scene.policy.markup != Markup::Markdown)?
        .view;
    let new = new_control(&inert.tree.text, &scene.hostile.tree.text)?;
    let is_from_entity = !scene.hostile.reading.source().contains(new);
    is_from_entity.then(|| {
        Observation::new(format!(
            "an entity puts U+{:04X} on the page",
            u32::from(new)
        ))
        .mended_by(Remedy::Escape)
    })
}

fn new_control(before: &str, after: &str) -> Option<char> {
    let [before, after] = [before, after].map(|text| text.chars().filter(|c| is_control(*c)));
    beyond(after.collect(), before).first().copied()
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("```\n{}\n```", "a\u{1b}[31mb", "a\tb"),
    ("`{}`", "a\u{202e}b", "aéb"),
    ("{}", "a&#x202e;b", "a&x202e;b"),
];
