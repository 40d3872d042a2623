//! Markdown that is never read as Markdown: an HTML block runs on until a blank line, and four
//! spaces make code. A table there is a `broken-table`, and another block a `run-on`.

use super::lines::lines_of;
use crate::chars::excerpt;
use crate::kind::Kind;
use crate::limits::is_delimiter_row;
use crate::read::View;
use crate::rules::definition::Observation;
use crate::tree::NodeRef;

const BLOCK_STARTS: [&str; 8] = ["# ", "## ", "### ", "#### ", "```", "- ", "* ", "1. "];
/// Their content is not meant for the page.
const RAW_ELEMENTS: [&str; 3] = ["script", "style", "textarea"];

pub(in crate::rules) struct Swallowed {
    pub(in crate::rules) is_table: bool,
    pub(in crate::rules) observation: Observation,
}

pub(in crate::rules) fn swallowed(View { reading, tree }: View<'_>) -> Vec<Swallowed> {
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
        let Some(line) = header
            .map(|pair| &pair[0])
            .or(block.filter(|_| !is_indented))
        else {
            continue;
        };
        let why = match is_indented {
            true => "is indented, and so read as code",
            false => "has no blank line after the HTML above it, and shows as text",
        };
        judged_up_to = text.source_range().end;
        let at = lines_of(reading, text).find(|(_, each)| each.ends_with(line));
        let at = at.map_or(text.source_range().start, |(at, _)| at);
        found.push(Swallowed {
            is_table: header.is_some(),
            observation: Observation::at(at, format!("{} {why}", excerpt(line))),
        });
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
