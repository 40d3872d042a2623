//! Slack's mrkdwn. Where the documentation is silent, a mark is taken as text.

use std::ops::Range;

use crate::kind::Kind;
use crate::read::Message;

const ENTITIES: [(&str, char); 3] = [("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>')];
const STYLES: [(char, Kind); 3] = [
    ('*', Kind::Strong),
    ('_', Kind::Emphasis),
    ('~', Kind::Strike),
];
/// A section makes these into mentions unless it is `verbatim`.
const GROUPS: [&str; 3] = ["channel", "everyone", "here"];

pub(super) fn parse(message: &mut Message<'_>) {
    let (source, mut at) = (message.source, 0);
    // Where each of the styles was opened on this line, and the index of the quote.
    let (mut open, mut quote) = ([None; STYLES.len()], None::<usize>);
    while let Some(c) = source[at..].chars().next() {
        let starts_line = at == 0 || source[..at].ends_with('\n');
        let style = STYLES.iter().position(|it| it.0 == c);
        let end = match (c, style) {
            ('>', _) if starts_line => {
                message.hide(at..at + 1);
                if quote.is_none() {
                    quote = Some(message.spans.len());
                    message.span(Kind::Quote, at..source.len());
                }
                None
            }
            ('\n', _) => {
                open.fill(None);
                if let Some(index) = quote.take_if(|_| !source[at..].starts_with("\n>")) {
                    message.spans[index].source.end = at + 1;
                }
                None
            }
            (_, Some(style)) => {
                match open[style].take_if(|_| can_close(source, at)) {
                    Some(start) => {
                        message.delimited(STYLES[style].1, start..at + 1, 1);
                        open = open.map(|it| it.filter(|it| *it < start));
                    }
                    None => open[style] = open[style].or(can_open(source, at).then_some(at)),
                }
                None
            }
            ('`', _) if message.is_late() => return,
            ('`', _) => code(message, at),
            ('@', _) => group(message, at),
            ('h', _) => bare_url(message, at),
            _ => escape_or_sequence(message, at..source.len()),
        };
        at = end.unwrap_or(at + c.len_utf8());
    }
}

fn is_edge(c: Option<char>) -> bool {
    c.is_none_or(|c| c.is_whitespace() || c.is_ascii_punctuation() || ('‐'..='‧').contains(&c))
}

fn can_open(source: &str, at: usize) -> bool {
    let (mark, rest) = source[at..].split_at(1);
    !rest.starts_with(char::is_whitespace)
        && !rest.starts_with(mark)
        && is_edge(source[..at].trim_end_matches(mark).chars().next_back())
}

fn can_close(source: &str, at: usize) -> bool {
    is_edge(source[at + 1..].chars().next()) && !source[..at].ends_with(char::is_whitespace)
}

/// Like the functions below, it gives the end of what it read at `start`.
fn code(message: &mut Message<'_>, start: usize) -> Option<usize> {
    let source = message.source;
    let (kind, width, inside) = match source[start..].strip_prefix("```") {
        Some(rest) => (Kind::Fence, 3, rest.split_once("```")?.0.len()),
        None => {
            let line = source[start + 1..].split('\n').next()?;
            let mut ends = line.match_indices('`').map(|it| it.0);
            let is_end = |it: &usize| is_edge(line[it + 1..].chars().next());
            let is_start = is_edge(source[..start].chars().next_back());
            (Kind::Code, 1, ends.find(is_end).filter(|_| is_start)?)
        }
    };
    let inside = Some(start + width..start + width + inside).filter(|it| !it.is_empty())?;
    message.delimited(kind, start..inside.end + width, width);
    unstyled(message, inside.clone());
    Some(inside.end + width)
}

fn unstyled(message: &mut Message<'_>, mut rest: Range<usize>) {
    while let Some(offset) = message.source[rest.clone()].find(['&', '<']) {
        rest.start += offset;
        rest.start = escape_or_sequence(message, rest.clone()).unwrap_or(rest.start + 1);
    }
}

/// An entity, or a link, a mention, a channel or a date between `<` and `>`.
fn escape_or_sequence(message: &mut Message<'_>, rest: Range<usize>) -> Option<usize> {
    let (start, text) = (rest.start, &message.source[rest]);
    let Some(text) = text.strip_prefix('<') else {
        let (entity, c) = ENTITIES.into_iter().find(|it| text.starts_with(it.0))?;
        message.edits.push((start..start + entity.len(), Some(c)));
        return Some(start + entity.len());
    };
    let length = text
        .find(['<', '>', '\n'])
        .filter(|it| text[*it..].starts_with('>'))?;
    let target = text[..length].split('|').next()?;
    let (target_end, end) = (start + 1 + target.len(), start + length + 2);
    let is_group = |name: &str| GROUPS.contains(&name) || name.starts_with("subteam^");
    let kind = match target.split_at_checked(1) {
        Some(("@", _)) => Kind::Mention,
        Some(("!", name)) if is_group(name) => Kind::Mention,
        Some(("!" | "#", _)) => Kind::Widget,
        _ if target.is_empty() || target.contains(char::is_whitespace) => return None,
        _ => Kind::Link,
    };
    let mut shown = start + 1..end - 1;
    let mut address = None;
    if kind == Kind::Link {
        if target_end + 1 < shown.end {
            shown.start = target_end + 1;
        }
        message.hide(start..shown.start);
        message.hide(shown.end..end);
        let entities = ENTITIES.iter().rev();
        let decoded = entities.fold(target.to_owned(), |it, (entity, c)| {
            it.replace(entity, &c.to_string())
        });
        address = Some((decoded, start + 1..target_end));
    }
    message.span(kind, start..end).detail = address;
    unstyled(message, shown);
    Some(end)
}

fn group(message: &mut Message<'_>, start: usize) -> Option<usize> {
    let (before, after) = (&message.source[..start], &message.source[start + 1..]);
    let name = GROUPS.into_iter().find(|it| after.starts_with(it))?;
    let end = start + 1 + name.len();
    let is_alone =
        is_edge(before.chars().next_back()) && is_edge(after[name.len()..].chars().next());
    is_alone.then(|| message.span(Kind::Mention, start..end).source.end)
}

/// No mark acts inside one.
fn bare_url(message: &mut Message<'_>, start: usize) -> Option<usize> {
    let text = &message.source[start..];
    let rest = (text.strip_prefix("https://")).or_else(|| text.strip_prefix("http://"))?;
    rest.chars().next().filter(|c| c.is_alphanumeric())?;
    let url = text
        .split(|c: char| c.is_whitespace() || "<>`".contains(c))
        .next()?;
    let url = url.trim_end_matches(['*', '_', '~', '.', ',', ':', ')']);
    message.bare_links.push(url.to_owned());
    unstyled(message, start..start + url.len());
    Some(start + url.len())
}
