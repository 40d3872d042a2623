//! `@name`, as the page shows it.

use std::ops::Range;

use super::bare::decode_first;
use super::kind::Kind;

/// The `@` of each mention in `text`, however it is spelled.
pub(super) fn find(text: &str) -> Vec<(Kind, Range<usize>)> {
    let mut found = Vec::new();
    let (mut at, mut previous, mut is_in_url) = (0, ' ', false);
    while let Some((c, length)) = decode_first(&text[at..]) {
        // To marked 0.3, `\&` is a backslash and the start of an entity.
        let (c, length) = match text[at..].starts_with("\\&") {
            true => ('\\', 1),
            false => (c, length),
        };
        let rest = &text[at + length..];
        is_in_url = match c {
            ':' | ']' => is_in_url || rest.starts_with(if c == ':' { "//" } else { "(" }),
            _ => is_in_url && !c.is_whitespace() && !")<>".contains(c),
        };
        // An entity that is not decoded here may be a letter.
        let starts_name = |(c, _): (char, usize)| c.is_alphanumeric() || "_&".contains(c);
        // Some readers part an escaped `@` from the word before it.
        let is_in_word = previous.is_ascii_alphanumeric() && length == 1;
        if c == '@' && !is_in_word && decode_first(rest).is_some_and(starts_name) {
            let kind = if is_in_url {
                Kind::MentionInUrl
            } else {
                Kind::Mention
            };
            found.push((kind, at..at + length));
        }
        (at, previous) = (at + length, c);
    }
    found
}
