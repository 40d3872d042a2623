//! `run-on`: lines that were meant to stand apart.

use super::{Sighting, content, lines_of};
use crate::chars::excerpt;
use crate::read::Reading;
use crate::rule::Rule;
use crate::tree::{Kind, NodeRef, Tree};

pub(super) fn check(reading: &Reading, tree: &Tree) -> Vec<Sighting> {
    let blocks = tree.nodes().filter(|node| !node.is_html());
    let found = blocks.filter_map(|node| match node.kind() {
        Kind::Paragraph => joined_to_item(reading, node).or_else(|| merged_label(node)),
        Kind::Heading => made_by_rule(reading, node),
        _ => None,
    });
    found
        .map(|(at, observed)| (Rule::RunOn, at, observed))
        .collect()
}

/// A bold label after a soft break, which the page shows as a space.
fn merged_label(paragraph: NodeRef<'_>) -> Option<(usize, String)> {
    let is_label = |node: &NodeRef<'_>| {
        let colon_follows = || {
            node.next_sibling()
                .is_some_and(|next| next.literal().starts_with(':'))
        };
        node.kind() == Kind::Strong && (node.page_text().ends_with(':') || colon_follows())
    };
    let line_ends = paragraph
        .children()
        .filter(|node| node.literal().ends_with('\n'));
    let label = line_ends.filter_map(NodeRef::next_sibling).find(is_label)?;
    let observed = format!(
        "{} continues the line above it",
        excerpt(&label.page_text())
    );
    Some((label.source_range().start, observed))
}

/// A later line of an item's paragraph that starts no further right than the item's bullet.
fn joined_to_item(reading: &Reading, paragraph: NodeRef<'_>) -> Option<(usize, String)> {
    let item = paragraph
        .parent()
        .filter(|parent| parent.kind() == Kind::Item)?;
    let indent = |line: &str| line.len() - content(line).len();
    let mut later_lines = lines_of(reading, paragraph).skip(1).peekable();
    later_lines.peek()?;
    let bullet = indent(lines_of(reading, item).next()?.1);
    let (at, line) = later_lines.find(|(_, line)| indent(line) <= bullet)?;
    Some((
        at,
        format!("{} is joined to the list item above it", excerpt(line)),
    ))
}

/// An underline that is meant as one is as long as its heading, or at least longer than `---`.
fn made_by_rule(reading: &Reading, heading: NodeRef<'_>) -> Option<(usize, String)> {
    let (at, underline) = lines_of(reading, heading).skip(1).last()?;
    let text = heading.page_text();
    let observed = || format!("\"---\" makes a heading of {}", excerpt(&text));
    (content(underline) == "---" && text.chars().count() > 3).then(|| (at, observed()))
}
