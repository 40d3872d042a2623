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
    let (mut found, mut previous) = (Vec::new(), "");
    for node in tree.nodes() {
        let mut report = |rule, observed| found.push((rule, node.source_range().start, observed));
        if node.kind() == Kind::Table && is_one_object(node) {
            report(
                Rule::CardShape,
                "the table lists the fields of one object".to_owned(),
            );
        } else if node.kind() == Kind::Text && !node.is_within(Kind::is_code) {
            if let Some(flag) = raw_flag(node, std::mem::replace(&mut previous, node.literal())) {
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

/// `true` or `false` as a whole cell, or as all that follows a label. `previous` is the text
/// before this one, which may be a bold label with its colon inside.
fn raw_flag<'t>(text: NodeRef<'t>, previous: &str) -> Option<&'t str> {
    let is_whole_cell =
        |parent: NodeRef<'_>| parent.kind() == Kind::Cell && parent.children().nth(1).is_none();
    let may_be_bare = previous.ends_with(':') || text.parent().is_some_and(is_whole_cell);
    text.literal()
        .lines()
        .enumerate()
        .find_map(|(index, line)| {
            let after_label = line.rsplit_once(':').map(|(_, value)| value);
            let value = after_label
                .or((index == 0 && may_be_bare).then_some(line))?
                .trim();
            ["true", "false"]
                .iter()
                .any(|flag| value.eq_ignore_ascii_case(flag))
                .then_some(value)
        })
}

fn is_timestamp(text: &[u8]) -> bool {
    let fits =
        |(byte, wanted): (&u8, &u8)| byte == wanted || (*wanted == b'0' && byte.is_ascii_digit());
    text.iter().zip(TIMESTAMP).all(fits)
}
