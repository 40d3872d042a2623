//! `escaped-math`.

use super::definition::Definition;
use super::shared::formulas::blocks_with_dollars;
use super::shared::site::added_by_value;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "escaped-math",
    level: Level::Off,
    summary: "escaped dollar signs may still be typeset",
    explanation: "GitHub's parser hands `\\$x\\$` and `&#36;x&#36;` to the site as `$x$`, and the site then looks for formulas. Its docs do not say whether it typesets those, so this rule is off unless you turn it on.",
    expected: "dollar signs show as typed",
    remedy: Remedy::Escape,
    on_value: Some(|scene| {
        added_by_value(scene, &["$"], formulas, "reaches the site as a formula")
    }),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn formulas(view: View<'_>) -> Vec<String> {
    if !view.reading.syntax().site.finds_math_in_text {
        return Vec::new();
    }
    let blocks = blocks_with_dollars(view).into_iter();
    let escaped = blocks.filter(|block| !block.unescaped.contains('$'));
    escaped.flat_map(|block| block.formulas).collect()
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{dollars}", "$x$", "$5 or $6"),
];
