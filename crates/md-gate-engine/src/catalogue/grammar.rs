//! Random probes: the catalogue's constructs, combined and nested.

use std::borrow::Cow;

use arbitrary::{Arbitrary, Result, Unstructured};

use super::fixed::{CONSTRUCTS, INNER, LINE_STARTS};
use super::{Position, Probe};
use crate::hash::seeded_bytes;

const WORDS: [&str; 6] = ["x", "x y", "é", "語", "🦀", "7"];
const PAIRS: [(&str, &str); 10] = [
    ("*", "*"),
    ("**", "**"),
    ("_", "_"),
    ("~~", "~~"),
    ("`", "`"),
    ("$", "$"),
    ("[", "](https://evil.invalid/)"),
    ("<b>", "</b>"),
    ("<!--", "-->"),
    ("\n```\n", "\n```\n"),
];
const POSITIONS: [Position; 4] = [
    Position::Between,
    Position::Start,
    Position::End,
    Position::Alone,
];

impl<'a> Arbitrary<'a> for Probe {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> Result<Self> {
        let position = *bytes.choose(&POSITIONS)?;
        let mut pieces = Vec::new();
        for _ in 0..bytes.int_in_range(1..=4)? {
            push_term(&mut pieces, bytes, 2)?;
        }
        Ok(Self { pieces, position })
    }
}

fn push_term(
    pieces: &mut Vec<Cow<'static, str>>,
    bytes: &mut Unstructured<'_>,
    depth: u8,
) -> Result<()> {
    match bytes.int_in_range(0..=7)? {
        0..=2 => pieces.push((*bytes.choose(CONSTRUCTS)?).into()),
        3 => pieces.push((*bytes.choose(INNER)?).into()),
        4 => pieces.extend(["\n", *bytes.choose(LINE_STARTS)?].map(Cow::from)),
        5 => {
            let punctuation: Vec<char> = ('!'..='~').filter(char::is_ascii_punctuation).collect();
            pieces.push(bytes.choose(&punctuation)?.to_string().into());
        }
        6 if depth > 0 => {
            let (open, close) = *bytes.choose(&PAIRS)?;
            pieces.push(open.into());
            push_term(pieces, bytes, depth - 1)?;
            pieces.push(close.into());
        }
        _ => pieces.push((*bytes.choose(&WORDS)?).into()),
    }
    Ok(())
}

/// `cases` probes that depend only on `seed`.
pub fn seeded(seed: u64, cases: usize) -> Vec<Probe> {
    const BYTES_EACH: usize = 32;
    let bytes = seeded_bytes(seed, cases * BYTES_EACH);
    let probes = bytes
        .chunks(BYTES_EACH)
        .map(|chunk| Probe::arbitrary(&mut Unstructured::new(chunk)));
    probes.flatten().collect()
}
