//! Emphasis, strikethrough, code spans and tags. Each ends at the first place where it could, even
//! if that is escaped or lies in another construct.

use std::ops::Range;

use super::line::is_word;
use crate::kind::Kind;

/// The construct that `text` starts with, what it holds, and its length.
pub(super) fn wrapper(text: &str) -> Option<(Kind, Range<usize>, usize)> {
    let wraps = |kind, width: usize| move |end: usize| (kind, width..end, end + width);
    let mark = text.chars().next()?;
    match mark {
        '*' | '_' => (strong_end(text, mark).map(wraps(Kind::Strong, 2)))
            .or_else(|| emphasis_end(text, mark).map(wraps(Kind::Emphasis, 1))),
        '~' => strike_end(text).map(wraps(Kind::Strike, 2)),
        '`' => {
            let width = text.len() - text.trim_start_matches('`').len();
            let is_run = |at: &usize| {
                !text[..*at].ends_with('`')
                    && text.len() - at - text[*at..].trim_start_matches('`').len() == width
            };
            marks(text, '`', width)
                .find(is_run)
                .map(wraps(Kind::Code, width))
        }
        _ => None,
    }
}

/// Each offset of `mark`, from `from` on.
fn marks(text: &str, mark: char, from: usize) -> impl Iterator<Item = usize> {
    let all = text.match_indices(mark).map(|(at, _)| at);
    all.skip_while(move |at| *at < from)
}

fn strong_end(text: &str, mark: char) -> Option<usize> {
    text[1..].strip_prefix(mark)?;
    let closes =
        |at: &usize| (text[at + 1..].strip_prefix(mark)).is_some_and(|it| !it.starts_with(mark));
    marks(text, mark, 3).find(closes)
}

fn emphasis_end(text: &str, mark: char) -> Option<usize> {
    let first = text[1..].chars().next()?;
    if first.is_whitespace() || mark == '*' && "\"<".contains(first) {
        return None;
    }
    let second = 1 + first.len_utf8();
    let is_last = |at: usize| text[at..].starts_with(mark) && !text[at + 1..].starts_with(mark);
    if first != mark && is_last(second) {
        return Some(second);
    }
    let ends_word = |c: char| c.is_whitespace() || c.is_ascii_punctuation() && !"\\]`".contains(c);
    let closes = |at: &usize| {
        is_last(*at)
            && !text[..*at].ends_with(char::is_whitespace)
            && (mark == '*' || text[at + 1..].chars().next().is_none_or(ends_word))
    };
    let mut closers = marks(text, mark, second + 1).filter(closes).peekable();
    let earliest = closers.peek().copied().filter(|_| first != mark);
    closers.find(|at| !text[..*at].ends_with(mark)).or(earliest)
}

fn strike_end(text: &str) -> Option<usize> {
    text.strip_prefix("~~")?
        .strip_prefix(|c: char| !c.is_whitespace())?;
    marks(text, '~', 3)
        .find(|at| text[*at..].starts_with("~~") && !text[..*at].ends_with(char::is_whitespace))
}

/// The length of the tag or comment that `text` starts with. It shows as text, and nothing in it acts.
pub(super) fn tag(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('<')?;
    let after = |end: &str| Some(inside.split_once(end)?.1);
    let rest = if let Some(comment) = inside.strip_prefix("!--") {
        let is_empty = comment.starts_with('>') || comment.starts_with("->");
        comment.split_once("-->").filter(|_| !is_empty)?.1
    } else if inside.starts_with("![CDATA[") {
        after("]]>")?
    } else if let Some(declaration) = inside.strip_prefix('!') {
        after_name(declaration, "")?.strip_prefix(char::is_whitespace)?;
        after(">")?
    } else if let Some(instruction) = inside.strip_prefix('?') {
        instruction.split_once("?>")?.1
    } else if let Some(end_tag) = inside.strip_prefix('/') {
        after_name(end_tag, ":-")?.trim_start().strip_prefix('>')?
    } else {
        after_attributes(after_name(inside, "-")?)?
    };
    Some(text.len() - rest.len())
}

fn after_name<'t>(text: &'t str, more: &str) -> Option<&'t str> {
    let rest = text.strip_prefix(|c: char| c.is_ascii_alphabetic())?;
    Some(rest.trim_start_matches(|c| is_word(c) || more.contains(c)))
}

fn after_attributes(mut rest: &str) -> Option<&str> {
    loop {
        let next = rest.trim_start();
        if let Some(after) = next.strip_prefix('>').or(next.strip_prefix("/>")) {
            return Some(after);
        }
        let name = next.strip_prefix(|c: char| c.is_ascii_alphabetic() || ":_".contains(c));
        rest = (name.filter(|_| next.len() < rest.len())?)
            .trim_start_matches(|c| is_word(c) || ".:-".contains(c));
        if let Some(value) = rest.trim_start().strip_prefix('=').map(str::trim_start) {
            let is_bare = |c: char| !c.is_whitespace() && !"\"'=<>`".contains(c);
            rest = match value.chars().next()? {
                quote @ ('"' | '\'') => value[1..].split_once(quote)?.1,
                _ => value.strip_prefix(is_bare)?.trim_start_matches(is_bare),
            };
        }
    }
}
