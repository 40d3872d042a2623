//! Reads a message from left to right. Code and links take in line breaks, and the marks after them.

use std::ops::Range;

use super::lines::{Blocks, Line};
use super::styles::{self, Run};
use super::{angled, link};
use crate::chars::{FIRST_STAND_IN, is_visible};
use crate::kind::Kind;
use crate::read::Message;

/// Its backslash shows, and its underscores are no marks.
const SHRUG_ARMS: &str = r"\_(ツ)_/¯";

pub(super) fn parse(message: &mut Message<'_>) {
    scan(message, 0..message.source.len(), Some(Blocks::default()));
}

/// A link's label has no `blocks`, and in it only code and most styles act.
fn scan(message: &mut Message<'_>, range: Range<usize>, mut blocks: Option<Blocks>) {
    let (source, is_label) = (&message.source[..range.end], blocks.is_none());
    let (mut runs, mut at, mut starts_line) = (Vec::new(), range.start, true);
    let mut content_end = at;
    while at < source.len() {
        let mut line = None;
        if let Some(blocks) = blocks.as_mut().filter(|_| starts_line) {
            (at, line) = blocks.start_line(message, at);
        }
        let rest = &source[at..];
        let Some(c) = rest.chars().next() else { break };
        let is_empty_line = starts_line && !blocks.as_ref().is_some_and(Blocks::is_in_heading);
        let is_content = is_label || is_empty_line || !(c == '\n' || rest.starts_with("\r\n"));
        starts_line = c == '\n';
        let follows_mention = message.spans.last().is_some_and(|it| it.source.end == at);
        let end = match c {
            '\\' if rest.starts_with(SHRUG_ARMS) => Some(at + SHRUG_ARMS.len()),
            '\\' => escape(message, rest, at),
            '`' => code(message, rest, at, is_label),
            '_' if !follows_mention && is_inside_word(source, at) => {
                Some(source.len() - rest.trim_start_matches('_').len())
            }
            '*' | '_' | '~' => Some(run(source, at, content_end, line, &mut runs)),
            _ if is_label => None,
            '|' => Some(run(source, at, content_end, line, &mut runs)),
            '[' if message.is_late() => return,
            '[' => masked_link(
                message,
                at,
                blocks.as_ref().is_some_and(Blocks::ends_with_line),
            ),
            '<' => in_angles(message, at),
            '@' => (["@everyone", "@here"]
                .into_iter()
                .find(|it| rest.starts_with(it)))
            .map(|it| message.span(Kind::Mention, at..at + it.len()).source.end),
            'h' if rest.starts_with("http") && !message.is_late() => {
                link::bare_url(rest).map(|url| {
                    message.bare_links.push(url.to_owned());
                    at + url.len()
                })
            }
            _ => None,
        };
        at = end.unwrap_or(at + c.len_utf8());
        if is_content {
            content_end = at;
        }
    }
    styles::pair(message, runs);
}

/// Like the functions below, it gives the end of what it read at `at`.
fn escape(message: &mut Message<'_>, rest: &str, at: usize) -> Option<usize> {
    let c = rest[1..].chars().next();
    let c =
        c.filter(|c| !c.is_ascii_alphanumeric() && !" \t\r\n".contains(*c) && *c < FIRST_STAND_IN)?;
    // A joiner keeps the colon from the rule that looks for shortcodes in the text.
    message
        .edits
        .push((at..at + 1, (c == ':').then_some('\u{2060}')));
    if c == ':' {
        message.edits.push((at + 2..at + 2, Some('\u{2060}')));
    }
    // One backslash does for two underscores.
    Some(at + 1 + c.len_utf8() + usize::from(rest.starts_with("\\__")))
}

/// Whether the underscores at `at` have a letter on each side, as in `snake_case`.
fn is_inside_word(source: &str, at: usize) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c >= FIRST_STAND_IN;
    let after = source[at..].trim_start_matches('_');
    source[..at].ends_with(is_in_word)
        && after.starts_with(is_in_word)
        && link::bare_url(after).is_none()
}

fn run(
    source: &str,
    at: usize,
    content_end: usize,
    starts: Option<Line>,
    runs: &mut Vec<Run>,
) -> usize {
    let mark = source.as_bytes()[at];
    let after = source[at..].trim_start_matches(char::from(mark));
    let end = source.len() - after.len();
    let is_loose = mark == b'*' && end == at + 1 && after.starts_with(char::is_whitespace);
    runs.push(Run {
        mark,
        source: at..end,
        content_end,
        starts,
        can_open: !is_loose && !after.is_empty(),
    });
    end
}

/// How many backticks the code that `text` starts with has on each side, and its length.
fn code_at(text: &str, most: usize) -> Option<(usize, usize)> {
    (1..=most).rev().find_map(|width| {
        let ticks = &"```"[..width];
        let rest = text.strip_prefix(ticks)?;
        let first = if width == 3 { fence_start(rest) } else { 0 };
        let length = rest[first..].find(ticks).filter(|it| *it > 0)?;
        Some((width, first + length + 2 * width))
    })
}

/// The length of the language and the line break that `text` starts with, if it does.
fn fence_start(text: &str) -> usize {
    let is_in_name =
        |c: char| c.is_ascii_alphanumeric() || "_+-.#".contains(c) || c >= FIRST_STAND_IN;
    let rest = text.trim_start_matches(is_in_name).strip_prefix('\n');
    rest.map_or(0, |it| text.len() - it.len())
}

fn code(message: &mut Message<'_>, rest: &str, at: usize, is_label: bool) -> Option<usize> {
    let (width, length) = code_at(rest, if is_label { 2 } else { 3 })?;
    let kind = if width == 3 { Kind::Fence } else { Kind::Code };
    let first = if width == 3 {
        fence_start(&rest[3..])
    } else {
        0
    };
    let fence = message.delimited(kind, at..at + length, width);
    if first > 0 {
        fence.detail = Some((rest[3..first + 2].to_owned(), at + 3..at + first + 2));
        message.hide(at + 3..at + 3 + first);
    }
    Some(at + length)
}

fn in_angles(message: &mut Message<'_>, at: usize) -> Option<usize> {
    let text = &message.source[at + 1..];
    let length = text
        .find(['<', '>'])
        .filter(|it| text[*it..].starts_with('>'))?;
    let (kind, address) = angled::read(&text[..length])?;
    let end = at + length + 2;
    match address {
        Some(address) => {
            message.delimited(kind, at..end, 1).detail = Some((address, at + 1..end - 1))
        }
        None => _ = message.span(kind, at..end),
    }
    Some(end)
}

fn masked_link(message: &mut Message<'_>, at: usize, is_one_line: bool) -> Option<usize> {
    let source = message.source;
    let label = at + 1..label_end(source, at + 1)?;
    if is_one_line && source[label.clone()].contains('\n') {
        return None;
    }
    let (address, end) = link::destination(source, label.end + 1)?;
    let (spans, edits) = (message.spans.len(), std::mem::take(&mut message.edits));
    scan(message, label.clone(), None);
    message.edits.sort_by_key(|(it, _)| (it.start, it.end));
    let text = String::from_iter(message.shown(label.clone()).map(|it| it.0));
    let own = std::mem::replace(&mut message.edits, edits);
    let is_mark = |c: char| "*_".contains(c) || (c == '~' && text.contains("~~"));
    let is_blank =
        !text.contains(|c| is_visible(c) && (!is_mark(c) || source[label.clone()].contains('\\')));
    if is_blank || link::misleads(&text) {
        message.spans.truncate(spans);
        return None;
    }
    message.edits.extend(own);
    message.hide(at..at + 1);
    message.hide(label.end..end);
    message.span(Kind::Link, at..end).detail = Some((source[address.clone()].to_owned(), address));
    Some(end)
}

/// Where the `]` is that closes a label which starts at `at`.
fn label_end(source: &str, mut at: usize) -> Option<usize> {
    let mut depth = 0;
    loop {
        at += source[at..].find(['[', ']', '\\', '`'])?;
        match &source.as_bytes()[at..] {
            [b']', ..] if depth == 0 => return Some(at),
            [b']', ..] => depth -= 1,
            [b'[', ..] => depth += 1,
            [b'\\', next, ..] => at += usize::from(next.is_ascii()),
            _ => at += code_at(&source[at..], 2).map_or(0, |(_, length)| length - 1),
        }
        at += 1;
    }
}
