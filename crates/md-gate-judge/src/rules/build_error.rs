//! `build-error`.

use super::definition::{Definition, Observation, STAYS_TEXT};
use super::shared::refusal::{refused, refused_for_value};
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "build-error",
    level: Level::Error,
    summary: "the page does not build",
    explanation: "MDX refuses a page that has a `{` or a tag which is never closed, or a `<` that starts no tag: `<3`, `<https://…>`, `<br>` and `<!--` are all enough. It also refuses invalid JavaScript in braces, or in a paragraph that starts with `import` or `export`: `${{ secrets.TOKEN }}`, `{\"a\": 1}` and `export PATH=/bin`.",
    expected: STAYS_TEXT,
    remedy: Remedy::Escape,
    on_value: Some(check),
    on_document: Some(check_document),
    fixture_profile: "mdx",
    value_fixtures: VALUE_FIXTURES,
    document_fixtures: DOCUMENT_FIXTURES,
    ..Definition::USUAL
};

const OWN_SYNTAX: Remedy = Remedy::advice(
    "Write MDX: close each tag, as in `<br />`, write a comment as `{/* … */}` and a link as `[label](url)`, and put a backslash before any other `<` or `{`. Put text that starts with `import` or `export` in code.",
);

fn check(scene: &Scene<'_>) -> Option<Observation> {
    Some(Observation {
        marks: "<{",
        remedy: scene.if_markdown(Remedy::KEEP_FROM_MDX),
        ..refused_for_value(scene).filter(|_| scene.hostile.tree.is_compiled)?
    })
}

fn check_document(view: View<'_>) -> Vec<Observation> {
    let refusal = refused(view).filter(|_| view.tree.is_compiled);
    Vec::from_iter(refusal.map(|it| it.mended_by(OWN_SYNTAX)))
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "I <3 it", "1 < 3"),
    ("## {}", "a <b", "a < b"),
    ("- {}", "a { b", "a } b"),
    ("{}", "Vec<T>", "Vec(T)"),
];

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("One\n\nTwo<br>three\n", 3, "One\n\nTwo<br />three {'{'} {/* } */}\n"),
];
