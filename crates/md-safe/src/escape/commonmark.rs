//! How to spell a character for a CommonMark reader.

use super::context::Context::{self, Anywhere, Cell, Heading, Html, Inline, Label, Text};
use super::spelling::Spelling;
use crate::chars;

/// A longer run of marks is escaped unseen, so that the time stays linear.
const LONGEST_RUN: usize = 4;

pub(super) fn spelling(
    before: &str,
    c: char,
    after: &str,
    context: Context,
    marks: &str,
    is_idle: bool,
) -> Spelling {
    let may_end_cell = after.is_empty() && matches!(context, Cell | Anywhere | Inline);
    let may_start_line = matches!(context, Text | Anywhere | Inline | Html)
        && !(is_idle && c == '~' && !after.starts_with('~'));
    if !(may_start_line && starts_block(before, c, after)
        || !is_idle && acts(before, c, after, context, marks))
    {
        Spelling::Literal
    } else if c == '\\' && may_end_cell {
        // To cmark-gfm even an escaped backslash escapes the pipe after it.
        Spelling::Entity
    } else {
        Spelling::Backslash
    }
}

/// Whether `c` would act between `before` and `after`, whatever is written around the value.
fn acts(before: &str, c: char, after: &str, context: Context, marks: &str) -> bool {
    let (first, last) = (before.is_empty(), after.is_empty());
    match c {
        '`' => true,
        '[' | ']' => context == Label || !is_in_plain_pair(before, c, after),
        '\\' => last || after.starts_with(|c: char| c.is_ascii_punctuation()),
        '<' => may_open_tag(after),
        '&' => chars::may_be_entity(after),
        '|' => !matches!(context, Text | Heading),
        '#' => matches!(context, Heading | Anywhere | Inline) && last && closes_heading(before),
        // These would join brackets beside the value, as a link, an image or a footnote.
        '(' => first && context != Label,
        '!' => last && context != Label,
        '^' => first && context == Label,
        _ => marks.contains(c) && may_delimit(before, c, after),
    }
}

/// Whether the run that `mark` is in could open or close, if only with a delimiter around the value.
fn may_delimit(before: &str, mark: char, after: &str) -> bool {
    let previous = before.chars().rev().take(LONGEST_RUN).find(|&c| c != mark);
    let next = after.chars().take(LONGEST_RUN).find(|&c| c != mark);
    match (previous, next) {
        (Some(' '), Some(' ')) => false,
        (Some(previous), Some(next)) => mark != '_' || !is_letter(previous) || !is_letter(next),
        _ => true,
    }
}

/// Whether `bracket` is half of a pair, as in `#[cfg] x`, that only a definition could make a link.
fn is_in_plain_pair(before: &str, bracket: char, after: &str) -> bool {
    // A backtick or a `<` could hide one half from the reader.
    let ends_search = ['[', ']', '`', '<'];
    let pair = if bracket == '[' {
        let end = after.find(ends_search);
        end.and_then(|end| Some((before, &after[..end], after[end..].strip_prefix(']')?)))
    } else {
        let start = before.rfind(ends_search).map(|at| before.split_at(at + 1));
        start.and_then(|(head, inside)| Some((head.strip_suffix('[')?, inside, after)))
    };
    pair.is_some_and(|(head, inside, tail)| {
        let may_link = tail.is_empty() || tail.starts_with(['(', '[']);
        let is_definition = head.is_empty() && tail.starts_with(':');
        let is_task = head.is_empty() && chars::is_blank(inside);
        // A footnote, an alert, and the tick that cmark-gfm looks for anywhere on a task's line.
        let is_marker = inside.starts_with(['^', '!']) || inside.eq_ignore_ascii_case("x");
        !(may_link || is_definition || is_task || is_marker)
    })
}

fn starts_block(before: &str, c: char, after: &str) -> bool {
    match c {
        '.' | ')' => chars::ends_list_number(before, after),
        _ if !before.is_empty() => false,
        '>' | '|' | ':' | '~' => true,
        '#' | '-' | '+' | '=' | '*' | '_' => {
            let next = after.trim_start_matches(c).chars().next();
            next.map_or(true, |next| chars::is_space(next) || "|:".contains(next))
        }
        _ => false,
    }
}

/// Whether a `<` could open a tag, a comment or an autolink. `<1.0` opens one only as `<1.0@host>`.
fn may_open_tag(after: &str) -> bool {
    let in_mailbox = |c: char| c.is_ascii_graphic() && !"<>@(),:;".contains(c);
    let rest = after.trim_start_matches(in_mailbox);
    after.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c))
        || rest.is_empty()
        || rest.starts_with('@')
}

fn closes_heading(before: &str) -> bool {
    let text = before.trim_end_matches('#');
    text.is_empty() || text.ends_with(chars::is_space)
}

/// Enclosed letters are alphabetic to Unicode, and punctuation to a reader.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !matches!(c, 'Ⓐ'..='ⓩ' | '🄰'..='🆉')
}
