//! What is never closed.

use crate::chars::beyond;
use crate::kind::Kind;
use crate::tree::{NodeRef, Tree};

/// The fences, comments and tags that nothing ends, and the start tags of such `elements`.
pub(in crate::rules) fn left_open<'t>(tree: &'t Tree, elements: &[&str]) -> Vec<NodeRef<'t>> {
    // Counted by tag, not by node: a browser lets them outlive the paragraph they start in.
    let mut open: Vec<NodeRef<'t>> = Vec::new();
    for tag in tree
        .of_kind(Kind::Tag)
        .filter(|tag| elements.contains(&tag.literal()))
    {
        let starts = |parent: NodeRef<'_>| {
            matches!(
                parent.kind(),
                Kind::Element | Kind::Link | Kind::Table | Kind::Fence
            ) && parent.index() + 1 == tag.index()
        };
        if tag.parent().is_some_and(starts) {
            open.push(tag);
        } else if let Some(start) = open
            .iter()
            .rposition(|start| start.literal() == tag.literal())
        {
            open.remove(start);
        }
    }
    open.extend(tree.nodes().filter(|node| node.is_unclosed()));
    open
}

/// One of the nodes that [`left_open`] gives, in words.
pub(in crate::rules) fn name_of(node: NodeRef<'_>) -> String {
    match node.kind() {
        Kind::Tag if !node.is_unclosed() => format!("<{}> element", node.literal()),
        kind => kind.noun().to_owned(),
    }
}

/// Whether the formatter closed a block that the value left open. On the inert page that closer
/// opens one, which stays open or takes in a fence of the page's own. `is_own` tells the page's text.
pub(crate) fn is_completed(
    [clean, inert, hostile]: [&Tree; 3],
    is_own: impl Fn(&str) -> bool,
) -> bool {
    let open = |tree: &Tree| left_open(tree, &["details"]).len();
    let has_own_fences = |tree: &Tree| {
        let own = fenced(clean).filter(|it| is_own(it.trim()));
        beyond(own.collect(), fenced(tree)).is_empty()
    };
    open(hostile) == open(clean)
        && (open(inert) > open(clean) || !has_own_fences(inert) && has_own_fences(hostile))
}

/// The info string and the code of each fence.
fn fenced(tree: &Tree) -> impl Iterator<Item = &str> {
    let parts = tree.of_kind(Kind::Fence).flat_map(NodeRef::children);
    parts.map(NodeRef::literal).filter(|it| !it.is_empty())
}
