//! The classes of character that every writer treats alike.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// U+2060, which has no width and stops a reader from matching an address or a mention.
pub(crate) const JOINER: char = '\u{2060}';

/// [`JOINER`] in a form that shows in the source.
pub(crate) const JOINER_ENTITY: &str = "&#8288;";

/// The symbol for a newline, which Mattermost takes for a real one.
pub(crate) const NEWLINE_SYMBOL: char = '\u{2424}';

/// Whether `c` ends a line in some reader or terminal.
pub(crate) fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Whether some reader takes `c` for whitespace. JavaScript counts the byte order mark.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

pub(crate) fn trim(value: &str) -> &str {
    value.trim_matches(is_space)
}

pub(crate) fn is_blank(value: &str) -> bool {
    value.chars().all(is_space)
}

/// Whether `text` may hold a line break, a tab, or a character that has a [`picture`].
pub(crate) fn may_fold(text: &str) -> bool {
    // With no branch, many bytes are tested at once.
    let starts_one =
        |byte: u8| u8::from(byte < b' ') | u8::from(byte == 0x7f) | u8::from(byte | 0x20 == 0xe2);
    text.bytes().fold(0, |any, byte| any | starts_one(byte)) > 0
}

/// The lines of `value`, whatever ends them.
pub(crate) fn lines(value: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(value);
    std::iter::from_fn(move || {
        let text = rest?;
        let Some((at, end)) = text.match_indices(is_line_break).next() else {
            return rest.take();
        };
        let len = if text[at..].starts_with("\r\n") {
            2
        } else {
            end.len()
        };
        rest = Some(&text[at + len..]);
        Some(&text[..at])
    })
}

/// Writes `value` on one line, with nothing escaped, as a code span holds it.
pub(crate) fn write_verbatim(out: &mut impl Write, value: &str) -> fmt::Result {
    if !may_fold(value) {
        return out.write_str(value);
    }
    for (index, line) in lines(value).enumerate() {
        if index > 0 {
            out.write_char(' ')?;
        }
        write_replacing(out, line, |c| match c {
            '\t' | NEWLINE_SYMBOL => Some(' '),
            _ => stand_in(c),
        })?;
    }
    Ok(())
}

/// `value`, trimmed, with a space for each line break and tab, and each control's [`picture`].
pub(crate) fn on_one_line(value: &str) -> Cow<'_, str> {
    let value = trim(value);
    if !may_fold(value) {
        return value.into();
    }
    let folded = |c| {
        if c == '\t' || is_line_break(c) {
            ' '
        } else {
            picture(c).unwrap_or(c)
        }
    };
    value.replace("\r\n", " ").chars().map(folded).collect()
}

/// Writes `text`, with what `other` gives in place of a character.
pub(crate) fn write_replacing(
    out: &mut impl Write,
    text: &str,
    other: impl Fn(char) -> Option<char>,
) -> fmt::Result {
    let mut written = 0;
    for (at, c) in text.char_indices() {
        if let Some(replacement) = other(c) {
            out.write_str(&text[written..at])?;
            out.write_char(replacement)?;
            written = at + c.len_utf8();
        }
    }
    out.write_str(&text[written..])
}

/// The [`picture`] of `c`, unless it is a tab or a line break, which writers fold or keep.
pub(crate) fn stand_in(c: char) -> Option<char> {
    picture(c).filter(|_| c != '\t' && !is_line_break(c))
}

/// A visible character to write in place of a control character or a bidi override.
///
/// An entity will not do: readers disagree on what `&#27;` means.
pub(crate) fn picture(c: char) -> Option<char> {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(c)),
        '\x7f' => Some('␡'),
        '\u{80}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            Some(char::REPLACEMENT_CHARACTER)
        }
        _ => None,
    }
}

/// `text` with `�` for each of Unicode's tag characters, which spell text that does not show. The
/// three flags that are made of them stay.
pub(crate) fn without_tags(text: &str) -> Cow<'_, str> {
    const FIRST_TAG: u32 = 0xe0000;
    let is_tag = |c: char| (FIRST_TAG..FIRST_TAG + 0x80).contains(&u32::from(c));
    // The first byte of each, which is found much faster.
    if !text.as_bytes().contains(&0xf3) {
        return Cow::Borrowed(text);
    }
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(is_tag) {
        let after = rest[start..].trim_start_matches(is_tag);
        let run = &rest[start..rest.len() - after.len()];
        let spells = |name: &&str| {
            run.chars()
                .map(|c| u32::from(c) - FIRST_TAG)
                .eq(name.bytes().map(u32::from))
        };
        kept.push_str(&rest[..start]);
        match ["gbeng\x7f", "gbsct\x7f", "gbwls\x7f"].iter().any(spells) {
            true => kept.push_str(run),
            false => kept.extend(run.chars().map(|_| char::REPLACEMENT_CHARACTER)),
        }
        rest = after;
    }
    match kept.is_empty() {
        true => Cow::Borrowed(text),
        false => Cow::Owned(kept + rest),
    }
}

/// The length of each run of the ASCII character `mark` in `value`.
pub(crate) fn runs(value: &str, mark: u8) -> impl Iterator<Item = usize> + '_ {
    value
        .as_bytes()
        .split(move |&byte| byte != mark)
        .map(<[u8]>::len)
        .filter(|&length| length > 0)
}

/// Whether an `&` before `rest` starts an entity, or could once more text follows.
pub(crate) fn may_be_entity(rest: &str) -> bool {
    let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    rest.starts_with('#') || after_name.is_empty() || after_name.starts_with(';')
}

/// Whether a `.` or `)` between these would make a list item at the start of a line.
pub(crate) fn ends_list_number(before: &str, after: &str) -> bool {
    (after.is_empty() || after.starts_with(is_space))
        && before.bytes().rev().all(|byte| byte.is_ascii_digit())
}
