//! `unclosed-block`.

use super::definition::{Definition, Observation};
use super::shared::open::{left_open, name_of};
use crate::context::Context;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "unclosed-block",
    level: Level::Error,
    summary: "a block is left open",
    explanation: "A fence, an HTML comment or a `<details>` element is never closed, and swallows whatever is put after the document.",
    expected: "every block is closed",
    remedy: Remedy::advice("Close the block on every path through the code."),
    on_document: Some(check),
    contexts: &[Context::Fence, Context::Html],
    document_fixtures: DOCUMENT_FIXTURES,
    ..Definition::USUAL
};

fn check(view: View<'_>) -> Vec<Observation> {
    let open = left_open(view.tree, &["details"]).into_iter();
    open.map(|node| {
        Observation::at(
            node.source_range().start,
            format!("this {} is never closed", name_of(node)),
        )
    })
    .collect()
}

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("Text\n\n```\ncode\n", 3, "Text\n\n```\ncode\n```"),
    ("> ~~~~\n> code\n> ~~~\n", 1, "> ~~~\n> code\n> ~~~~\n"),
    ("<!-- state\n\nText\n", 1, "<!-- state -->\n\nText\n"),
    ("<details>\n<summary>More</summary>\n\nText\n", 1, "<details>\n<summary>More</summary>\n\n- Text\n\n</details>\n"),
];
