//! Inline syntax of the formatter's that no longer works.

use crate::chars::count;
use crate::kind::Kind;
use crate::read::View;

const OPENERS: [(Kind, &[&str]); 8] = [
    (Kind::Link, &["](", "][", "["]),
    (Kind::Image, &["](", "["]),
    (Kind::Code, &["`"]),
    (Kind::Strong, &["**", "__"]),
    (Kind::Emphasis, &["*", "_"]),
    (Kind::Strike, &["~"]),
    (Kind::Underline, &["__"]),
    (Kind::Spoiler, &["||"]),
];

/// Each delimiter that `after` shows as text, where it has fewer of the nodes that it makes.
pub(in crate::rules) fn delimiters_shown(
    before: View<'_>,
    after: View<'_>,
) -> impl Iterator<Item = &'static str> {
    let nodes = |view: View<'_>, kind| view.tree.of_kind(kind).count();
    let shown = |view: View<'_>, mark: &str| {
        let texts = view
            .tree
            .of_kind(Kind::Text)
            .filter(|text| !text.is_within(Kind::is_code));
        let number = |text: &str| match mark {
            // A pair of brackets is often a formatter's own text.
            "[" => count(text, "[") as isize - count(text, "]") as isize,
            _ => count(text, mark) as isize,
        };
        texts.map(|text| number(text.literal())).sum::<isize>()
    };
    let broken = OPENERS
        .iter()
        .filter(move |(kind, _)| nodes(after, *kind) < nodes(before, *kind));
    broken
        .flat_map(|(_, marks)| *marks)
        .copied()
        .filter(move |mark| shown(after, mark) > shown(before, mark))
}
