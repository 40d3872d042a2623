//! `raw-bool`.

use super::definition::{Definition, Observation};
use crate::chars::excerpt;
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::tree::NodeRef;

pub(super) const RULE: Definition = Definition {
    name: "raw-bool",
    level: Level::Off,
    summary: "a flag shows as true or false",
    explanation: "House style: a cell, or the value after a label, is not a bare `true` or `false`. Code is exempt.",
    expected: "a flag is put in words",
    remedy: Remedy::with_helper("Write the flag in words, such as yes or no.", "Card::flag"),
    on_document: Some(check),
    in_audit: true,
    document_fixtures: DOCUMENT_FIXTURES,
    ..Definition::USUAL
};

fn check(view: View<'_>) -> Vec<Observation> {
    let mut previous = "";
    let texts = view
        .tree
        .of_kind(Kind::Text)
        .filter(|text| !text.is_within(Kind::is_code));
    let flags = texts.filter_map(|text| {
        let flag = raw_flag(text, std::mem::replace(&mut previous, text.literal()))?;
        Some(Observation::at(
            text.source_range().start,
            format!("a flag shows as {}", excerpt(flag)),
        ))
    });
    flags.collect()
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

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("- **Draft**: true\n", 1, "- **Draft**: `true`\n- It is true\n"),
    ("| Draft |\n|---|\n| false |\n", 3, "| Draft |\n|---|\n| no |\n"),
    ("- **Draft:** True\n", 1, "- **Draft:** true to form\n"),
];
