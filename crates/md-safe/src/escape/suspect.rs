//! Passes over the text that no target changes, which is nearly all of it.

use std::ops::Range;

/// For each byte, whether it starts a character that some target may change. Outside ASCII those
/// are controls, breaks and bidi overrides.
static MAY_ACT: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < u8::MAX {
        let is_plain = byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b',' | b';' | b'?');
        table[byte as usize] = byte.is_ascii() && !is_plain || matches!(byte, 0xc2 | 0xe2);
        byte += 1;
    }
    table
};

/// The first character in `range` that needs a closer look. With `is_strict`, any mark does.
#[inline]
pub(crate) fn next(value: &str, range: Range<usize>, is_strict: bool) -> Option<usize> {
    let (bytes, mut at) = (value.as_bytes(), range.start);
    // The `i` of `import`, and the `e` of `export`.
    if at == 0 && range.end > 0 && matches!(bytes, [b'i', b'm', ..] | [b'e', b'x', ..]) {
        return Some(0);
    }
    let acts = |byte: &u8| MAY_ACT[usize::from(*byte)];
    while at < range.end {
        // With no branch for each byte, a chunk takes a third of the time.
        let chunks = bytes[at..range.end].chunks_exact(8);
        at += 8 * chunks
            .take_while(|it| !it.iter().fold(false, |any, byte| any | acts(byte)))
            .count();
        let Some(offset) = bytes[at..range.end].iter().position(acts) else {
            // The last `w` of `www`.
            let is_open = range.end == bytes.len() && matches!(bytes, [.., b'w' | b'W']);
            return is_open.then(|| range.end - 1);
        };
        at += offset;
        if is_strict || !is_ordinary(&bytes[..at], &bytes[at..]) {
            return Some(at);
        }
        at += 1;
    }
    None
}

/// Whether `rest` starts with the punctuation of a sentence, between words.
fn is_ordinary(before: &[u8], rest: &[u8]) -> bool {
    let previous = before.last().copied().unwrap_or_default();
    let ends_word = previous.is_ascii_alphabetic() || !previous.is_ascii();
    match *rest {
        [b'"' | b'\'', ..] | [0xc2, 0xa0..=0xbf, ..] | [0xe2, 0x80, 0x80..=0xa7, ..] => true,
        [b'.', ..] => ends_word && !previous.eq_ignore_ascii_case(&b'w'),
        [b')', ..] => ends_word,
        [b'(', ..] => ends_word || previous == b' ',
        [b':' | b'!', b' ', ..] => ends_word,
        [b'-', next, ..] => !before.is_empty() && !next.is_ascii_digit(),
        _ => false,
    }
}
