//! `live-fence`.

use super::definition::{Definition, Observation};
use super::shared::site::added;
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "live-fence",
    level: Level::Warning,
    summary: "a value can name a code block's language that the site runs",
    explanation: "A value names a fence's language, and can make it one that the site draws or runs, such as `mermaid`, `math` or `suggestion`. The code is then a diagram, a formula, or a change that one click commits.",
    expected: "the fence shows as code",
    remedy: Remedy::Escape,
    on_value: Some(check),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let chosen = added(
        scene,
        live_languages,
        "is run or drawn, and not shown as code",
    )?;
    scene
        .marked
        .placements()
        .find(|at| at.holder == Kind::Info)?;
    Some(Observation {
        suspects: Some(|at| at.holder == Kind::Info),
        ..chosen
    })
}

fn live_languages(view: View<'_>) -> Vec<String> {
    let (site, infos) = (view.reading.syntax().site, view.tree.of_kind(Kind::Info));
    let languages = infos.filter_map(|info| site.live_language(info.literal()));
    languages.map(str::to_owned).collect()
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("```{}\ncode\n```", "Mermaid", "mathematica"),
];
