//! The twin of a value: the same white space, and a letter for each other character.

use crate::chars::{fold, is_visible};

/// Eight rare letters for each length in bytes, so that a formatter clips the twin as it clips
/// the value. None is `q`, with which the gate pads a value.
const ASCII_LETTERS: &[u8; 8] = b"zjxkvyfp";
const FIRST_LETTERS: [u32; 3] = [0x5d0, 0x4e00, 0x2_0000];

/// The twin of `value`, which takes the place of `marker`.
///
/// Each letter depends on that marker and on its position, so that any piece of the twin tells
/// where it is from.
pub fn twin_of(value: &str, marker: &str) -> String {
    let salt = (marker.bytes()).fold(0_u64, |salt, byte| {
        salt.wrapping_mul(37).wrapping_add(byte.into())
    });
    // CR LF becomes one character before a render is read, and must not shift the positions.
    let mut position = 0;
    let letters = value.chars().map(|c| {
        position += usize::from(is_visible(c));
        letter_for(c, position, salt)
    });
    letters.collect()
}

/// As [`twin_of`], but each of the `kept` marks stays.
pub fn twin_with_marks(value: &str, marker: &str, kept: &str) -> String {
    let twin = twin_of(&without_marks(value, kept), marker);
    let pairs = value.chars().zip(twin.chars());
    let each = pairs.map(|(c, letter)| if kept.contains(c) { c } else { letter });
    each.collect()
}

/// `value` with a character that is not sought for each of the `kept` marks, which so count as
/// the formatter's.
pub(crate) fn without_marks(value: &str, kept: &str) -> String {
    value.replace(|c| kept.contains(c), "\u{200b}")
}

fn letter_for(c: char, position: usize, salt: u64) -> char {
    if !is_visible(c) {
        return c;
    }
    let mut mixed = (position as u64) << 40 ^ salt;
    for _ in 0..2 {
        mixed = (mixed ^ mixed >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    let letter = |choice: u64| match c.len_utf8() {
        1 => char::from(ASCII_LETTERS[choice as usize % 8]),
        bytes => char::from_u32(FIRST_LETTERS[bytes - 2] + choice as u32 % 8).unwrap_or(c),
    };
    let choice = mixed >> 61;
    letter(choice + u64::from(letter(choice) == fold(c)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_twin_keeps_lengths_and_white_space_and_no_visible_character() {
        let value = "zjxkvyfp|b \x1b\u{202e}\n\u{2028}é語🦀";
        for marker in ["zwbbb", "zwbbc", "zwbcd", "zwvvv"] {
            let twin = twin_of(value, marker);
            assert_eq!(twin.len(), value.len());
            for (letter, c) in twin.chars().zip(value.chars()) {
                assert_eq!(letter != c, is_visible(c));
                assert_eq!(letter.is_alphabetic(), is_visible(c));
            }
        }
    }
}
