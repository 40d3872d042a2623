//! `unclosed-block`.

use super::Sighting;
use crate::read::Reading;
use crate::rule::Rule;
use crate::tree::{Kind, NodeRef, Tree};

pub(super) fn check(_: &Reading, tree: &Tree) -> Vec<Sighting> {
    let sighting = |node: NodeRef<'_>, what: &str| {
        let observed = format!("this {what} is never closed");
        (Rule::UnclosedBlock, node.source_range().start, observed)
    };
    let mut found = Vec::new();
    // Counted by tag, not by node: a browser lets `<details>` outlive the paragraph it starts in.
    let mut open_details = Vec::new();
    for node in tree.nodes() {
        if node.is_unclosed() {
            found.push(sighting(node, node.kind().noun()));
        } else if node.kind() == Kind::Tag && node.literal() == "details" {
            let starts_element = |parent: NodeRef<'_>| {
                parent.kind() == Kind::Element && parent.index() + 1 == node.index()
            };
            if node.parent().is_some_and(starts_element) {
                open_details.push(node);
            } else {
                open_details.pop();
            }
        }
    }
    found.extend(
        open_details
            .into_iter()
            .map(|tag| sighting(tag, "<details> element")),
    );
    found
}
