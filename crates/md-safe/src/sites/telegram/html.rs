//! HTML, of which Telegram knows a few tags and four named entities.

use md_safe_places::HOLE;

use super::{shared, v2};
use crate::chat::dialect::{Cursor, Dialect, Lexeme, Place, Role, Spot};
use crate::chat::token::Style;
use crate::site::Site;

pub(crate) const SITE: Site = Site {
    chat: Some(&DIALECT),
    ..Site::PLAIN
};

const DIALECT: Dialect = Dialect {
    name: "telegram-html",
    lex,
    spell,
    part: |_| None,
    delimiters: &[
        (Style::Bold, "<b>", "</b>"),
        (Style::Italic, "<i>", "</i>"),
        (Style::Strike, "<s>", "</s>"),
        (Style::Code, "<code>", "</code>"),
        (Style::Fence, "<pre>", "</pre>"),
        (
            Style::Fence,
            "<pre><code class=\"language-\0\">",
            "</code></pre>",
        ),
        (Style::Link, "<a href=\"\0\">", "</a>"),
        (Style::Quote, "<blockquote>", "</blockquote>"),
    ],
    quote_line: "",
    // A program may write the partner of a tag elsewhere.
    escapes_unpaired: false,
    ..v2::DIALECT
};

fn lex(cursor: &Cursor<'_>) -> Lexeme {
    match cursor.rest.as_bytes()[0] {
        b'<' => tag(cursor).unwrap_or(Role::Stray.of(1)),
        b'&' => entity(cursor.rest).unwrap_or(Role::Stray.of(1)),
        _ => cursor.plain(),
    }
}

fn entity(text: &str) -> Option<Lexeme> {
    let rest = text[1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#');
    let name = &text[1..text.len() - rest.len()];
    let is_known =
        ["lt", "gt", "amp", "quot"].contains(&name) || name.len() > 1 && name.starts_with('#');
    (is_known && !rest.starts_with(char::from(HOLE)))
        .then(|| Role::Spelled.of(1 + name.len() + usize::from(rest.starts_with(';'))))
}

fn tag(cursor: &Cursor<'_>) -> Option<Lexeme> {
    let text = cursor.rest;
    let name = &text[1..text.find(|c: char| c.is_ascii_whitespace() || c == '>')?];
    let style = match name.trim_start_matches('/').to_ascii_lowercase().as_str() {
        "b" | "strong" => Style::Bold,
        "i" | "em" => Style::Italic,
        "u" | "ins" => Style::Underline,
        "s" | "strike" | "del" => Style::Strike,
        "span" | "tg-spoiler" => Style::Spoiler,
        "code" => Style::Code,
        "pre" => Style::Fence,
        "a" => Style::Link,
        "tg-emoji" | "tg-time" => Style::Reference,
        "blockquote" => Style::Quote,
        "" if name == "/" => cursor.style()?,
        _ => return None,
    };
    let (mut role, mut url) = (
        if name.starts_with('/') {
            Role::Closes(style)
        } else {
            Role::Opens(style)
        },
        None,
    );
    let mut at = 1 + name.len();
    loop {
        let outside = text[at..].find(['>', '"', '\'', HOLE.into()])?;
        let key = text[at..at + outside].trim_end_matches([' ', '=']);
        at += outside + 1;
        match char::from(text.as_bytes()[at - 1]) {
            '>' => return Some(Lexeme { role, len: at, url }),
            '\0' => role = Role::Unsafe,
            quote => {
                let value = at..at + text[at..].find(quote)?;
                at = value.end + 1;
                if style == Style::Spoiler && text[value.clone()].contains(char::from(HOLE)) {
                    role = Role::Unsafe;
                }
                url = url.or((style == Style::Link && key.ends_with("href")).then_some(value));
            }
        }
    }
}

fn spell(out: &mut String, spot: &Spot<'_>) {
    shared::quiet(out, spot, |out| match spot.c {
        '&' => out.push_str("&amp;"),
        '<' => out.push_str("&lt;"),
        '>' => out.push_str("&gt;"),
        '"' if matches!(spot.place, Place::Attribute | Place::Quotable) => out.push_str("&quot;"),
        '\'' if matches!(spot.place, Place::Attribute | Place::Quotable) => out.push_str("&#39;"),
        c => out.push(c),
    });
}
