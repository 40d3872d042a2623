//! `math`.

use super::definition::Definition;
use super::shared::formulas::{blocks_with_dollars, formulas_in};
use super::shared::site::added_by_value;
use crate::level::Level;
use crate::read::{Extension, View};
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "math",
    level: Level::Warning,
    summary: "text between dollar signs would be typeset",
    explanation: "`$HOME/$USER` is typeset as a formula where the page has math. GitHub looks for formulas after it has read the escapes, so there `\\$` counts too, in a block that also has a bare `$`.",
    expected: "dollar signs show as typed",
    remedy: Remedy::Escape,
    on_value: Some(|scene| added_by_value(scene, &["$"], formulas, "is typeset as math")),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn formulas(view: View<'_>) -> Vec<String> {
    let syntax = view.reading.syntax();
    if syntax.has(Extension::Math) {
        return view.tree.formulas.clone();
    }
    let typeset = blocks_with_dollars(view).into_iter().flat_map(|block| {
        let most = match syntax.site.finds_math_in_text && block.unescaped.contains('$') {
            true => usize::MAX,
            false => formulas_in(&block.unescaped).count(),
        };
        block.formulas.into_iter().take(most)
    });
    typeset.collect()
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "$HOME/$USER", "$5 or $6"),
    ("Half of $8 is {dollars}", "4$", "$4"),
];
