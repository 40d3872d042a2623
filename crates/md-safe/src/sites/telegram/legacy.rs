//! The first Markdown. Styles do not nest, and nothing is an escape inside one.

use super::{shared, v2};
use crate::chars::JOINER;
use crate::chat::dialect::{Cursor, Dialect, Lexeme, Place, Role, Seam, Spot};
use crate::chat::token::{Kind, Style};
use crate::site::Site;

const MARKS: [char; 4] = ['_', '*', '`', '['];

/// How many bytes of its URL one label may repeat.
const MOST_REPEATED: usize = 1 << 17;

pub(crate) const SITE: Site = Site {
    chat: Some(&DIALECT),
    ..Site::PLAIN
};

const DIALECT: Dialect = Dialect {
    name: "telegram-legacy",
    lex,
    spell,
    part: |seam| clash(seam).then_some(JOINER),
    delimiters: &[
        (Style::Bold, "*", "*"),
        (Style::Italic, "_", "_"),
        (Style::Code, "`", "`"),
        (Style::Fence, "```\n", "```"),
        (Style::Fence, "```\0\n", "```"),
        (Style::Link, "[", "](\0)"),
    ],
    quote_line: "",
    nests_styles: false,
    ..v2::DIALECT
};

fn lex(cursor: &Cursor<'_>) -> Lexeme {
    let rest = cursor.rest;
    // With no closer in sight, the mark is text, and what follows it is read as usual.
    let opens = |style, closer| match rest[1..].contains(closer) || rest.len() > 4000 {
        true => Role::Opens(style).of(1),
        false => Role::Stray.of(1),
    };
    match (cursor.style(), rest.as_bytes()) {
        (Some(Style::Link), [b']', b'(', ..]) => {
            let end = rest.find(')').unwrap_or(rest.len());
            Role::Closes(Style::Link).with_url(rest.len().min(end + 1), 2..end)
        }
        (Some(Style::Link), [b']', ..]) => Role::ClosesLabel.of(1),
        (Some(Style::Link), _) => cursor.plain(),
        (Some(_), _) => cursor.closer().unwrap_or(cursor.plain()),
        (None, [b'\\', b'_' | b'*' | b'`' | b'[', ..]) => Role::Spelled.of(2),
        (None, [b'`', b'`', b'`', ..]) => cursor.fence(),
        (None, [b'`', ..]) => opens(Style::Code, '`'),
        (None, [b'*', ..]) => opens(Style::Bold, '*'),
        (None, [b'_', ..]) => opens(Style::Italic, '_'),
        (None, [b'[', ..]) => opens(Style::Link, ']'),
        _ => cursor.plain(),
    }
}

fn spell(out: &mut String, spot: &Spot<'_>) {
    let c = spot.c;
    let escape = if MARKS.contains(&c) { "\\" } else { "" };
    shared::quiet(out, spot, |out| match spot.within {
        _ if spot.place == Place::Destination && c == '_' => out.push_str("%5F"),
        _ if spot.place == Place::Url => out.push(c),
        _ if spot.closes_fence() => out.extend([JOINER, c]),
        Some([_, closer])
            if c == ']'
                && closer.starts_with(c)
                && spot.value_len * closer.len() > MOST_REPEATED =>
        {
            out.push('］')
        }
        // The style ends, and starts again after its own mark.
        Some([opener, closer]) if closer.starts_with(c) && spot.place != Place::Fence => {
            // An empty link would show its URL.
            let filler = |is_empty: bool| if is_empty && c == ']' { "\u{2060}" } else { "" };
            if spot.offset == 0 || !spot.before.ends_with(c) {
                out.extend([filler(spot.offset == 0), closer]);
            }
            out.extend([escape, &closer[..1]]);
            if spot.is_last() || !spot.after.starts_with(c) {
                out.extend([opener, filler(spot.is_last())]);
            }
        }
        Some(_) => out.push(c),
        // A label whose link is unknown cannot start again.
        None if spot.place == Place::Label => out.push(if c == ']' { '］' } else { c }),
        None => out.extend(escape.chars().chain([c])),
    });
}

fn clash(seam: &Seam<'_>) -> bool {
    let is_closer = matches!(seam.kinds[1], Kind::Close(it) if it != Style::Fence);
    let is_opener = matches!(seam.kinds[1], Kind::Open(_));
    seam.doubles('`') && !is_closer || is_opener && seam.left.ends_with('\\')
}
