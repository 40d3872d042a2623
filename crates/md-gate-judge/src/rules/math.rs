//! `math`.

use super::definition::Definition;
use super::shared::site::added_by_value;
use crate::entity::without_escapes;
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::tree::NodeRef;

pub(super) const RULE: Definition = Definition {
    name: "math",
    level: Level::Warning,
    summary: "text between dollar signs would be typeset",
    explanation: "`$HOME/$USER` is typeset as a formula where the page has math. Only dollars that are unescaped in the source count.",
    expected: "dollar signs show as typed",
    remedy: Remedy::Escape,
    on_value: Some(|scene| added_by_value(scene, &["$"], formulas, "is typeset as math")),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

/// A formula has to be in the text, and in the source with both dollars unescaped.
fn formulas(View { reading, tree }: View<'_>) -> Vec<String> {
    if !tree.has_positions {
        return Vec::new();
    }
    let mut blocks: Vec<(NodeRef<'_>, String)> = Vec::new();
    for leaf in tree.of_kind(Kind::Text).filter(|leaf| {
        leaf.literal().contains('$') && !leaf.parent().is_some_and(NodeRef::is_self_link)
    }) {
        let block = leaf.lineage().find(|node| !node.kind().is_inline());
        match (
            block.filter(|_| !leaf.is_within(Kind::is_code)),
            blocks.last_mut(),
        ) {
            (Some(block), Some((last, text))) if last.index() == block.index() => {
                text.push_str(leaf.literal())
            }
            (Some(block), _) if !block.is_html() => blocks.push((block, leaf.literal().to_owned())),
            _ => {}
        }
    }
    let typeset = blocks.iter().flat_map(|(block, text)| {
        let spans = block.descendants().filter(|node| node.kind() == Kind::Code);
        let source = spans.fold(reading.source_of(*block).to_owned(), |source, span| {
            source.replacen(reading.source_of(span), "", 1)
        });
        let unescaped = formulas_in(&without_escapes(&source, 'x')).len();
        formulas_in(text).into_iter().take(unescaped)
    });
    let is_in_url = |formula: &String| tree.bare_links.iter().any(|url| url.contains(formula));
    typeset.filter(|formula| !is_in_url(formula)).collect()
}

fn formulas_in(text: &str) -> Vec<String> {
    let dollars: Vec<usize> = text.match_indices('$').map(|(at, _)| at).collect();
    let formulas = dollars.windows(2).filter(|pair| {
        let inside = &text[pair[0] + 1..pair[1]];
        let is_price = text[pair[1] + 1..].starts_with(|c: char| c.is_ascii_digit());
        !inside.is_empty() && inside.trim() == inside && !is_price
    });
    formulas
        .map(|pair| text[pair[0]..=pair[1]].to_owned())
        .collect()
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "$HOME/$USER", "$5 or $6"),
];
