//! `expression`.

use super::definition::{Definition, Observation, STAYS_TEXT};
use crate::chars::{beyond, excerpt};
use crate::kind::Kind;
use crate::level::Level;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "expression",
    level: Level::Error,
    summary: "a value became JavaScript",
    explanation: "In MDX, `{x}` is an expression, and a paragraph that starts with `import` or `export` is a statement. It runs when the page is built or shown. A `markdown` field may not write one either.",
    expected: STAYS_TEXT,
    remedy: Remedy::Escape,
    on_value: Some(check),
    is_exploitable: true,
    subject: &[Kind::Expression],
    fixture_profile: "mdx",
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let views = [scene.located.as_ref()?.view, scene.hostile];
    let [before, after] = views.map(|view| {
        let scripts = view.tree.of_kind(Kind::Expression);
        Vec::from_iter(scripts.map(|script| script.literal()))
    });
    let new = (after.len() > before.len()).then(|| beyond(after, before))?;
    let own = (new.iter()).find(|script| scene.any_value(|value| value.contains(**script)));
    let script = excerpt(own.or(new.first())?);
    Some(Observation {
        marks: "{}",
        remedy: scene.if_markdown(Remedy::KEEP_FROM_MDX),
        ..Observation::new(format!("{script} is read as JavaScript"))
    })
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("Use {} now", "Item { label }", "Item ( label )"),
    ("{}", "import 'duties'", "important 'duties'"),
];
