//! Text between dollar signs, where no reader parses it.

use crate::entity::without_escapes;
use crate::kind::Kind;
use crate::read::View;
use crate::tree::NodeRef;

/// A block that has a dollar sign outside code.
pub(in crate::rules) struct Block {
    /// The formulas in its decoded text.
    pub(in crate::rules) formulas: Vec<String>,
    /// Its source, without code and escapes.
    pub(in crate::rules) unescaped: String,
}

pub(in crate::rules) fn blocks_with_dollars(View { reading, tree }: View<'_>) -> Vec<Block> {
    let mut blocks: Vec<(NodeRef<'_>, String)> = Vec::new();
    for leaf in tree.of_kind(Kind::Text).filter(|leaf| {
        tree.has_positions
            && leaf.literal().contains('$')
            && !leaf.parent().is_some_and(NodeRef::is_self_link)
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
    let is_in_url = |formula: &String| tree.bare_links.iter().any(|url| url.contains(formula));
    let blocks = blocks.iter().map(|(block, text)| {
        let spans = block.descendants().filter(|node| node.kind() == Kind::Code);
        let source = reading.source_of(*block).replace("<span>$</span>", "x");
        let source = spans.fold(source, |source, span| {
            source.replacen(reading.source_of(span), "", 1)
        });
        Block {
            formulas: formulas_in(text).filter(|it| !is_in_url(it)).collect(),
            unescaped: without_escapes(&source, 'x'),
        }
    });
    blocks.collect()
}

pub(in crate::rules) fn formulas_in(text: &str) -> impl Iterator<Item = String> {
    let dollars = || text.match_indices('$').map(|(at, _)| at);
    let formulas = dollars().zip(dollars().skip(1)).filter(|&(open, close)| {
        let inside = &text[open + 1..close];
        let is_price = text[close + 1..].starts_with(|c: char| c.is_ascii_digit());
        !inside.is_empty() && inside.trim() == inside && !is_price
    });
    formulas.map(|(open, close)| text[open..=close].to_owned())
}
