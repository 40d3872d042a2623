//! The HTML mode. It knows a few tags and four named entities, and refuses any other `<`.

use std::ops::Range;

use super::address::{add_link, is_emoji_id, is_time_format};
use crate::kind::Kind;
use crate::read::Message;

const SPACES: [char; 5] = [' ', '\t', '\r', '\n', '\x0b'];

struct Tag {
    name: String,
    kind: Kind,
    source: Range<usize>,
    /// The address, the language, the emoji or the time.
    argument: Option<(String, Range<usize>)>,
    has_known_format: bool,
}

pub(super) fn parse(message: &mut Message<'_>) {
    let (source, mut at) = (message.source, 0);
    let mut open: Vec<Tag> = Vec::new();
    while let Some(start) = source[at..].find(['<', '&']).map(|it| at + it) {
        let read = match &source.as_bytes()[start..] {
            [b'&', ..] => add_entity(message, start),
            _ if message.is_late() => return,
            [_, b'/', ..] => close(message, &mut open, start),
            _ => start_tag(source, start).map(|tag| {
                let end = tag.source.end;
                message.hide(start..end);
                open.push(tag);
                end
            }),
        };
        at = read.unwrap_or_else(|why| {
            message.refuse(start, why);
            start + 1
        });
    }
    if let Some(tag) = open.last() {
        message.refuse(tag.source.start, "a tag is never closed");
    }
}

fn add_entity(message: &mut Message<'_>, start: usize) -> Result<usize, &'static str> {
    let Some((length, code)) = entity(&message.source[start..]) else {
        return Ok(start + 1);
    };
    let c = char::from_u32(code).ok_or("an entity is half of a character")?;
    message.edits.push((start..start + length, Some(c)));
    Ok(start + length)
}

/// The length and the code point of the entity that `text` starts with. It needs no semicolon.
fn entity(text: &str) -> Option<(usize, u32)> {
    let (prefix, radix) = [("&#x", 16), ("&#", 10), ("&", 36)]
        .into_iter()
        .find(|it| text.starts_with(it.0))?;
    let is_in_name = |c: char| c.is_digit(radix) && (radix < 36 || c.is_alphabetic());
    let name = text[prefix.len()..].split(|c| !is_in_name(c)).next()?;
    let length = prefix.len() + name.len();
    let code = match name {
        "lt" => '<'.into(),
        "gt" => '>'.into(),
        "amp" => '&'.into(),
        "quot" => '"'.into(),
        _ if radix == 36 || length >= 10 => return None,
        _ => u32::from_str_radix(name, radix).ok()?,
    };
    let length = length + usize::from(text[length..].starts_with(';'));
    (1..0x10_ffff).contains(&code).then_some((length, code))
}

fn decoded(mut text: &str) -> String {
    let mut decoded = String::new();
    while let Some(c) = text.chars().next() {
        let (length, code) = entity(text).unwrap_or((c.len_utf8(), c.into()));
        decoded.extend(char::from_u32(code));
        text = &text[length..];
    }
    decoded
}

/// The name that `text` starts with, in lower case, and what follows it and its spaces.
fn name_in(text: &str) -> (String, &str) {
    let length = text.find(|c| c == '>' || SPACES.contains(&c));
    let (name, rest) = text.split_at(length.unwrap_or(text.len()));
    (name.to_ascii_lowercase(), rest.trim_start_matches(SPACES))
}

fn start_tag(source: &str, start: usize) -> Result<Tag, &'static str> {
    const BROKEN: &str = "a tag has no end, or a broken attribute";
    let (name, mut rest) = name_in(&source[start + 1..]);
    let (kind, wanted) = match &*name {
        "b" | "strong" => (Kind::Strong, ""),
        "i" | "em" => (Kind::Emphasis, ""),
        "u" | "ins" => (Kind::Underline, ""),
        "s" | "strike" | "del" => (Kind::Strike, ""),
        "tg-spoiler" => (Kind::Spoiler, ""),
        "span" => (Kind::Spoiler, "class"),
        "a" => (Kind::Link, "href"),
        "code" => (Kind::Code, "class"),
        "pre" => (Kind::Fence, ""),
        "blockquote" => (Kind::Quote, ""),
        "tg-emoji" => (Kind::Widget, "emoji-id"),
        "tg-time" => (Kind::Widget, "unix"),
        _ => return Err("\"<\" starts no tag that Telegram knows"),
    };
    let (mut argument, mut has_known_format) = (None, true);
    while !rest.starts_with('>') {
        let length = rest.find(|c| "=>/\"'".contains(c) || SPACES.contains(&c));
        let (attribute, after) = rest.split_at(length.filter(|it| *it > 0).ok_or(BROKEN)?);
        rest = after.trim_start_matches(SPACES);
        let Some(after) = rest.strip_prefix('=') else {
            continue;
        };
        let (value, written, after) = value_in(source, after).ok_or(BROKEN)?;
        rest = after.trim_start_matches(SPACES);
        let prefix = match kind {
            Kind::Code => "language-",
            Kind::Spoiler => "tg-",
            _ => "",
        };
        if attribute == "format" {
            has_known_format = is_time_format(&value);
        }
        if let Some(value) = value.strip_prefix(prefix).filter(|_| attribute == wanted) {
            argument = Some((value.to_owned(), written));
        }
    }
    if name == "span" && argument.as_ref().is_none_or(|it| it.0 != "spoiler") {
        return Err("a <span> lacks the class tg-spoiler");
    }
    Ok(Tag {
        name,
        kind,
        source: start..source.len() - rest.len() + 1,
        has_known_format,
        argument: argument.filter(|it| !it.0.is_empty()),
    })
}

/// The attribute's value that `rest`, an end of `source`, starts with, its place, and what follows.
fn value_in<'s>(source: &str, rest: &'s str) -> Option<(String, Range<usize>, &'s str)> {
    let rest = rest.trim_start_matches(SPACES);
    let start = source.len() - rest.len();
    if let Some(quote) = rest.chars().next().filter(|c| "\"'".contains(*c)) {
        let (value, after) = rest[1..].split_once(quote)?;
        return Some((decoded(value), start + 1..start + 1 + value.len(), after));
    }
    let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c))?;
    let (value, after) = rest.split_at(length);
    (after.starts_with('>') || after.starts_with(SPACES))
        .then(|| (value.to_ascii_lowercase(), start..start + length, after))
}

/// Gives where the end tag at `start` ends. An element with no text is dropped.
fn close(
    message: &mut Message<'_>,
    open: &mut Vec<Tag>,
    start: usize,
) -> Result<usize, &'static str> {
    let (name, rest) = name_in(&message.source[start + 2..]);
    let tag = open.pop_if(|it| rest.starts_with('>') && (name.is_empty() || name == it.name));
    let tag = tag.ok_or("an end tag matches no open tag")?;
    let end = message.source.len() - rest.len() + 1;
    let (whole, inside) = (tag.source.start..end, tag.source.end..start);
    message.hide(start..end);
    let argument = tag.argument.as_ref().map_or("", |it| &it.0);
    let starts_with_number =
        (argument.trim_start_matches('0')).starts_with(|c: char| c.is_ascii_digit());
    match tag.kind {
        _ if message.shown(inside.clone()).next().is_none() => {}
        Kind::Link => add_link(message, whole, inside, tag.argument),
        Kind::Widget if tag.name == "tg-time" && !tag.has_known_format => {
            message.refuse(whole.start, "a time has an unknown format");
        }
        Kind::Widget if tag.name == "tg-time" && !starts_with_number => {}
        Kind::Widget if tag.name == "tg-emoji" && !is_emoji_id(argument) => {
            message.refuse(whole.start, "a custom emoji has no number");
        }
        kind => add_element(message, kind, whole, tag.argument),
    }
    Ok(end)
}

/// A `<pre>` and a `<code>` with a language are one fence if they hold the same text.
fn add_element(
    message: &mut Message<'_>,
    kind: Kind,
    whole: Range<usize>,
    language: Option<(String, Range<usize>)>,
) {
    let is_bare = |source| message.shown(source).next().is_none();
    let inner = message.spans.last().filter(|inner| {
        let (code, pre) = match (kind, inner.kind) {
            (Kind::Fence, Kind::Code) => (&inner.detail, &None),
            (Kind::Code, Kind::Fence) => (&language, &inner.detail),
            _ => return false,
        };
        (code.is_some() && pre.is_none() && inner.source.start > whole.start)
            && is_bare(whole.start..inner.source.start)
            && is_bare(inner.source.end..whole.end)
    });
    let (kind, language) = match inner.is_some() {
        true => (
            Kind::Fence,
            language.or(message.spans.pop().and_then(|it| it.detail)),
        ),
        false => (kind, language),
    };
    message.span(kind, whole).detail = language;
}
