//! `raw-html`.

use super::definition::{Definition, Observation, STAYS_TEXT};
use super::shared::open::{left_open, name_of};
use crate::chars::{beyond, excerpt};
use crate::kind::Kind;
use crate::level::Level;
use crate::policy::Markup;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::{Located, Scene};

pub(super) const RULE: Definition = Definition {
    name: "raw-html",
    level: Level::Error,
    summary: "a value made or closed HTML",
    explanation: "The value made a tag, attribute or comment, or closed one of the formatter's. `Vec<String>` is enough: `<String>` becomes a tag and leaves the page. A `markdown` field may write HTML, but not leave open a comment or a tag that swallows what follows.",
    expected: STAYS_TEXT,
    remedy: Remedy::Escape,
    on_value: Some(check),
    is_exploitable: true,
    subject: &[
        Kind::Element,
        Kind::Tag,
        Kind::AttributeName,
        Kind::AttributeValue,
        Kind::Comment,
    ],
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

/// Elements that a browser keeps open past the block that they start in.
const SWALLOWING: &[&str] = &[
    "a", "details", "iframe", "pre", "script", "select", "style", "table", "template", "textarea",
    "title",
];

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let located = scene.located.as_ref()?;
    let observed = match scene.policy.markup {
        Markup::Markdown => swallows(located, scene.hostile),
        Markup::Text | Markup::Inline => {
            made(located, scene.hostile).or_else(|| ended(located, scene))
        }
    };
    observed.map(Observation::new)
}

fn made(located: &Located<'_>, hostile: View<'_>) -> Option<String> {
    let [before, after] = [located.view, hostile].map(|view| {
        let leaves = view
            .tree
            .leaves()
            .filter(|leaf| located.change.gained.contains(&leaf.kind()));
        leaves.map(|leaf| (leaf.kind(), leaf.literal()))
    });
    beyond(after.collect(), before)
        .into_iter()
        .find_map(|leaf| match leaf {
            (Kind::Comment, _) => Some("the value makes an HTML comment".to_owned()),
            (Kind::Tag, "") => Some("the value starts an HTML tag".to_owned()),
            (Kind::Tag, name) => Some(format!("the value makes the HTML tag <{name}>")),
            (Kind::AttributeName, name) => {
                Some(format!("the value makes the attribute {}", excerpt(name)))
            }
            _ => None,
        })
}

fn ended(located: &Located<'_>, scene: &Scene<'_>) -> Option<String> {
    let mut leaves = located.view.tree.leaves();
    let home =
        leaves.find(|leaf| leaf.kind().is_html() && located.inert.has_stand_in(leaf.literal()))?;
    let can_end = scene.any_value(|value| value.contains(['>', '"', '\'']));
    (can_end && located.change.shown.contains('>'))
        .then(|| format!("the value ends its {} early", home.kind().noun()))
}

fn swallows(located: &Located<'_>, hostile: View<'_>) -> Option<String> {
    // A fence ends with its container.
    let [before, after] = [located.view, hostile].map(|view| {
        let open = left_open(view.tree, SWALLOWING).into_iter();
        open.filter(|node| node.kind() != Kind::Fence).map(name_of)
    });
    let open = beyond(after.collect(), before);
    Some(format!(
        "the value leaves one {} open, which swallows what follows",
        open.first()?
    ))
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("- {}", "Vec<String>", "a < b > c"),
    ("<details>\n\n{}\n\n</details>", "a</details>b", "a/details"),
    ("<!-- {} -->", "a-->b", "a->b"),
    ("<abbr title=\"{}\">Word</abbr>", "m\" x=\"n", "m'n"),
];
