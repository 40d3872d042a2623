//! `unclosed-block`.

use super::Sighting;
use crate::read::Reading;
use crate::rule::Rule;
use crate::tree::{Kind, NodeRef, Tree};

pub(super) fn check(_: &Reading, tree: &Tree) -> Vec<Sighting> {
    let sighting = |node: NodeRef<'_>| {
        let what = if node.kind() == Kind::Tag {
            "<details> element"
        } else {
            node.kind().noun()
        };
        (
            Rule::UnclosedBlock,
            node.source_range().start,
            format!("this {what} is never closed"),
        )
    };
    left_open(tree).into_iter().map(sighting).collect()
}

/// The fences, comments and `<details>` start tags that nothing closes.
pub(crate) fn left_open(tree: &Tree) -> Vec<NodeRef<'_>> {
    // Counted by tag, not by node: a browser lets `<details>` outlive the paragraph it starts in.
    let mut open = Vec::new();
    for tag in tree
        .of_kind(Kind::Tag)
        .filter(|tag| tag.literal() == "details")
    {
        let starts = |parent: NodeRef<'_>| {
            parent.kind() == Kind::Element && parent.index() + 1 == tag.index()
        };
        if tag.parent().is_some_and(starts) {
            open.push(tag);
        } else {
            open.pop();
        }
    }
    open.extend(tree.nodes().filter(|node| node.is_unclosed()));
    open
}
