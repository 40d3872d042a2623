//! Finds the ends of strings and brackets in one line of source.

/// The length of the string or the character that `text` starts with, with its quotes.
pub(super) type Literal = fn(&str) -> Option<usize>;

/// The length of a string that starts with `quote`, in which a backslash escapes.
pub(super) fn quoted(text: &str, quote: &str) -> Option<usize> {
    let mut at = quote.len();
    while !text.as_bytes().get(at..)?.starts_with(quote.as_bytes()) {
        at += 1 + usize::from(*text.as_bytes().get(at)? == b'\\');
    }
    Some(at + quote.len())
}

/// Where `stops` first holds of the rest, outside brackets and literals.
pub(super) fn first_outside(
    text: &str,
    literal: Literal,
    stops: impl Fn(&str) -> bool,
) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(c) = text[at..].chars().next() {
        if depth == 0 && stops(&text[at..]) {
            return Some(at);
        }
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += literal(&text[at..]).unwrap_or(c.len_utf8());
    }
    None
}

/// The name, with its path, that `text` starts with.
pub(super) fn name(text: &str, separator: char) -> &str {
    let rest = text.trim_start_matches(|c| is_in_name(c) || c == separator);
    &text[..text.len() - rest.len()]
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of the first character of `text`.
pub(super) fn one(text: &str) -> usize {
    text.chars().next().map_or(0, char::len_utf8)
}
