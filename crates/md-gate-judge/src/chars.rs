//! Classes of characters, and the twin of a value.

use std::borrow::Cow;

/// Stands in for punctuation in a twin. No marker contains it.
const TWIN_LETTER: char = 'q';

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

/// Whether nothing but white space is left of `value` without controls and ANSI sequences.
pub fn is_blank(value: &str) -> bool {
    without_ansi(value)
        .chars()
        .all(|c| c.is_whitespace() || is_control(c) || c == '\u{2424}')
}

/// `value` with a letter for each punctuation and control character. Its length in characters
/// and in bytes, its spaces and its line breaks stay, so a formatter clips and folds it alike.
pub fn twin_of(value: &str) -> String {
    let replace = |c: char| match c.len_utf8() {
        _ if is_line_break(c) || !(c.is_ascii_punctuation() || is_control(c)) => c,
        1 => TWIN_LETTER,
        2 => 'ð',
        _ => 'ḟ',
    };
    value.chars().map(replace).collect()
}

/// Removes CSI (`ESC [ … m`) and OSC (`ESC ] … BEL`) sequences.
pub(crate) fn without_ansi(value: &str) -> Cow<'_, str> {
    let Some((mut kept, mut rest)) = value.split_once('\x1b').map(|(a, b)| (a.to_owned(), b))
    else {
        return Cow::Borrowed(value);
    };
    loop {
        rest = &rest[sequence_length(rest)..];
        let Some((text, next)) = rest.split_once('\x1b') else {
            return Cow::Owned(kept + rest);
        };
        kept.push_str(text);
        rest = next;
    }
}

fn sequence_length(after_escape: &str) -> usize {
    let end = match after_escape.as_bytes().first() {
        Some(b'[') => after_escape[1..]
            .find(|c| !matches!(c, ' '..='?'))
            .filter(|&at| matches!(after_escape.as_bytes()[at + 1], b'@'..=b'~'))
            .map(|at| at + 2),
        Some(b']') => (after_escape.find('\x07').map(|at| at + 1))
            .or_else(|| after_escape.find("\x1b\\").map(|at| at + 2)),
        _ => None,
    };
    end.unwrap_or(0)
}

/// The runs of letters and digits in `text`.
pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

pub(crate) fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphabetic).collect()
}

pub(crate) fn count(text: &str, part: &str) -> usize {
    match part.as_bytes() {
        [] => 0,
        [byte] => memchr::memchr_iter(*byte, text.as_bytes()).count(),
        [first, ..] if memchr::memchr(*first, text.as_bytes()).is_none() => 0,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_twin_keeps_length_spaces_and_line_breaks() {
        let value = "a|b \x1b\u{202e}\u{9b}\n\u{2028}\u{85}é";
        let twin = twin_of(value);
        assert_eq!(twin, "aqb qḟð\n\u{2028}\u{85}é");
        assert_eq!(twin.len(), value.len());
    }

    #[test]
    fn ansi_sequences_alone_are_blank() {
        assert!(is_blank("\x1b[31m \x1b]8;;x\x07\0"));
        assert!(!is_blank("\x1b[31mred"));
        assert!(!is_blank("\x1b[é"));
    }
}
