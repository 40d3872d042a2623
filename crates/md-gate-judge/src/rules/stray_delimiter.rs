//! `stray-delimiter`.

use super::definition::{Definition, Observation};
use crate::chars::excerpt;
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::tree::NodeRef;

pub(super) const RULE: Definition = Definition {
    name: "stray-delimiter",
    level: Level::Error,
    summary: "a delimiter shows as text",
    explanation: "The formatter's own syntax is not read as syntax: a heading deeper than six levels, `****` around nothing, bold text with a space inside its delimiters, or a link whose address has a space.",
    expected: "every delimiter is read as syntax",
    remedy: Remedy::advice(
        "Stop headings at six levels, leave the delimiters out with an empty value, keep spaces outside them, and write a space in an address as `%20`.",
    ),
    on_document: Some(check),
    document_fixtures: DOCUMENT_FIXTURES,
    ..Definition::USUAL
};

fn check(View { reading, tree }: View<'_>) -> Vec<Observation> {
    let is_parsed = |node: NodeRef<'_>| {
        !node.is_html() && matches!(node.kind(), Kind::Paragraph | Kind::Heading | Kind::Cell)
    };
    let texts = tree
        .of_kind(Kind::Text)
        .filter(|text| text.literal().contains(['#', '*', ']']));
    let mut found = Vec::new();
    for text in texts.filter(|text| text.lineage().any(is_parsed) && !text.is_within(Kind::is_code))
    {
        for line in text.literal().lines() {
            let stray = deep_heading(line)
                .or_else(|| hollow_bold(line))
                .or_else(|| spaced_bold(line))
                .or_else(|| spaced_link(line));
            // What is escaped in the source is meant to show.
            let is_unescaped = |(at, _): &(usize, &str)| {
                !reading.source()[..text.source_range().start + at].ends_with('\\')
            };
            if let Some((shown, why)) = stray
                && let Some((at, _)) = reading
                    .source_of(text)
                    .match_indices(shown)
                    .find(is_unescaped)
            {
                let observed = format!("{} shows as text: {why}", excerpt(shown));
                found.push(Observation::at(text.source_range().start + at, observed));
            }
        }
    }
    found
}

/// The text that shows, and why it does.
type Stray<'a> = Option<(&'a str, &'static str)>;

fn deep_heading(line: &str) -> Stray<'_> {
    let (marks, title) = line.split_once(' ')?;
    // A banner has them on both sides.
    let is_heading =
        marks.len() > 6 && marks.bytes().all(|mark| mark == b'#') && !title.ends_with('#');
    is_heading.then_some((marks, "a heading has at most six levels"))
}

fn hollow_bold(line: &str) -> Stray<'_> {
    let (before, after) = line.split_once("****")?;
    // A secret is masked like this too: in a word, or as all that follows its label.
    let is_mask = !(before.is_empty() || before.ends_with([' ', '(']))
        || after.starts_with(|c: char| c == '*' || c == '-' || c.is_alphanumeric())
        || after.starts_with(" *")
        || after.trim().is_empty();
    (!is_mask).then_some(("****", "there is nothing to make bold"))
}

fn spaced_bold(line: &str) -> Stray<'_> {
    let start = line
        .find("**")
        .filter(|at| *at == 0 || line[..*at].ends_with(' '))?;
    let (inside, _) = line[start + 2..].split_once(" **")?;
    let is_label = inside.starts_with(char::is_uppercase) && !inside.contains('*');
    is_label.then(|| {
        (
            &line[start..start + inside.len() + 5],
            "a space lies inside the delimiters",
        )
    })
}

fn spaced_link(line: &str) -> Stray<'_> {
    let middle = line.find("](")?;
    let start = line[..middle]
        .rfind('[')
        .filter(|at| *at == 0 || line[..*at].ends_with([' ', '!', '(']))?;
    let (address, _) = line[middle + 2..].split_once(')')?;
    let is_address =
        address.contains(' ') && address.contains(['/', '.', '#']) && !address.contains(", ");
    is_address.then(|| {
        (
            &line[start..middle + address.len() + 3],
            "a link's address cannot have a space",
        )
    })
}

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("Text\n\n####### Deep\n", 3, "###### Deep\n\n\\####### text\n"),
    ("- **** did it\n", 1, "- Card ****1234\n- Token: ****\n- `****`\n"),
    ("- **Name: **Ann\n", 1, "- **Name:** Ann, 2 ** 3 ** 4\n"),
    ("See [the guide](docs/a guide.md)\n", 1, "Call a[i](x, y) or \\[a\\](b c)\n"),
];
