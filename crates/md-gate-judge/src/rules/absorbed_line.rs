//! `absorbed-line`.

use super::definition::{Definition, Observation};
use super::shared::lines::{content, lines_of};
use crate::chars::excerpt;
use crate::context::Context;
use crate::kind::Kind;
use crate::level::Level;
use crate::read::Reading;
use crate::read::View;
use crate::remedy::Remedy;
use crate::tree::NodeRef;

pub(super) const RULE: Definition = Definition {
    name: "absorbed-line",
    level: Level::Error,
    summary: "a line of prose became a table row",
    explanation: "A table goes on until a blank line, so a footer such as `Page 2 of 7` straight after the last row is read as one more row.",
    expected: "a blank line ends the table",
    remedy: Remedy::with_helper("Put a blank line after the table.", "Table"),
    on_document: Some(check),
    contexts: &[Context::TableCell],
    document_fixtures: DOCUMENT_FIXTURES,
    ..Definition::USUAL
};

fn check(View { reading, tree }: View<'_>) -> Vec<Observation> {
    let tables = tree.of_kind(Kind::Table).filter(|table| !table.is_html());
    let rows = tables.flat_map(|table| table.children().skip(1));
    let observation = |row: NodeRef<'_>| {
        let observed = format!(
            "{} is read as a row of the table above it",
            excerpt(reading.source_of(row))
        );
        Observation::at(row.source_range().start, observed)
    };
    rows.filter(|row| is_prose(reading, *row))
        .map(observation)
        .collect()
}

/// Whether `row` lacks the pipes that its table's other rows have.
pub(super) fn is_prose(reading: &Reading, row: NodeRef<'_>) -> bool {
    let Some(table) = row.parent() else {
        return false;
    };
    let text = |row| reading.source_of(row).trim();
    let header = table.children().next().map_or("", text);
    let delimiter = lines_of(reading, table)
        .nth(1)
        .map_or("", |(_, line)| content(line));
    let line = text(row);
    if header.starts_with('|') && delimiter.starts_with('|') {
        !line.starts_with('|') && !line.ends_with('|')
    } else {
        !line.contains('|') && row.children().nth(1).is_some()
    }
}

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("| A | B |\n|---|---|\n| 1 | 2 |\nPage 2 of 7 | 84 items | 20 per page\n", 4, "| A | B |\n|---|---|\n| 1 | 2 |\n\nPage 2 of 7 | 84 items | 20 per page\n"),
    ("A | B\n--|--\n1 | 2\nGenerated file.\n", 4, "| A | B |\n--|--\n1 | 2\n## Next\n"),
];
