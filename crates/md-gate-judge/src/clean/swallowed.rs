//! Markdown that is never read as Markdown: an HTML block runs on until a blank line, and four
//! spaces make code. A table there is a `broken-table`, and another block a `run-on`.

use super::{Sighting, lines_of};
use crate::chars::excerpt;
use crate::limits::is_delimiter_row;
use crate::read::Reading;
use crate::rule::Rule;
use crate::tree::{Kind, NodeRef, Tree};

const BLOCK_STARTS: [&str; 8] = ["# ", "## ", "### ", "#### ", "```", "- ", "* ", "1. "];
/// Their content is not meant for the page.
const RAW_ELEMENTS: [&str; 3] = ["script", "style", "textarea"];

pub(super) fn check(reading: &Reading, tree: &Tree) -> Vec<Sighting> {
    let mut found = Vec::new();
    let mut judged_up_to = 0;
    for text in tree.of_kind(Kind::Text) {
        let is_indented = text
            .parent()
            .is_some_and(|parent| parent.kind() == Kind::IndentedCode);
        if !text.literal().contains('\n')
            || text.source_range().start < judged_up_to
            || !(is_indented || is_in_html_block(text))
        {
            continue;
        }
        let lines: Vec<&str> = text.literal().lines().map(str::trim).collect();
        let header = lines
            .windows(2)
            .find(|pair| pair[0].contains('|') && is_delimiter_row(pair[1]));
        // The first line shares its line with a tag, so it starts no block.
        let block = lines
            .iter()
            .skip(1)
            .find(|line| BLOCK_STARTS.iter().any(|start| line.starts_with(start)));
        let (rule, line, why) = match (header, block) {
            (Some(pair), _) if is_indented => (
                Rule::BrokenTable,
                pair[0],
                "is indented, and so read as code",
            ),
            (Some(pair), _) => (
                Rule::BrokenTable,
                pair[0],
                "has no blank line after the HTML above it, and shows as text",
            ),
            (None, Some(line)) if !is_indented => (
                Rule::RunOn,
                *line,
                "has no blank line after the HTML above it, and shows as text",
            ),
            _ => continue,
        };
        judged_up_to = text.source_range().end;
        let at = lines_of(reading, text).find(|(_, each)| each.ends_with(line));
        found.push((
            rule,
            at.map_or(text.source_range().start, |(at, _)| at),
            format!("{} {why}", excerpt(line)),
        ));
    }
    found
}

fn is_in_html_block(text: NodeRef<'_>) -> bool {
    let is_parsed = |node: NodeRef<'_>| {
        !node.is_html() && matches!(node.kind(), Kind::Paragraph | Kind::Heading | Kind::Cell)
    };
    let is_raw = |node: NodeRef<'_>| {
        node.is_html()
            && node
                .children()
                .take(1)
                .any(|tag| RAW_ELEMENTS.contains(&tag.literal()))
    };
    !text
        .lineage()
        .any(|node| node.kind().is_code() || is_parsed(node) || is_raw(node))
}
