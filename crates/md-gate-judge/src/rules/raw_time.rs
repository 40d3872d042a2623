//! `raw-time`.

use super::definition::{Definition, Observation};
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "raw-time",
    level: Level::Off,
    summary: "a time shows as a raw timestamp",
    explanation: "House style: text does not hold a timestamp such as `2030-01-02T03:04:05Z`. Code is exempt.",
    expected: "a time is written for people",
    remedy: Remedy::with_helper(
        "Write the date and the time in a form that people read.",
        "Card::time",
    ),
    on_document: Some(check),
    in_audit: true,
    document_fixtures: DOCUMENT_FIXTURES,
    ..Definition::USUAL
};

/// `0` stands for any digit.
const TIMESTAMP: &[u8] = b"0000-00-00T00:00";

fn check(view: View<'_>) -> Vec<Observation> {
    let texts = view
        .tree
        .of_kind(Kind::Text)
        .filter(|text| !text.is_within(Kind::is_code));
    let stamped = texts.filter(|text| {
        text.literal()
            .as_bytes()
            .windows(TIMESTAMP.len())
            .any(is_timestamp)
    });
    stamped
        .map(|text| {
            Observation::at(
                text.source_range().start,
                "a time shows as a raw timestamp".to_owned(),
            )
        })
        .collect()
}

fn is_timestamp(text: &[u8]) -> bool {
    let fits =
        |(byte, wanted): (&u8, &u8)| byte == wanted || (*wanted == b'0' && byte.is_ascii_digit());
    text.iter().zip(TIMESTAMP).all(fits)
}

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("- **Opened**: 2030-01-02T03:04:05Z\n", 1, "- **Opened**: 2030-01-02 03:04 UTC\n"),
];
