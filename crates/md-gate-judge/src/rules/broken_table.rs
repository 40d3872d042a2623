//! `broken-table`.

use super::absorbed_line::is_prose;
use super::definition::{Definition, Observation};
use super::shared::lines::{content, lines_of};
use super::shared::rows::surplus_cells;
use super::shared::swallowed::swallowed;
use crate::chars::excerpt;
use crate::context::Context;
use crate::kind::Kind;
use crate::level::Level;
use crate::limits::is_delimiter_row;
use crate::read::Reading;
use crate::read::View;
use crate::remedy::Remedy;
use crate::tree::NodeRef;

pub(super) const RULE: Definition = Definition {
    name: "broken-table",
    level: Level::Error,
    summary: "a table is broken even with harmless values",
    explanation: "Pipe rows form no table: the delimiter row is missing or differs in width from the header, or the rows are indented, or follow HTML with no blank line. Or a row has more cells than the header, or a list item or another table follows a row with no blank line between them.",
    expected: "pipe rows form a table, and every cell is shown",
    remedy: Remedy::with_helper(
        "Put a blank line before and after each table, and give each row as many cells as the header.",
        "Table",
    ),
    on_document: Some(check),
    contexts: &[Context::TableCell],
    needs_reference: true,
    document_fixtures: DOCUMENT_FIXTURES,
    ..Definition::USUAL
};

fn check(view @ View { reading, tree }: View<'_>) -> Vec<Observation> {
    let mut found: Vec<Observation> = swallowed(view)
        .into_iter()
        .filter(|it| it.is_table)
        .map(|it| it.observation)
        .collect();
    for node in tree.nodes().filter(|node| !node.is_html()) {
        match node.kind() {
            Kind::Paragraph | Kind::Heading => found.extend(rows_without_table(reading, node)),
            Kind::Table => {
                let rows = node
                    .children()
                    .skip(1)
                    .filter(|row| !is_prose(reading, *row));
                found.extend(rows.filter_map(|row| bad_row(reading, row)));
                found.extend(ended_by_list(reading, node));
            }
            _ => {}
        }
    }
    found
}

/// Pipe rows that the reader left as text.
fn rows_without_table(reading: &Reading, block: NodeRef<'_>) -> Option<Observation> {
    let is_plain = |node: &NodeRef<'_>| !node.is_within(Kind::is_code);
    let shows_pipe = |node: NodeRef<'_>| node.kind() == Kind::Text && node.literal().contains('|');
    block
        .descendants()
        .find(|node| shows_pipe(*node) && is_plain(node))?;

    let code: Vec<_> = (block.descendants().filter(|node| node.kind() == Kind::Code))
        .map(NodeRef::source_range)
        .collect();
    let lines: Vec<(usize, &str)> = lines_of(reading, block)
        .filter(|(at, _)| {
            let next_span = code.get(code.partition_point(|span| span.end <= *at));
            next_span.is_none_or(|span| span.start >= *at)
        })
        .map(|(at, line)| (at, content(line)))
        .collect();
    let is_row = |line: &str| line.starts_with('|') && line.ends_with('|') && line.len() > 1;
    lines.iter().enumerate().find_map(|(index, &(at, line))| {
        let next = lines.get(index + 1).map_or("", |(_, next)| next);
        let observed = if line.contains('|') && is_delimiter_row(next) {
            match (cells(line), cells(next)) {
                (header, delimiter) if header == delimiter => "these rows form no table".to_owned(),
                (header, delimiter) => format!(
                    "the header has {header} cells and the delimiter row {delimiter}, so there is no table"
                ),
            }
        } else if is_row(line) && (is_row(next) || (cells(line) > 1 && line.contains(" | "))) {
            format!("{} is in no table, and shows with its pipes", excerpt(line))
        } else {
            return None;
        };
        Some(Observation::at(at, observed))
    })
}

fn cells(row: &str) -> usize {
    let inner = row.strip_prefix('|').unwrap_or(row);
    let inner = inner.strip_suffix('|').unwrap_or(inner);
    inner.matches('|').count() + 1 - inner.matches("\\|").count()
}

fn bad_row(reading: &Reading, row: NodeRef<'_>) -> Option<Observation> {
    let at = row.source_range().start;
    // A single dash is a common stand-in for an empty cell.
    if is_delimiter_row(reading.source_of(row).trim())
        && row.children().all(|cell| cell.page_text().contains("---"))
    {
        let observed = "a second table has no blank line before it, and joins the first";
        return Some(Observation::at(at, observed.to_owned()));
    }
    let surplus = excerpt(surplus_cells(reading, row)?);
    let observed = format!("the row has too many cells, and {surplus} is dropped");
    Some(Observation::at(at, observed))
}

fn ended_by_list(reading: &Reading, table: NodeRef<'_>) -> Option<Observation> {
    let list = table
        .next_sibling()
        .filter(|next| next.kind() == Kind::List)?;
    let (at, item) = lines_of(reading, list).next()?;
    let line_above = reading.source()[..at].lines().next_back()?;
    let observed = || format!("the table is ended by the list item {}", excerpt(item));
    (!content(line_above).is_empty()).then(|| Observation::at(at, observed()))
}

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("| Property | Value |\n- **ID**: 7\n", 1, "Properties\n- **ID**: 7\n"),
    ("| A | B |\n|---|---|\n- **ID**: 7\n", 3, "| A | B |\n|---|---|\n\n- **ID**: 7\n"),
    ("- one\n  | a | b |\n  | c | d |\n- two\n", 2, "- one\n\n  | a | b |\n  |---|---|\n- two\n"),
    ("- one\n\n| a | b |\n\n- two\n", 3, "- one\n\n`| a | b |`\n\n- two\n"),
    ("Text\n\n| A |\n|---|---|\n| 1 | 2 |\n", 3, "Text\nA | B\n---|---\n1 | 2\n"),
    ("| A | B |\n|---|---|\n| 1 | 2 | 3 |\n", 3, "| A | B |\n|---|---|\n| 1 | 2 \\| 3 |\n| 1 |\n"),
    ("> | A |\n> |---|\n> | é | 語 |\n", 3, "> | A |\n> |---|\n> | é 語 |\n"),
    ("| A | B |\n|---|---|\n| 1 | 2 |\n\n| 3 | 4 |\n", 5, "|x| is the size of x, and so is |y|\n"),
    ("<details>\n<summary>More</summary>\n| A |\n|---|\n\n</details>\n", 3, "<details>\n<summary>More</summary>\n\n| A |\n|---|\n\n</details>\n"),
    ("Text\n\n    | A |\n    |---|\n", 3, "<pre>\n| A |\n|---|\n</pre>\n\n    a | b\n"),
    ("| A |\n|---|\n| B |\n|---|\n", 4, "| A |\n|---|\n| - |\n"),
];
