//! Shortening a value.

use std::borrow::Cow;

const ZERO_WIDTH_JOINER: char = '\u{200d}';

/// The longest entity that an escaper writes: `&#8288;`.
const LONGEST_ENTITY: usize = 7;

/// `value` if it has at most `max_chars` characters, or else its start and `…` within that many.
///
/// The cut never falls inside a character, a backslash escape or an entity, nor between a letter
/// and its combining accent or inside an emoji. Clip first and escape after, so that the limit
/// counts what the page shows and no delimiter is lost.
///
/// ```
/// use md_safe::{clip, escape};
///
/// assert_eq!(clip("short", 10), "short");
/// assert_eq!(escape::text(&clip("日本語*のテキスト", 5)).to_string(), r"日本語\*…");
/// ```
pub fn clip(value: &str, max_chars: usize) -> Cow<'_, str> {
    let Some(room) = max_chars.checked_sub(1) else {
        return Cow::Borrowed("");
    };
    let mut rest = value.char_indices().skip(room);
    let (Some((cut, _)), Some(_)) = (rest.next(), rest.next()) else {
        return Cow::Borrowed(value);
    };
    let kept = without_partial_escape(&value[..cluster_start(value, cut)]);
    Cow::Owned(format!("{}…", kept.trim_end()))
}

/// The last place at or before `cut` that is not inside what shows as one character.
pub(crate) fn cluster_start(value: &str, mut cut: usize) -> usize {
    for last in value[..cut].chars().rev() {
        if last != ZERO_WIDTH_JOINER && !value[cut..].starts_with(extends_previous) {
            break;
        }
        cut -= last.len_utf8();
    }
    // A flag is a pair of these.
    let is_flag_letter = |c: &char| ('🇦'..='🇿').contains(c);
    let letters_before = value[..cut].chars().rev().take_while(is_flag_letter);
    cut - letters_before.count() % 2 * '🇦'.len_utf8()
}

/// Combining accents, variation selectors, skin tones and emoji tags.
fn extends_previous(c: char) -> bool {
    matches!(c,
        '\u{300}'..='\u{36f}'
        | ZERO_WIDTH_JOINER
        | '\u{20d0}'..='\u{20ff}'
        | '\u{3099}'..='\u{309a}'
        | '\u{fe00}'..='\u{fe0f}'
        | '\u{1f3fb}'..='\u{1f3ff}'
        | '\u{e0020}'..='\u{e007f}')
}

fn without_partial_escape(kept: &str) -> &str {
    let before_name = kept.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '#');
    let kept = match before_name.strip_suffix('&') {
        Some(head) if kept.len() - head.len() < LONGEST_ENTITY => head,
        _ => kept,
    };
    let backslashes = kept.len() - kept.trim_end_matches('\\').len();
    &kept[..kept.len() - backslashes % 2]
}
