//! Writes a message, with each value spelled for its place.

use std::ops::Range;

use super::dialect::{Dialect, Place, Seam, Size, Spot};
use super::token::{self, Kind, Open, Style, Token};
use crate::chars;

pub(crate) fn message(tokens: &[Token<'_>], dialect: &Dialect) -> String {
    let shown = token::shown(tokens);
    let mut out = String::with_capacity(shown.len() + shown.len() / 8 + 16);
    let (mut open, mut at) = (Open::default(), 0);
    let (mut previous, mut touches_own, mut ends_block) = (Kind::Plain, true, false);
    let (mut starts_line, mut opened) = (true, 0);
    for token in tokens {
        let range = at..at + token.shown().len();
        at = range.end;
        // A body's quote or heading needs its lines to itself.
        let is_block = |kind: fn(Style) -> Kind| {
            !token.is_own
                && [Style::Quote, Style::Heading]
                    .map(kind)
                    .contains(&token.kind)
        };
        let goes_on = ends_block
            && !token.text.is_empty()
            && !token.text.starts_with('\n')
            && !is_block(Kind::Close);
        if is_block(Kind::Open) && !starts_line || goes_on {
            new_line(&mut out, &open, dialect);
            starts_line = true;
        }
        let start = out.len();
        match token.kind {
            Kind::Value | Kind::Address => {
                let is_exposed =
                    matches!(dialect.size, Size::Shown { styles, .. } if opened > styles);
                opened += value(&mut out, &shown, range, token, &open, is_exposed, dialect);
            }

            _ => out.push_str(&token.text),
        }
        open.pass(token);
        opened += usize::from(matches!(token.kind, Kind::Open(_)));
        if !token.shown().is_empty() {
            starts_line = token.shown().ends_with('\n') && !open.has(Style::is_code);
        }
        touches_own &= token.is_own;
        if out.len() > start {
            let (left, right) = out.split_at(start);
            let kinds = [previous, token.kind];
            if let Some(between) =
                (dialect.part)(&Seam { left, right, kinds }).filter(|_| !touches_own)
            {
                out.insert(start, between);
            }
            (previous, touches_own, ends_block) = (token.kind, token.is_own, false);
        }
        ends_block |= is_block(Kind::Close) && !dialect.quote_line.is_empty();
    }
    out
}

/// Returns how many times it may have opened its style again.
fn value(
    out: &mut String,
    shown: &str,
    range: Range<usize>,
    token: &Token<'_>,
    open: &Open<'_>,
    is_exposed: bool,
    dialect: &Dialect,
) -> usize {
    let has = |wanted| open.has(|it| it == wanted);
    let place = match token.kind {
        Kind::Address => Place::Address,
        _ if has(Style::Fence) => Place::Fence,
        _ if has(Style::Code) => Place::Code,
        _ if token.is_own => Place::Own,
        _ if has(Style::Link) || has(Style::Reference) => Place::Label,
        _ => Place::Text,
    };
    let keeps_lines = place == Place::Fence
        || !(place == Place::Label
            || has(Style::Heading)
            || !dialect.styles_cross_lines && open.has(|it| !it.is_block()));
    let within = (open.0.last()).map(|(_, it)| [&*it.text, &*it.closer]);
    let mut copied = range.start;
    for (offset, c) in shown[range.clone()].char_indices() {
        let at = range.start + offset;
        if !(c.is_ascii_punctuation() || chars::is_line_break(c) || chars::stand_in(c).is_some()) {
            continue;
        }
        out.push_str(&shown[copied..at]);
        copied = at + c.len_utf8();
        match chars::stand_in(c) {
            Some(picture) => out.push(picture),
            None if c.is_ascii_punctuation() => (dialect.spell)(
                out,
                &Spot {
                    within,
                    is_untrusted: token.is_untrusted,
                    is_exposed,
                    ..Spot::new(shown, at, range.clone(), place)
                },
            ),
            None if shown[at..].starts_with("\r\n") => {}
            None if !keeps_lines => out.push(' '),
            None if open.has(Style::is_code) => out.push('\n'),
            None => new_line(out, open, dialect),
        }
    }
    out.push_str(&shown[copied..range.end]);
    let mark = within
        .and_then(|it| it[1].chars().next())
        .filter(|_| !dialect.nests_styles && place != Place::Fence);
    mark.map_or(0, |it| token.text.matches(it).count())
}

/// Starts a line in the quote and the item that are open.
fn new_line(out: &mut String, open: &Open<'_>, dialect: &Dialect) {
    // A blank line would end the item.
    if open.has(|it| it == Style::Item) && out.trim_end_matches([' ', '>']).ends_with('\n') {
        out.push(chars::JOINER);
    }
    out.push('\n');
    for (style, opener) in &open.0 {
        match style {
            Style::Quote => out.push_str(dialect.quote_line),
            Style::Item => out.extend(opener.text.chars().map(|_| ' ')),
            _ => {}
        }
    }
}
