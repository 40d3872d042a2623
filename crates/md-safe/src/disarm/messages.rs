//! Cuts a chat site's message into several, each with its own delimiters.

use std::ops::Range;

use super::convert::{LONGEST_URL, convert};
use super::{Error, Options, boundary};
use crate::chars;
use crate::chat::build::Builder;
use crate::chat::dialect::{Dialect, Size};
use crate::chat::token::{self, Kind, Token};
use crate::chat::{adjust, write};
use crate::clip::cluster_start;

/// The most characters that a message may have, and the longest URL that leaves room for text.
pub(crate) fn room(max_chars: usize, dialect: &Dialect) -> [usize; 2] {
    match dialect.size {
        Size::Source(most) => [max_chars.min(most), LONGEST_URL.min(max_chars / 4)],
        Size::Shown { chars, .. } => [max_chars.min(chars), LONGEST_URL],
    }
}

/// `tokens` are adjusted. The `notice`, which is CommonMark, goes after them.
pub(crate) fn cut(
    mut tokens: Vec<Token<'_>>,
    max_chars: usize,
    notice: Option<&str>,
    chat: &Builder,
    options: &Options,
) -> Result<Vec<String>, Error> {
    let (dialect, [max_chars, longest_url]) = (chat.dialect, room(max_chars, chat.dialect));
    if max_chars < boundary::SHORTEST_POST {
        let needed = boundary::SHORTEST_POST;
        return Err(Error::PostTooShort { needed });
    }
    if let Some(notice) = notice {
        tokens.push(Token::new(Kind::Value, "\n\n"));
        tokens.extend(adjust::tokens(
            convert(notice, chat, options, longest_url)?.0,
            dialect,
        ));
    }
    let shown = token::shown(&tokens);
    let (mut messages, mut position) = (Vec::new(), Position::default());
    let (mut start, mut room) = (0, max_chars);
    while start < shown.len() {
        let end = start + boundary::cut(&shown[start..], room);
        let end = Some(cluster_start(&shown[start..], end - start) + start)
            .filter(|&it| it > start)
            .unwrap_or(end);
        let text = shown[start..end].trim_end_matches(chars::is_space);
        let range = start + text.len() - text.trim_start_matches(chars::is_line_break).len()
            ..start + text.len();
        let mut next = position.clone();
        let part = next.take(&tokens, range, dialect);
        let message = write::message(&part, dialect);
        let length = match dialect.size {
            Size::Source(_) => message.chars().count(),
            // Of what writing adds, only joiners and line breaks show.
            Size::Shown {
                source_bytes,
                styles,
                ..
            } => {
                let added = |text: &str| text.matches([chars::JOINER, '\n']).count();
                let shown = text.chars().count() + added(&message).saturating_sub(added(text));
                let opened = part
                    .iter()
                    .filter(|it| matches!(it.kind, Kind::Open(_)))
                    .count();
                // The other limits, as shares of this one.
                let share = |count: usize, most| count.saturating_mul(max_chars).div_ceil(most);
                shown
                    .max(share(message.len(), source_bytes))
                    .max(share(opened, styles))
            }
        };
        if length <= max_chars {
            messages.extend((!text.is_empty()).then_some(message));
            (start, room, position) = (end, max_chars, next);
        } else {
            room = boundary::shrunk(
                shown[start..end].chars().count().min(room),
                length,
                max_chars,
            )?;
        }
    }
    Ok(messages)
}

#[derive(Clone, Default)]
struct Position<'t> {
    index: usize,
    /// Where the token at `index` starts in the text that shows.
    offset: usize,
    open: Vec<&'t Token<'t>>,
}

impl<'t> Position<'t> {
    /// The tokens that show `range`, between the delimiters that are open at its ends.
    fn take(
        &mut self,
        tokens: &'t [Token<'t>],
        range: Range<usize>,
        dialect: &Dialect,
    ) -> Vec<Token<'t>> {
        let closer =
            |opener: &Token<'t>| Token::new(Kind::Close(opener.style()), opener.closer.clone());
        // The openers that this message has so far.
        let (mut part, mut written) = (Vec::new(), Vec::<&Token<'_>>::new());
        while let Some(token) = tokens.get(self.index) {
            let end = self.offset + token.shown().len();
            match token.kind {
                // A line's style is outside all others.
                Kind::Open(style) if style.is_block() && !dialect.quote_line.is_empty() => {
                    self.open
                        .insert(self.open.partition_point(|it| it.style().is_block()), token);
                }
                Kind::Open(_) => self.open.push(token),
                Kind::Close(style) => {
                    let remove = |list: &mut Vec<&Token<'_>>| {
                        list.iter()
                            .rposition(|it| it.style() == style)
                            .map(|at| list.remove(at))
                            .is_some()
                    };
                    remove(&mut self.open);
                    part.extend(remove(&mut written).then(|| token.clone()));
                }
                _ if end <= range.start && self.offset < range.start => {}
                _ if self.offset >= range.end => break,
                kind => {
                    for &opener in &self.open {
                        if !is_among(opener, &written) {
                            written.push(opener);
                            part.push(reopened(opener, part.is_empty()));
                        }
                    }
                    let text = match kind {
                        Kind::Spelled => &token.text,
                        _ => {
                            &token.text[range.start.saturating_sub(self.offset)
                                ..range.end.min(end) - self.offset]
                        }
                    };
                    part.push(Token {
                        is_own: token.is_own && self.offset >= range.start,
                        is_untrusted: token.is_untrusted,
                        ..Token::new(kind, text)
                    });
                    if end > range.end {
                        break;
                    }
                }
            }
            (self.index, self.offset) = (self.index + 1, end);
        }
        let open = self.open.iter().rev();
        part.extend(
            open.filter(|it| is_among(it, &written))
                .map(|it| closer(it)),
        );
        part
    }
}

fn is_among(token: &Token<'_>, others: &[&Token<'_>]) -> bool {
    others.iter().any(|&it| std::ptr::eq(it, token))
}

fn reopened<'t>(opener: &Token<'t>, is_first: bool) -> Token<'t> {
    let mut token = opener.clone();
    token.is_own &= !is_first;
    // The first word would be taken for the language.
    if token.text == "```" {
        token.text = "```\n".into();
    }
    token
}
