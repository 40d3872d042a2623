//! What is never closed.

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

/// Whether only the inert page leaves one more block open than the clean one.
pub(crate) fn is_completed(clean: &Tree, inert: &Tree, hostile: &Tree) -> bool {
    let [clean, inert, hostile] =
        [clean, inert, hostile].map(|it| left_open(it, &["details"]).len());
    inert > clean && hostile == clean
}
