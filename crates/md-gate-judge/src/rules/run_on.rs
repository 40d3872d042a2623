//! `run-on`.

use super::definition::{Definition, Observation};
use super::shared::lines::{content, lines_of};
use super::shared::swallowed::swallowed;
use crate::chars::excerpt;
use crate::kind::Kind;
use crate::level::Level;
use crate::read::Reading;
use crate::read::View;
use crate::remedy::Remedy;
use crate::tree::NodeRef;

pub(super) const RULE: Definition = Definition {
    name: "run-on",
    level: Level::Warning,
    summary: "lines run together",
    explanation: "Lines that were meant to stand apart are joined: `**Label**:` lines merge into one paragraph where the site shows a line break as a space, an unindented sentence joins the short list item above it, `---` turns the line above it into a heading, or a heading, list or fence follows HTML with no blank line and shows as text.",
    expected: "blocks are separated by a blank line",
    remedy: Remedy::with_helper(
        "Put a blank line between blocks, or make each line a list item.",
        "Card",
    ),
    on_document: Some(check),
    fixture_profile: "github-file",
    document_fixtures: DOCUMENT_FIXTURES,
    ..Definition::USUAL
};

fn check(view @ View { reading, tree }: View<'_>) -> Vec<Observation> {
    let blocks = tree.nodes().filter(|node| !node.is_html());
    let joined = blocks.filter_map(|node| match node.kind() {
        Kind::Paragraph => joined_to_item(reading, node)
            .or_else(|| merged_label(node).filter(|_| !reading.syntax().site.keeps_line_breaks)),
        Kind::Heading => made_by_rule(reading, node),
        _ => None,
    });
    let after_html = swallowed(view)
        .into_iter()
        .filter(|it| !it.is_table)
        .map(|it| it.observation);
    after_html
        .chain(joined.map(|(at, observed)| Observation::at(at, observed)))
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
/// A line that is only hard-wrapped follows a long one, or starts in mid-sentence.
fn joined_to_item(reading: &Reading, paragraph: NodeRef<'_>) -> Option<(usize, String)> {
    const SHORTEST_WRAP: usize = 50;
    let item = paragraph
        .parent()
        .filter(|parent| parent.kind() == Kind::Item)?;
    let indent = |line: &str| line.len() - content(line).len();
    let lines: Vec<(usize, &str)> = lines_of(reading, paragraph).collect();
    let bullet = indent(
        lines_of(reading, item)
            .next()
            .filter(|_| lines.len() > 1)?
            .1,
    );
    lines
        .iter()
        .zip(&lines[1..])
        .find_map(|((_, above), (at, line))| {
            let first_word = content(line).split(' ').next().unwrap_or_default();
            let is_wrapped = above.chars().count() + first_word.chars().count() >= SHORTEST_WRAP
                || above.ends_with([':', ',', '\\'])
                || !first_word
                    .trim_start_matches(['*', '_'])
                    .starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit());
            let observed = || format!("{} is joined to the list item above it", excerpt(line));
            (indent(line) <= bullet && !is_wrapped).then(|| (*at, observed()))
        })
}

/// An underline that is meant as one is as long as its heading, or at least longer than `---`.
fn made_by_rule(reading: &Reading, heading: NodeRef<'_>) -> Option<(usize, String)> {
    let (at, underline) = lines_of(reading, heading).skip(1).last()?;
    let text = heading.page_text();
    let observed = || format!("\"---\" makes a heading of {}", excerpt(&text));
    (content(underline) == "---" && text.chars().count() > 3).then(|| (at, observed()))
}

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("<img src=\"a.png\">\n## Title\n", 2, "<img src=\"a.png\">\n\n## Title\n\n<style>\n* {}\n</style>\n"),
    ("**Name**: a\n**State**: b\n", 2, "**Name**: a  \n**State**: b\n"),
    ("**Name:** a\n**State:** b\n", 2, "A line of\n**bold** prose\n"),
    ("- one\n- two\nTotal of two\n", 3, "- one\n- two\n  and more\n"),
    ("Last line\n---\nFooter\n", 2, "Title\n-----\nText\n\n---\n"),
    ("- one\n**Total**: two\n", 2, "- Add a function that takes names and returns a\nlist of results\n- A line that is long enough to have been wrapped, by\nRust\n"),
];
