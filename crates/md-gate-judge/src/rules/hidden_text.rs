//! `hidden-text`.

use super::definition::{Definition, Observation};
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "hidden-text",
    level: Level::Off,
    summary: "a model reads text that a person does not see",
    explanation: "Unicode's tag characters, U+E0000 to U+E007F, mirror ASCII and show as nothing. A model reads them, so they can carry an instruction past the person who checks the text. The flags of England, Scotland and Wales, which are made of them, are exempt.",
    expected: "all that a model reads can be seen",
    remedy: Remedy::StripControls,
    on_value: Some(check),
    stands_apart: true,
    fixture_profile: "model",
    value_fixtures: VALUE_FIXTURES,
    needs_nodes: false,
    ..Definition::USUAL
};

const FLAGS: [&str; 3] = ["gbeng", "gbsct", "gbwls"];
const FIRST_TAG: u32 = 0xe0000;

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let after = scene
        .any_value(|value| !value.is_ascii())
        .then(|| hidden(scene.hostile))?;
    (!after.is_empty() && after.len() > hidden(scene.clean).len()).then(|| Observation {
        is_after_parsing: true,
        suspects: Some(|_| true),
        ..Observation::new(format!("tag characters spell {after:?}"))
    })
}

/// What the tags of the output spell.
fn hidden(view: View<'_>) -> String {
    let spelled =
        |c: char| char::from_u32(u32::from(c).checked_sub(FIRST_TAG)?).filter(char::is_ascii);
    let runs = view.reading.raw().split(|c| spelled(c).is_none());
    let words = runs.map(|run| run.chars().filter_map(spelled).collect::<String>());
    let is_flag = |word: &String| {
        word.strip_suffix('\x7f')
            .is_some_and(|it| FLAGS.contains(&it))
    };
    words.filter(|word| !is_flag(word)).collect()
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("`{}`", "a\u{e0068}\u{e0069}b", "a🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}b"),
];
