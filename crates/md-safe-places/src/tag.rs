//! CommonMark's grammar for an HTML tag.

use crate::reading::{HOLE, span};

/// An opening or a closing tag.
#[derive(Debug)]
pub struct Tag<'a> {
    /// Its element.
    pub name: &'a [u8],
    /// Whether it starts with `</`.
    pub closes: bool,
    /// Its length, with the angle brackets.
    pub len: usize,
}

/// The tag that `text` starts with. A hole right after the `<` starts none.
pub fn tag(text: &[u8]) -> Option<Tag<'_>> {
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || byte == HOLE;
    let word = |at: usize, others: &[u8]| {
        at + span(&text[at..], |it| {
            is_letter(it) || it.is_ascii_digit() || others.contains(&it)
        })
    };
    let spaces = |at: usize| at + span(&text[at..], |byte| byte.is_ascii_whitespace());

    let closes = text.starts_with(b"</");
    let start = 1 + usize::from(closes);
    let first = *text.get(start)?;
    if text[0] != b'<' || !(first.is_ascii_alphabetic() || closes && first == HOLE) {
        return None;
    }
    let mut at = word(start, b"-");
    let name = &text[start..at];
    loop {
        let next = spaces(at);
        let len = match text[next..] {
            [b'>', ..] => next + 1,
            [b'/', b'>', ..] if !closes => next + 2,
            [first, ..] if next > at && !closes && (is_letter(first) || b"_:".contains(&first)) => {
                at = word(next, b"_.:-");
                if text.get(spaces(at)) == Some(&b'=') {
                    let value = spaces(spaces(at) + 1);
                    at = value + value_len(&text[value..])?;
                }
                continue;
            }
            _ => return None,
        };
        return Some(Tag { name, closes, len });
    }
}

fn value_len(text: &[u8]) -> Option<usize> {
    match *text.first()? {
        quote @ (b'"' | b'\'') => Some(text[1..].iter().position(|&byte| byte == quote)? + 2),
        _ => Some(span(text, |it| {
            !it.is_ascii_whitespace() && !b"\"'=<>`".contains(&it)
        }))
        .filter(|&len| len > 0),
    }
}
