//! Discord. A backslash escapes any mark but in code, and a mark with no partner is text.

use md_safe_places::HOLE;

use crate::chars::{self, JOINER};
use crate::chat::dialect::{Cursor, Dialect, Lexeme, Place, Role, Seam, Size, Spot};
use crate::chat::token::{Kind, Style};
use crate::site::Site;

const GROUPS: [&str; 2] = ["everyone", "here"];

pub(crate) const SITE: Site = Site {
    chat: Some(&DIALECT),
    ..Site::PLAIN
};

const DIALECT: Dialect = Dialect {
    name: "discord",
    lex,
    spell,
    part: |seam| clash(seam).then_some(JOINER),
    delimiters: &[
        (Style::Bold, "**", "**"),
        (Style::Italic, "_", "_"),
        (Style::Strike, "~~", "~~"),
        (Style::Code, "`", "`"),
        (Style::Fence, "```\n", "\n```"),
        (Style::Fence, "```\0\n", "\n```"),
        // Between angle brackets, a URL gets no preview.
        (Style::Link, "[", "](<\0>)"),
        (Style::Autolink, "<", ">"),
        (Style::Quote, "> ", ""),
        (Style::Heading, "\0 ", ""),
    ],
    quote_line: "> ",
    wide_code: Some("``"),
    links_mail: true,
    not_in_labels: &["://", "discord.gg/", "discord.new/"],
    nests_styles: true,
    styles_cross_lines: true,
    escapes_unpaired: false,
    is_id: |value| {
        value
            .split('_')
            .all(|it| !it.is_empty() && it.bytes().all(|it| it.is_ascii_alphanumeric()))
    },
    size: Size::Source(2000),
};

fn lex(cursor: &Cursor<'_>) -> Lexeme {
    let (text, style) = (cursor.rest, cursor.style());
    if style.is_some_and(Style::is_code) {
        return cursor.closer().unwrap_or(cursor.plain());
    }
    if let Some(block) = block(cursor) {
        return block;
    }
    let is_word = |c: char| c.is_alphanumeric() || c == char::from(HOLE);
    let closes = cursor
        .within
        .filter(|it| text.starts_with(it.1) && it.0 != Style::Link);
    let code = |width: usize| match text[width..].contains(&text[..width]) {
        true => Role::Opens(Style::Code).of(width),
        false => Role::Stray.of(1),
    };
    match *text.as_bytes() {
        [b'\\', mark, ..] if mark.is_ascii_punctuation() => Role::Spelled.of(2),
        [b'\\', ..] => Role::Stray.of(1),
        [b'<', ..] => angle(text).unwrap_or(Role::Stray.of(1)),
        [b']', b'(', ..] => link_end(text).unwrap_or(Role::EndsBrackets.of(1)),
        [b'_', ..] if cursor.is_in_url && (closes.is_none() || text[1..].starts_with(is_word)) => {
            cursor.plain()
        }
        _ if cursor.is_in_url && closes.is_none() && !text.starts_with('`') => cursor.plain(),
        [b'`', b'`', b'`', ..] => cursor.fence(),
        [b'`', b'`', ..] => code(2),
        [b'`', ..] => code(1),
        [mark @ (b'*' | b'_'), second, third, ..]
            if [second, third] == [mark; 2] && closes.is_some() =>
        {
            closes.map_or(cursor.plain(), |(style, opener)| {
                Role::Closes(style).of(opener.len())
            })
        }
        [b'*', b'*', ..] => Role::Toggles(Style::Bold).of(2),
        [b'_', b'_', ..] => Role::Toggles(Style::Underline).of(2),
        [b'~', b'~', ..] => Role::Toggles(Style::Strike).of(2),
        [b'|', b'|', ..] => Role::Toggles(Style::Spoiler).of(2),
        [b'*', ..] if closes.is_some() => Role::Closes(Style::Italic).of(1),
        [b'*', ..] if !text[1..].starts_with(char::is_whitespace) => {
            Role::Opens(Style::Italic).of(1)
        }
        [b'_', ..] if closes.is_some() && !text[1..].starts_with(is_word) => {
            Role::Closes(Style::Italic).of(1)
        }
        [b'_', ..] if !cursor.before.ends_with(is_word) => Role::Opens(Style::Italic).of(1),
        [b'[', ..] => Role::Opens(Style::Link).of(1),
        [b']', ..] => Role::EndsBrackets.of(1),
        [b'_', ..]
            if text[1..].starts_with(char::from(HOLE))
                || cursor.before.ends_with(char::from(HOLE)) =>
        {
            Role::Stray.of(1)
        }
        _ => cursor.plain(),
    }
}

fn block(cursor: &Cursor<'_>) -> Option<Lexeme> {
    let text = cursor.rest;
    if !cursor.starts_line || cursor.block == Some(Style::Heading) {
        return None;
    }
    let marker = text.trim_start_matches(' ');
    let after_number = marker.trim_start_matches(|c: char| c.is_ascii_digit());
    let item = match after_number.len() < marker.len() {
        true => after_number.strip_prefix(". "),
        false => marker.strip_prefix("- ").or(marker.strip_prefix("* ")),
    };
    let heading = ["# ", "## ", "### ", "-# "]
        .into_iter()
        .find(|it| text.starts_with(it));
    let quote =
        (text.starts_with("> ") && cursor.block.is_none()).then(|| Role::Opens(Style::Quote).of(2));
    (item.map(|rest| Role::Opens(Style::Item).of(text.len() - rest.len())))
        .or(heading.map(|it| Role::Opens(Style::Heading).of(it.len())))
        .or(quote)
}

/// A mention, a time, an emoji or a URL between angle brackets.
fn angle(text: &str) -> Option<Lexeme> {
    let end = 1 + text[1..]
        .find(['>', '<', ' ', '\n'])
        .filter(|&at| text[1 + at..].starts_with('>'))?;
    let is_url = text[1..].starts_with(char::from(HOLE)) || text[..end].contains("://");
    let is_known = ["<@", "<#", "<:", "<a:", "<t:", "</", "<id:"]
        .iter()
        .any(|it| text.starts_with(it));
    match is_url {
        true => Some(Role::Whole(Style::Autolink).with_url(end + 1, 1..end)),
        false => (is_known || !text[..end].contains(char::from(HOLE)))
            .then(|| Role::Whole(Style::Reference).of(end + 1)),
    }
}

fn link_end(text: &str) -> Option<Lexeme> {
    let mut depth = 0;
    let end = text
        .bytes()
        .take_while(|&it| it != b'\n')
        .position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            byte == b')' && depth == 0
        })?;
    let start = 2 + usize::from(text[2..].starts_with('<'));
    let url = start
        ..text[start..end]
            .find([' ', '>'])
            .map_or(end, |at| start + at);
    // With any other address, the brackets show.
    let is_link = text[start..].starts_with(char::from(HOLE)) || text[url.clone()].contains(':');
    is_link.then(|| Role::Closes(Style::Link).with_url(end + 1, url))
}

fn spell(out: &mut String, spot: &Spot<'_>) {
    let Spot {
        before, c, after, ..
    } = *spot;
    let names_group = || {
        GROUPS
            .iter()
            .any(|it| after.starts_with(it) || it.starts_with(after))
    };
    match (spot.place, c) {
        (Place::Code, '`') if before.ends_with(c) => out.extend([JOINER, c]),
        _ if spot.closes_fence() => out.extend([JOINER, c]),
        (Place::Code | Place::Fence, _) => out.push(c),
        (Place::Url | Place::Address | Place::Destination, '@') if names_group() => {
            out.push_str("%40")
        }
        (Place::Url | Place::Address | Place::Destination, _) => out.push(c),
        (Place::Attribute, '"' | '\\') => out.push(if c == '"' { '”' } else { '＼' }),
        // The server looks for these in the source, and may not mind a backslash.
        (_, '@') if names_group() || before.ends_with('<') => out.extend([c, JOINER]),
        (Place::Attribute, _) => out.push(c),
        // A backslash takes two underscores, and the next may be the one that ends a style.
        (_, '_') if after.is_empty() => out.extend(['\\', c, JOINER]),
        _ if acts(spot) => out.extend(['\\', c]),
        _ => out.push(c),
    }
}

fn acts(spot: &Spot<'_>) -> bool {
    let Spot { before, after, .. } = *spot;
    let starts_line = |before: &str| {
        let before = before.trim_end_matches(' ');
        before.is_empty() || before.ends_with(chars::is_line_break)
    };
    let is_in_name = |c: char| c.is_alphanumeric() || "_+-".contains(c);
    match spot.c {
        '\\' | '*' | '_' | '~' | '|' | '`' | '[' | ']' | '<' => true,
        '(' => spot.offset == 0,
        '#' | '-' | '>' => spot.offset == 0 || starts_line(before),
        // A list's number, or an invitation.
        '.' => {
            let head = before.trim_end_matches(|c: char| c.is_ascii_digit());
            head.len() < before.len()
                && starts_line(head)
                && !after.starts_with(char::is_alphanumeric)
                || before.ends_with("discord")
                || before.ends_with("discordapp")
        }
        // A URL, or an emoji.
        ':' => {
            after.starts_with('/')
                || spot.is_last() && !after.starts_with(' ')
                || after.trim_start_matches(is_in_name).starts_with(':')
                || before.trim_end_matches(is_in_name).ends_with(':')
        }
        _ => false,
    }
}

fn clash(seam: &Seam<'_>) -> bool {
    let Seam { left, right, kinds } = *seam;
    let delimiters = seam.delimiters();
    let head = left.bytes().rev().take(16).take_while(|&it| it != b'\n');
    let is_blank_line = head.clone().all(|it| b" >".contains(&it));
    let is_marker = head.clone().all(|it| b" >#-.0123456789".contains(&it));
    seam.doubles('`')
        || seam.doubles('_')
        || seam.doubles('*') && delimiters == [true; 2]
        || ['~', '|'].iter().any(|&it| seam.doubles(it)) && !kinds.contains(&Kind::Value)
        || seam.finishes_mention(&GROUPS)
        || match kinds {
            [_, Kind::Open(Style::Italic)] if right == "_" => left.ends_with(char::is_alphanumeric),
            [Kind::Close(Style::Italic), _] if left.ends_with('_') => {
                right.starts_with(char::is_alphanumeric)
            }
            [Kind::Open(Style::Italic | Style::Item | Style::Heading), _] => {
                right.starts_with(char::is_whitespace)
            }
            [Kind::Value, Kind::Close(Style::Italic)] => is_blank_line,
            // A line with only its indent would end the list.
            [Kind::Value, _] if is_blank_line && right.starts_with('\n') => left.ends_with("  "),
            // The template's text, or a value's space, would finish the marker of a block.
            [_, Kind::Plain] if is_blank_line => {
                right.trim_start_matches(' ').starts_with(['#', '-', '>'])
            }
            [Kind::Plain, Kind::Value] => {
                is_marker
                    && !is_blank_line
                    && !left.ends_with(' ')
                    && right.starts_with(char::is_whitespace)
            }
            _ => false,
        }
}
