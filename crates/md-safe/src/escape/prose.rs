//! Escapes text that a reader parses for inline syntax.
//!
//! A value's neighbours are unknown, so its first character is taken to start a line and its last
//! to touch whatever would make it act.

use std::fmt::{self, Write};

use super::address;
use crate::chars::{self, JOINER_ENTITY, NEWLINE_SYMBOL};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context {
    Text,
    Heading,
    Label,
    Html,
}

/// How one character is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    Literal,
    Backslash,
    Entity,
    Replaced(char),
    Dropped,
}

/// Writes `value`, which has no whitespace at either end.
pub(super) fn write(out: &mut impl Write, value: &str, context: Context) -> fmt::Result {
    let mut written = 0;
    for (at, c) in value.char_indices() {
        if c.is_ascii_alphanumeric() || c == ' ' {
            continue;
        }
        let end = at + c.len_utf8();
        let (before, after) = (&value[..at], &value[end..]);
        let spelling = spelling(before, c, after, context);
        let joiner_before = address::breaks_before(before, c);
        let joiner_after = address::breaks_after(before, c, after);
        if spelling == Spelling::Literal && !joiner_before && !joiner_after {
            continue;
        }
        out.write_str(&value[written..at])?;
        written = end;
        if joiner_before {
            out.write_str(JOINER_ENTITY)?;
        }
        match spelling {
            Spelling::Literal => out.write_char(c)?,
            Spelling::Backslash => write!(out, "\\{c}")?,
            Spelling::Entity => write_entity(out, c)?,
            Spelling::Replaced(other) => out.write_char(other)?,
            Spelling::Dropped => {}
        }
        if joiner_after {
            out.write_str(JOINER_ENTITY)?;
        }
    }
    out.write_str(&value[written..])?;
    if address::ends_in_prefix(value) {
        out.write_str(JOINER_ENTITY)?;
    }
    Ok(())
}

pub(super) fn write_entity(out: &mut impl Write, c: char) -> fmt::Result {
    match c {
        '&' => out.write_str("&amp;"),
        '<' => out.write_str("&lt;"),
        '>' => out.write_str("&gt;"),
        '"' => out.write_str("&quot;"),
        _ => write!(out, "&#{};", u32::from(c)),
    }
}

fn spelling(before: &str, c: char, after: &str, context: Context) -> Spelling {
    if c == '\t' || chars::is_line_break(c) {
        return if before.ends_with(chars::is_space) {
            Spelling::Dropped
        } else {
            Spelling::Replaced(' ')
        };
    }
    if let Some(visible) = chars::stand_in(c) {
        return Spelling::Replaced(visible);
    }
    match (context, c) {
        (Context::Html, '&' | '<' | '>' | '"' | '\'') => Spelling::Entity,
        // Older readers find the end of a label without minding backslashes.
        (Context::Label, '[' | ']' | '`') => Spelling::Entity,
        // `[^a]` is a footnote.
        (Context::Label, '^') if before.is_empty() => Spelling::Entity,
        // `{#id}` sets a heading's attributes.
        (Context::Heading, '}') if after.is_empty() => Spelling::Entity,
        _ => match markdown_spelling(before, c, after) {
            // A backslash shows inside an HTML block.
            Spelling::Backslash if context == Context::Html => Spelling::Entity,
            spelling => spelling,
        },
    }
}

/// A backslash where every reader honours one, and an entity elsewhere.
fn markdown_spelling(before: &str, c: char, after: &str) -> Spelling {
    let (first, last) = (before.is_empty(), after.is_empty());
    match c {
        '$' | '|' | NEWLINE_SYMBOL => Spelling::Entity,
        // At the end, the character itself would lengthen a delimiter that follows.
        '`' | '*' | '~' if last => Spelling::Entity,
        '`' | '*' | '~' | '[' | ']' => Spelling::Backslash,
        '_' if !is_inside_word(before, after) => Spelling::Entity,
        '\\' if !after.starts_with(|c: char| c.is_alphanumeric() || c == ' ') => Spelling::Entity,
        '<' if !after.starts_with(' ') => Spelling::Entity,
        '&' if chars::may_be_entity(after) => Spelling::Entity,
        '(' if first || before.ends_with(']') => Spelling::Entity,
        ':' if first => Spelling::Entity,
        '!' if last => Spelling::Backslash,
        '#' | '>' if first => Spelling::Backslash,
        '-' | '+' if first && !leads_to_word(c, after) => Spelling::Backslash,
        '=' if first && !leads_to_word(c, after) => Spelling::Entity,
        '.' | ')' if ends_list_number(before, after) => Spelling::Backslash,
        _ => Spelling::Literal,
    }
}

/// Whether an underscore is inert. To marked 0.3, only an ASCII character continues a word.
fn is_inside_word(before: &str, after: &str) -> bool {
    before.ends_with(char::is_alphanumeric)
        && after.starts_with(|c: char| c.is_ascii_alphanumeric())
}

/// Whether a run of `mark` is a sign or an option's dashes, and so no bullet or rule.
fn leads_to_word(mark: char, after: &str) -> bool {
    after
        .trim_start_matches(mark)
        .starts_with(char::is_alphanumeric)
}

fn ends_list_number(before: &str, after: &str) -> bool {
    (after.is_empty() || after.starts_with(chars::is_space))
        && before.bytes().rev().all(|byte| byte.is_ascii_digit())
}
