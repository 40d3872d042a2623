//! Slack's mrkdwn. It has three entities, and no escape for the marks of styles.

use md_safe_places::HOLE;

use crate::chars::{self, JOINER};
use crate::chat::address;
use crate::chat::dialect::{Cursor, Dialect, Lexeme, Place, Role, Seam, Size, Spot};
use crate::chat::token::{Kind, Style};
use crate::escape::pattern;
use crate::site::{Pattern, Site};

/// A style starts and ends at the edge of a word. A joiner is such an edge, and this is none.
const SOFT_HYPHEN: char = '\u{ad}';

/// The narrowest space, for a style that starts or ends inside a word.
const HAIR_SPACE: char = '\u{200a}';

const GROUPS: [&str; 3] = ["channel", "everyone", "here"];

pub(crate) const SITE: Site = Site {
    chat: Some(&DIALECT),
    ..Site::PLAIN
};

const DIALECT: Dialect = Dialect {
    name: "slack",
    lex,
    spell,
    part,
    delimiters: &[
        (Style::Bold, "*", "*"),
        (Style::Italic, "_", "_"),
        (Style::Strike, "~", "~"),
        (Style::Code, "`", "`"),
        (Style::Fence, "```\n", "\n```"),
        (Style::Link, "<\0|", ">"),
        (Style::Quote, "> ", ""),
    ],
    quote_line: "> ",
    wide_code: None,
    links_mail: true,
    not_in_labels: &[],
    nests_styles: true,
    styles_cross_lines: false,
    escapes_unpaired: false,
    is_id: |value| {
        !value.is_empty() && value.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    },
    size: Size::Source(3000),
};

fn lex(cursor: &Cursor<'_>) -> Lexeme {
    let (text, style) = (cursor.rest, cursor.style());
    let entity = ["&amp;", "&lt;", "&gt;"]
        .into_iter()
        .find(|it| text.starts_with(it));
    let is_word = |c: char| c.is_alphanumeric() || c == char::from(HOLE);
    let mark = |wanted| match style == Some(wanted) {
        true if !text[1..].starts_with(char::is_alphanumeric) => Role::Closes(wanted).of(1),
        false if !cursor.before.ends_with(is_word) && !cursor.is_in_url => {
            Role::Opens(wanted).of(1)
        }
        _ => cursor.plain(),
    };
    let may_quote = cursor.starts_line && cursor.block.is_none();
    match text.as_bytes()[0] {
        b'&' if !(may_quote && entity == Some("&gt;")) => {
            entity.map_or(Role::Stray.of(1), |it| Role::Spelled.of(it.len()))
        }
        b'<' => angle(text).unwrap_or(Role::Stray.of(1)),
        b'>' if matches!(style, Some(Style::Link | Style::Reference)) => {
            Role::Closes(style.unwrap_or(Style::Link)).of(1)
        }
        _ if style.is_some_and(Style::is_code) => cursor.closer().unwrap_or(cursor.plain()),
        _ if matches!(style, Some(Style::Link | Style::Reference)) => cursor.plain(),
        b'&' | b'>' if may_quote && !text.starts_with(">>>") => {
            let len = entity.map_or(1, str::len);
            Role::Opens(Style::Quote).of(len + usize::from(text[len..].starts_with(' ')))
        }
        b'`' if text.starts_with("```") => Role::Opens(Style::Fence).of(3),
        b'`' if text[1..]
            .split('\n')
            .next()
            .is_some_and(|it| it.contains('`')) =>
        {
            Role::Opens(Style::Code).of(1)
        }
        b'*' => mark(Style::Bold),
        b'_' => mark(Style::Italic),
        b'~' => mark(Style::Strike),
        _ => cursor.plain(),
    }
}

/// A link, a mention or a date, or its start if it has a label.
fn angle(text: &str) -> Option<Lexeme> {
    let whole = &text[..1 + text[1..]
        .find(['>', '<', '\n'])
        .filter(|&at| text[1 + at..].starts_with('>'))?];
    let end = whole.find('|').unwrap_or(whole.len());
    let role = if end < whole.len() {
        Role::Opens
    } else {
        Role::Whole
    };
    let is_url = whole[1..].starts_with(char::from(HOLE))
        || whole[..end].split(char::from(HOLE)).next()?.contains(':');
    match whole[1..].starts_with(['@', '#', '!']) {
        true => Some(role(Style::Reference).of(end + 1)),
        false => is_url.then(|| role(Style::Link).with_url(end + 1, 1..end)),
    }
}

fn spell(out: &mut String, spot: &Spot<'_>) {
    let Spot {
        before, c, after, ..
    } = *spot;
    let is_in_word = spot.offset > 0
        && !spot.is_last()
        && before.ends_with(|c: char| c.is_ascii_alphanumeric())
        && after.starts_with(|c: char| c.is_ascii_alphanumeric());
    match c {
        '&' => out.push_str("&amp;"),
        '<' => out.push_str("&lt;"),
        // At the start of a line, even the entity makes a quote.
        '>' if spot.is_prose() && (before.is_empty() || before.ends_with(chars::is_line_break)) => {
            out.push_str("\u{2060}&gt;")
        }
        '>' => out.push_str("&gt;"),
        // After a `<`, these would make a mention.
        '!' | '#' | '@' if spot.place == Place::Destination && spot.offset == 0 => {
            out.push_str(&format!("%{:02X}", c as u8))
        }
        // Nothing keeps a backtick from ending a span.
        '`' if spot.place == Place::Code => out.push('ˋ'),
        _ if spot.closes_fence() => out.extend([JOINER, c]),
        _ if !spot.is_prose() => out.push(c),
        '*' | '_' | '~' if is_in_word => out.push(c),
        '*' | '_' | '~' | '`' => out.extend([SOFT_HYPHEN, c, SOFT_HYPHEN]),
        '.' if address::ends_host(before, after, spot.is_untrusted) => out.extend([JOINER, c]),
        '@' if !before.ends_with(char::is_alphanumeric) && !after.starts_with(' ') => {
            out.extend([c, JOINER])
        }
        ':' if after.starts_with("//")
            || pattern::breaks_after(Pattern::Shortcode, before, c, after) =>
        {
            out.extend([c, JOINER])
        }
        _ => out.push(c),
    }
}

fn part(seam: &Seam<'_>) -> Option<char> {
    let Seam { left, right, kinds } = *seam;
    let is_mark = |style| matches!(style, Style::Bold | Style::Italic | Style::Strike);
    let needs_edge = |style| is_mark(style) || style.is_code();
    let is_edge = |c: char, bracket| c.is_whitespace() || c == bracket || "?.,-!;:\"".contains(c);
    let (needs_space, needs_joiner) = match kinds {
        [Kind::Open(style), Kind::Value] => (
            false,
            is_mark(style) && right.starts_with(char::is_whitespace),
        ),
        [Kind::Value, Kind::Close(style)] => {
            (false, is_mark(style) && left.ends_with(char::is_whitespace))
        }
        [Kind::Open(_), _] | [_, Kind::Close(_)] => (false, false),
        [_, Kind::Open(style)] if needs_edge(style) => {
            (left.ends_with(|c| !is_edge(c, '(')), false)
        }
        [Kind::Close(style), _] if needs_edge(style) => {
            (right.starts_with(|c| !is_edge(c, ')')), false)
        }
        _ => (false, false),
    };
    let needs_joiner = needs_joiner || seam.doubles('`') || seam.finishes_mention(&GROUPS);
    (needs_space.then_some(HAIR_SPACE)).or(needs_joiner.then_some(JOINER))
}
