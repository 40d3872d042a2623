//! Classes of characters, and small things done to text.

use std::borrow::Cow;

/// Whether `c` is a control character other than tab, LF and CR, or overrides text direction.
pub fn is_control(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r'))
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub(crate) fn is_line_break(c: char) -> bool {
    matches!(
        c,
        '\n' | '\r' | '\x0b' | '\x0c' | '\u{85}' | '\u{2028}' | '\u{2029}' | '\u{2424}'
    )
}

/// Whether `c` leaves a mark on the page. Joiners and soft hyphens do not, and U+FFFD stands for what does not.
pub(crate) fn is_visible(c: char) -> bool {
    c.is_ascii_graphic()
        || !(c.is_ascii()
            || c.is_whitespace()
            || is_control(c)
            || is_line_break(c)
            || matches!(
                c,
                '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{fffd}'
            ))
}

/// Private-use characters from here on stand in for a value's on the inert page.
pub(crate) const FIRST_STAND_IN: char = '\u{f0000}';

/// `c` in lower case, as formatters change case at will.
pub(crate) fn fold(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    c.to_lowercase().next().unwrap_or(c)
}

/// Whether nothing is visible of `value` once its ANSI sequences are gone.
pub fn is_blank(value: &str) -> bool {
    !without_ansi(value).contains(is_visible)
}

/// What a terminal would print of `value`, less its line breaks and tabs.
pub(crate) fn without_ansi(value: &str) -> Cow<'_, str> {
    struct Printed(String);
    impl anstyle_parse::Perform for Printed {
        fn print(&mut self, c: char) {
            self.0.push(c);
        }
    }
    if !value.contains('\x1b') {
        return Cow::Borrowed(value);
    }
    let mut parser = anstyle_parse::Parser::<anstyle_parse::DefaultCharAccumulator>::new();
    let mut printed = Printed(String::new());
    value
        .bytes()
        .for_each(|byte| parser.advance(&mut printed, byte));
    Cow::Owned(printed.0)
}

pub(crate) fn count(text: &str, part: &str) -> usize {
    match part.as_bytes() {
        [] => 0,
        [byte] => memchr::memchr_iter(*byte, text.as_bytes()).count(),
        [first, .., last] if [first, last].iter().any(|it| !text.as_bytes().contains(it)) => 0,
        bytes => memchr::memmem::find_iter(text.as_bytes(), bytes).count(),
    }
}

/// The start of `text` on one line, in quotes, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let text = text.trim();
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("\"{}…\"", &text[..cut]),
        None => format!("\"{text}\""),
    }
}

/// What is left of `all` when one item is taken out for each of `known`.
pub(crate) fn beyond<T: PartialEq>(mut all: Vec<T>, known: impl IntoIterator<Item = T>) -> Vec<T> {
    // From the end, as the two are mostly in the same order and that is where removing is cheap.
    all.reverse();
    for item in known {
        if let Some(index) = all.iter().rposition(|each| *each == item) {
            all.remove(index);
        }
    }
    all.reverse();
    all
}

/// The nearest place at or before `offset` that is between two characters.
pub fn boundary_before(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len()))
        .rfind(|at| text.is_char_boundary(*at))
        .unwrap_or(0)
}

pub(crate) fn boundary_after(text: &str, offset: usize) -> usize {
    (offset..text.len())
        .find(|at| text.is_char_boundary(*at))
        .unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ansi_sequences_alone_are_blank() {
        assert!(is_blank("\x1b[31m \x1b]8;;x\x07\0"));
        assert!(!is_blank("\x1b[31mred"));
    }
}
