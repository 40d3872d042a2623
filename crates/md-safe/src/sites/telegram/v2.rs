//! MarkdownV2, where a backslash escapes any mark, and a mark that is no syntax needs one.

use md_safe_places::Chars;

use super::shared;
use crate::chars::JOINER;
use crate::chat::dialect::{Cursor, Dialect, Lexeme, Place, Role, Seam, Spot};
use crate::chat::token::Style;
use crate::site::Site;

const RESERVED: Chars = Chars::of(b"\\_*[]()~`>#+-=|{}.!");

pub(crate) const SITE: Site = Site {
    chat: Some(&DIALECT),
    ..Site::PLAIN
};

pub(super) const DIALECT: Dialect = Dialect {
    name: "telegram",
    lex,
    spell,
    part: |seam| clash(seam).then_some(JOINER),
    delimiters: &[
        (Style::Bold, "*", "*"),
        (Style::Italic, "_", "_"),
        (Style::Strike, "~", "~"),
        (Style::Code, "`", "`"),
        (Style::Fence, "```\n", "```"),
        (Style::Fence, "```\0\n", "```"),
        (Style::Link, "[", "](\0)"),
        (Style::Quote, ">", ""),
    ],
    quote_line: ">",
    wide_code: None,
    links_mail: false,
    not_in_labels: &[],
    nests_styles: true,
    styles_cross_lines: true,
    escapes_unpaired: true,
    is_id: shared::is_id,
    size: shared::SIZE,
};

fn lex(cursor: &Cursor<'_>) -> Lexeme {
    let (rest, style) = (cursor.rest.as_bytes(), cursor.style());
    let is_in_code = style.is_some_and(Style::is_code);
    let ends_quote = cursor.block == Some(Style::Quote) && style != Some(Style::Spoiler);
    match *rest {
        [b'\\', 1..=126, ..] => Role::Spelled.of(2),
        [b'\\', ..] => Role::Stray.of(1),
        [b'`', ..] if is_in_code => cursor.closer().unwrap_or(Role::Stray.of(1)),
        _ if is_in_code => cursor.plain(),
        [b'`', b'`', b'`', ..] => cursor.fence(),
        [b'`', ..] => Role::Opens(Style::Code).of(1),
        [b'*', ..] => Role::Toggles(Style::Bold).of(1),
        [b'_', b'_', ..] => Role::Toggles(Style::Underline).of(2),
        [b'_', ..] => Role::Toggles(Style::Italic).of(1),
        [b'~', ..] => Role::Toggles(Style::Strike).of(1),
        [b'|', b'|'] | [b'|', b'|', b'\n', ..] if ends_quote => Role::Closes(Style::Quote).of(2),
        [b'|', b'|', ..] => Role::Toggles(Style::Spoiler).of(2),
        [b'!', b'[', ..]
            if cursor.rest.split_once(']').is_some_and(|it| {
                it.1.starts_with("(tg://emoji") || it.1.starts_with("(tg://time")
            }) =>
        {
            Role::Opens(Style::Link).of(2)
        }
        [b'[', ..] => Role::Opens(Style::Link).of(1),
        [b']', b'(', ..] => {
            let mut is_escaped = false;
            let end = rest.iter().position(|&byte| {
                let ends = byte == b')' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                ends
            });
            end.map_or(Role::Stray.of(1), |end| {
                Role::Closes(Style::Link).with_url(end + 1, 2..end)
            })
        }
        [b']', ..] => Role::ClosesLabel.of(1),
        [b'>', ..] if cursor.starts_line && cursor.block.is_none() => {
            Role::Opens(Style::Quote).of(1)
        }
        [mark, ..] if RESERVED.has(mark) => Role::Stray.of(1),
        _ => cursor.plain(),
    }
}

fn spell(out: &mut String, spot: &Spot<'_>) {
    let reserved = match spot.place {
        Place::Code | Place::Fence => Chars::of(b"\\`"),
        Place::Url | Place::Attribute => Chars::NONE,
        _ => RESERVED,
    };
    shared::quiet(out, spot, |out| {
        out.extend(reserved.has(spot.c).then_some('\\'));
        out.push(spot.c);
    });
}

fn clash(seam: &Seam<'_>) -> bool {
    seam.delimiters() == [true; 2] && (seam.doubles('_') || seam.doubles('`'))
}
