//! The first Markdown mode. Its entities do not nest, and nothing is escaped inside one.

use std::ops::Range;

use super::address::add_link;
use crate::kind::Kind;
use crate::read::Message;

const OPENERS: [char; 4] = ['_', '*', '`', '['];

pub(super) fn parse(message: &mut Message<'_>) {
    let (source, mut at) = (message.source, 0);
    while let Some(start) = source[at..].find(OPENERS).map(|it| at + it) {
        if source[at..start].ends_with('\\') {
            message.hide(start - 1..start);
            at = start + 1;
            continue;
        }
        let (kind, closer) = match source.as_bytes()[start] {
            b'_' => (Kind::Emphasis, "_"),
            b'*' => (Kind::Strong, "*"),
            b'[' => (Kind::Link, "]"),
            _ if source[start..].starts_with("```") => (Kind::Fence, "```"),
            _ => (Kind::Code, "`"),
        };
        let (first, language) = match kind {
            Kind::Fence => fence_start(source, start),
            _ => (start + 1, None),
        };
        let Some(inside) = source[first..].find(closer).map(|it| first..first + it) else {
            message.refuse(start, &format!("one {} is never closed", kind.noun()));
            at = if message.is_late() {
                source.len()
            } else {
                first
            };
            continue;
        };
        at = inside.end + closer.len();
        let mut address = None;
        if kind == Kind::Link && !inside.is_empty() && source[at..].starts_with('(') {
            let end = source[at..].find(')').map_or(source.len(), |it| at + it);
            address = Some((source[at + 1..end].to_owned(), at + 1..end));
            at = source.len().min(end + 1);
        }
        message.hide(start..first);
        message.hide(inside.end..at);
        match kind {
            _ if inside.is_empty() => {}
            Kind::Link => add_link(message, start..at, inside, address),
            _ => message.span(kind, start..at).detail = language,
        }
    }
}

/// Where the code starts of the fence at `start`, and its language: any word straight after it.
pub(super) fn fence_start(source: &str, start: usize) -> (usize, Option<(String, Range<usize>)>) {
    let rest = &source[start + 3..];
    let end = rest.find([' ', '\t', '\r', '\n', '\x0b', '`']);
    let length = end.filter(|it| !rest[*it..].starts_with('`')).unwrap_or(0);
    let word = start + 3..start + 3 + length;
    let mut breaks = ["\r\n", "\n\r", "\n", "\r"].into_iter();
    let line_break = breaks.find(|it| rest[length..].starts_with(it));
    (
        word.end + line_break.map_or(0, str::len),
        (length > 0).then(|| (rest[..length].to_owned(), word)),
    )
}
