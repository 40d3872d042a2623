//! Character references.

use html5gum::{Token, Tokenizer};

/// The length and meaning of the character reference that `text` starts with, if it does.
pub(crate) fn decode_entity(text: &str) -> Option<(usize, char)> {
    const LONGEST_NAME: usize = 32;
    let name = text.strip_prefix('&')?.bytes().take(LONGEST_NAME);
    let length = name
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#')
        .count();
    let entity = text
        .get(..length + 2)
        .filter(|entity| entity.ends_with(';'))?;
    let decoded = Tokenizer::new(entity)
        .flatten()
        .find_map(|token| match token {
            Token::String(string) => Some(String::from_utf8_lossy(&string).into_owned()),
            _ => None,
        })?;
    // HTML also reads `&ampx;` as `&x;`, which Markdown does not.
    Some((entity.len(), decoded.parse().ok()?))
}

/// `text` with `blank` in place of each backslash escape and entity: the punctuation that can act.
pub(crate) fn without_escapes(text: &str, blank: char) -> String {
    let (mut kept, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = memchr::memchr2(b'\\', b'&', rest.as_bytes()) {
        let length = match &rest.as_bytes()[at..] {
            [b'\\', mark, ..] if mark.is_ascii_punctuation() => Some(2),
            _ => decode_entity(&rest[at..]).map(|(length, _)| length),
        };
        kept.push_str(&rest[..at + usize::from(length.is_none())]);
        kept.extend(length.map(|_| blank));
        rest = &rest[at + length.unwrap_or(1)..];
    }
    kept + rest
}

/// `text` with each entity undone.
pub(crate) fn without_entities(text: &str) -> String {
    let (mut kept, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.find('&') {
        let (length, c) = decode_entity(&rest[at..]).unwrap_or((1, '&'));
        kept.push_str(&rest[..at]);
        kept.push(c);
        rest = &rest[at + length..];
    }
    kept + rest
}
