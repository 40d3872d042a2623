//! A page as one string, for other template engines. Marks are made of Unicode's noncharacters.

use md_safe_places::HOLE;

use super::error::Error;
use super::page::{Kind, Page};

const OPENERS: [(char, Kind); 4] = [
    ('\u{fdd0}', Kind::Text),
    ('\u{fdd1}', Kind::Title),
    ('\u{fdd2}', Kind::Lines),
    ('\u{fdd3}', Kind::Body),
];
/// Comes before each two hex digits, as `%` does in a URL.
const BYTE: char = '\u{fdde}';
const CLOSER: char = '\u{fddf}';

fn is_reserved(c: char) -> bool {
    (OPENERS[0].0..=CLOSER).contains(&c)
}

pub(super) fn write(page: &Page) -> String {
    let mut out = String::with_capacity(page.size() * 2);
    let mut indices = 0..page.count();
    for part in page.text.split(char::from(HOLE)) {
        // A card or a table is trusted, and may hold these in its values.
        out.extend(part.chars().map(|c| {
            if is_reserved(c) {
                char::REPLACEMENT_CHARACTER
            } else {
                c
            }
        }));
        let Some(index) = indices.next() else { break };
        out.push(OPENERS[page.kind(index) as usize].0);
        for c in page.value(index).chars() {
            if c.is_alphanumeric() {
                out.push(c);
                continue;
            }
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                out.push(BYTE);
                out.extend(
                    [byte / 16, byte % 16]
                        .into_iter()
                        .filter_map(|it| char::from_digit(it.into(), 16)),
                );
            }
        }
        out.push(CLOSER);
    }
    out
}

pub(super) fn read(marked: &str) -> Result<Page, Error> {
    let (mut page, mut rest) = (Page::default(), marked);
    while let Some(at) = rest.find(is_reserved) {
        page.push_text(&rest[..at]);
        let damaged = || Error::DamagedMark {
            line: marked[..marked.len() - rest.len() + at]
                .matches('\n')
                .count()
                + 1,
        };
        let (kind, value, after) = read_one(&rest[at..]).ok_or_else(damaged)?;
        page.push_value(kind, &value);
        rest = after;
    }
    page.push_text(rest);
    Ok(page)
}

/// The mark that `text` starts with, and what follows it.
fn read_one(text: &str) -> Option<(Kind, String, &str)> {
    let mut openers = OPENERS.iter();
    let (kind, inside) =
        openers.find_map(|&(opener, kind)| Some((kind, text.strip_prefix(opener)?)))?;
    let (encoded, after) = inside.split_at(inside.find(|c| is_reserved(c) && c != BYTE)?);
    let mut parts = encoded.split(BYTE);
    let mut bytes = Vec::from(parts.next()?);
    for part in parts {
        bytes.push(u8::from_str_radix(part.get(..2)?, 16).ok()?);
        bytes.extend(part[2..].bytes());
    }
    Some((
        kind,
        String::from_utf8(bytes).ok()?,
        after.strip_prefix(CLOSER)?,
    ))
}
