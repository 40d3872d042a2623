//! House style: `card-shape`, `raw-bool` and `raw-time`.

use super::Sighting;
use crate::chars::excerpt;
use crate::read::Reading;
use crate::rule::Rule;
use crate::tree::{Kind, NodeRef, Tree};

const LABEL_HEADERS: [&str; 5] = ["field", "property", "attribute", "key", "item"];
/// `0` stands for any digit.
const TIMESTAMP: &[u8] = b"0000-00-00T00:00";

pub(super) fn check(_: &Reading, tree: &Tree) -> Vec<Sighting> {
    let mut found = Vec::new();
    for node in tree.nodes() {
        let mut report = |rule, observed| found.push((rule, node.source_range().start, observed));
        if node.kind() == Kind::Table && is_one_object(node) {
            report(
                Rule::CardShape,
                "the table lists the fields of one object".to_owned(),
            );
        } else if node.kind() == Kind::Text && !node.is_within(Kind::is_code) {
            if let Some(flag) = raw_flag(node) {
                report(Rule::RawBool, format!("a flag shows as {}", excerpt(flag)));
            }
            if node
                .literal()
                .as_bytes()
                .windows(TIMESTAMP.len())
                .any(is_timestamp)
            {
                report(
                    Rule::RawTime,
                    "an instant shows as a machine's timestamp".to_owned(),
                );
            }
        }
    }
    found
}

fn is_one_object(table: NodeRef<'_>) -> bool {
    let cells = table.children().take(1).flat_map(NodeRef::children);
    let header: Vec<String> = cells.map(|cell| cell.page_text().to_lowercase()).collect();
    matches!(&header[..], [label, value] if LABEL_HEADERS.contains(&label.as_str()) && value == "value")
}

/// `true` or `false` as a whole cell, or as all that follows a label.
fn raw_flag(text: NodeRef<'_>) -> Option<&str> {
    text.literal().lines().find_map(|line| {
        let (label, value) = line
            .rsplit_once(':')
            .map_or((None, line), |(label, value)| (Some(label), value));
        let value = value.trim();
        let is_flag = ["true", "false"]
            .iter()
            .any(|flag| value.eq_ignore_ascii_case(flag));
        let stands_alone = || {
            let block = text.lineage().find(|node| !node.kind().is_inline());
            block.is_some_and(|block| {
                let page = block.page_text();
                (block.kind() == Kind::Cell && page == value)
                    || page.contains(&format!(": {value}"))
            })
        };
        (is_flag && (label.is_some() || stands_alone())).then_some(value)
    })
}

fn is_timestamp(text: &[u8]) -> bool {
    let fits =
        |(byte, wanted): (&u8, &u8)| byte == wanted || (*wanted == b'0' && byte.is_ascii_digit());
    text.iter().zip(TIMESTAMP).all(fits)
}
