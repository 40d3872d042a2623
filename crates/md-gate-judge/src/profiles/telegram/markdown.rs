//! MarkdownV2, in which each reserved mark is either syntax or a reason to refuse the message.

use std::ops::Range;

use super::address::{add_link, is_widget};
use super::legacy::fence_start;
use crate::chars::FIRST_STAND_IN;
use crate::kind::Kind;
use crate::read::Message;

const RESERVED: &str = "_*[]()~`>#+-=|{}.!";

/// What opens and what closes each kind. Of two that start alike, the longer is first.
const DELIMITERS: [(&str, &str, Kind); 9] = [
    ("```", "```", Kind::Fence),
    ("`", "`", Kind::Code),
    ("__", "__", Kind::Underline),
    ("_", "_", Kind::Emphasis),
    ("*", "*", Kind::Strong),
    ("~", "~", Kind::Strike),
    ("||", "||", Kind::Spoiler),
    ("[", "]", Kind::Link),
    ("![", "]", Kind::Widget),
];

struct Open {
    kind: Kind,
    opener: Range<usize>,
    closer: &'static str,
    language: Option<(String, Range<usize>)>,
}

pub(super) fn parse(message: &mut Message<'_>) {
    let source = message.source;
    let mut open: Vec<Open> = Vec::new();
    // Delimiters do not count, so a quote may start after one.
    let (mut at, mut starts_line, mut is_in_quote) = (0, true, false);
    while let Some(mut c) = source[at..].chars().next() {
        let rest = &source[at..];
        let is_in_code = open.last().is_some_and(|it| it.kind.is_code());
        let is_closed = |it: &mut Open| {
            it.kind != Kind::Quote
                && rest.starts_with(it.closer)
                && !(it.kind == Kind::Emphasis && rest.starts_with("__"))
        };
        if let Some(escaped) = escaped(rest) {
            message.hide(at..at + 1);
            (at, c) = (at + 1, escaped);
        } else if is_in_code && c != '`' {
            starts_line &= c == '\r';
            at += c.len_utf8();
            continue;
        } else if c == '\n' && is_in_quote && !rest.starts_with("\n>") {
            end_quote(message, &mut open, at + 1);
            is_in_quote = false;
        } else if let Some(entity) = open.pop_if(is_closed) {
            at = close(message, entity, at);
            if message.is_late() {
                return;
            }
            continue;
        } else if let Some(entity) = opened(source, at) {
            message.hide(entity.opener.clone());
            at = entity.opener.end;
            open.push(entity);
            continue;
        } else if c == '>' && starts_line {
            message.hide(at..at + 1);
            open.extend((!is_in_quote).then_some(Open {
                kind: Kind::Quote,
                opener: at..at + 1,
                closer: "",
                language: None,
            }));
            (at, is_in_quote) = (at + 1, true);
            continue;
        } else if RESERVED.contains(c) {
            message.refuse(
                at,
                &format!("\"{c}\" is reserved, and has no backslash before it"),
            );
        }
        starts_line = c == '\n' || (starts_line && c == '\r');
        at += c.len_utf8();
    }
    if is_in_quote {
        end_quote(message, &mut open, at);
    }
    open.iter().rev().for_each(|it| refuse_open(message, it));
}

/// The character that a backslash at the start of `text` escapes.
fn escaped(text: &str) -> Option<char> {
    let next = text.strip_prefix('\\')?.chars().next();
    next.filter(|c| *c <= '~' || *c >= FIRST_STAND_IN)
}

fn opened(source: &str, at: usize) -> Option<Open> {
    let mut all = DELIMITERS.into_iter();
    let (opener, closer, kind) = all.find(|it| source[at..].starts_with(it.0))?;
    let (end, language) = match kind {
        Kind::Fence => fence_start(source, at),
        _ => (at + opener.len(), None),
    };
    Some(Open {
        kind,
        opener: at..end,
        closer,
        language,
    })
}

/// Gives where the closer at `at` ends. An entity with no text is dropped.
fn close(message: &mut Message<'_>, entity: Open, at: usize) -> usize {
    let (start, inside) = (entity.opener.start, entity.opener.end..at);
    let mut end = at + entity.closer.len();
    let mut address = None;
    if entity.closer == "]" && message.source[end..].starts_with('(') {
        match address_at(message.source, end + 1) {
            Some(it) => (end, address) = (it.1.end + 1, Some(it)),
            None => message.refuse(end, "a link's address is never closed"),
        }
    }
    message.hide(at..end);
    if entity.kind == Kind::Widget && !address.as_ref().is_some_and(|it| is_widget(&it.0)) {
        message.refuse(start, "\"![\" starts no custom emoji or time");
    }
    if message.shown(inside.clone()).next().is_some() {
        match entity.kind {
            Kind::Link => add_link(message, start..end, inside, address),
            kind => message.span(kind, start..end).detail = entity.language,
        }
    }
    end
}

fn address_at(source: &str, start: usize) -> Option<(String, Range<usize>)> {
    let (mut address, mut at) = (String::new(), start);
    while !source[at..].starts_with(')') {
        at += usize::from(escaped(&source[at..]).is_some());
        let c = source[at..].chars().next()?;
        address.push(c);
        at += c.len_utf8();
    }
    Some((address, start..at))
}

/// A `||` at the end of a quote's last line makes it one that folds.
fn end_quote(message: &mut Message<'_>, open: &mut Vec<Open>, end: usize) {
    let is_last = |it: &Open| matches!(&message.source[it.opener.end..end], "" | "\n" | "\r\n");
    open.pop_if(|it| it.kind == Kind::Spoiler && is_last(it));
    while let Some(entity) = open.pop() {
        if entity.kind == Kind::Quote {
            if message.shown(entity.opener.end..end).next().is_some() {
                message.span(Kind::Quote, entity.opener.start..end);
            }
            return;
        }
        refuse_open(message, &entity);
    }
}

fn refuse_open(message: &mut Message<'_>, entity: &Open) {
    let why = format!("one {} is never closed", entity.kind.noun());
    message.refuse(entity.opener.start, &why);
}
