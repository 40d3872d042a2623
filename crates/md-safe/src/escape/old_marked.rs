//! How to spell a character for marked 0.3. The result holds in a CommonMark reader too.

use super::context::Context;
use super::spelling::Spelling;
use crate::chars::{self, NEWLINE_SYMBOL};

pub(super) fn spelling(before: &str, c: char, after: &str, context: Context) -> Spelling {
    match (context, c) {
        // It finds the end of a label without minding backslashes.
        (Context::Label, '[' | ']' | '`') => Spelling::Entity,
        // And the end of an emphasis, which a title may keep.
        (Context::Inline, '*') => Spelling::Entity,
        // `[^a]` is a footnote, and to kramdown so is `[^a](b)`.
        (Context::Label, '^') if before.is_empty() || before.ends_with('[') => Spelling::Entity,
        // `{#id}` sets a heading's attributes.
        (Context::Heading, '}') if after.is_empty() => Spelling::Entity,
        _ => spelling_anywhere(before, c, after),
    }
}

/// A backslash where every reader honours one, and an entity elsewhere.
fn spelling_anywhere(before: &str, c: char, after: &str) -> Spelling {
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
        '.' | ')' if chars::ends_list_number(before, after) => Spelling::Backslash,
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
