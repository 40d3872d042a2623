//! `card-shape`.

use super::definition::{Definition, Observation};
use crate::context::Context;
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::tree::NodeRef;

pub(super) const RULE: Definition = Definition {
    name: "card-shape",
    level: Level::Off,
    summary: "one object is shown as a two-column table",
    explanation: "House style: one object is a list of `- **Label**: value` rows, not a table headed `Field` and `Value`. A list takes long values and nested blocks, which a cell cannot.",
    expected: "one object is a list of labelled rows",
    remedy: Remedy::with_helper("Write a single object as a list of labelled lines.", "Card"),
    on_document: Some(check),
    in_audit: true,
    contexts: &[Context::TableCell],
    document_fixtures: DOCUMENT_FIXTURES,
    ..Definition::USUAL
};

const LABEL_HEADERS: [&str; 5] = ["field", "property", "attribute", "key", "item"];

fn check(view: View<'_>) -> Vec<Observation> {
    let tables = view
        .tree
        .of_kind(Kind::Table)
        .filter(|table| is_one_object(*table));
    tables
        .map(|table| {
            Observation::at(
                table.source_range().start,
                "the table lists the fields of one object".to_owned(),
            )
        })
        .collect()
}

fn is_one_object(table: NodeRef<'_>) -> bool {
    let cells = table.children().take(1).flat_map(NodeRef::children);
    let header: Vec<String> = cells.map(|cell| cell.page_text().to_lowercase()).collect();
    matches!(&header[..], [label, value] if LABEL_HEADERS.contains(&label.as_str()) && value == "value")
}

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("| Field | Value |\n|---|---|\n| ID | 7 |\n", 1, "| Variable | Value |\n|---|---|\n| ID | 7 |\n"),
];
