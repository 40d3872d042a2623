//! How a value is expected to show: its words and marks, among the formatter's.

use std::collections::HashMap;
use std::ops::Range;

use super::output::{Output, Spelled, Spelling, is_also_in};
use super::twin::twin_of;
use crate::chars::{fold, is_visible};

/// How many of the formatter's tokens are kept on each side of a value.
const SURROUNDING_TOKENS: usize = 16;
/// Pieces with more of the formatter's characters between them are two showings.
const LONGEST_SEPARATOR: usize = 48;
/// This many of a twin's letters in a row can only be the twin's, and say where they are from.
const CERTAIN_LETTERS: usize = 5;

/// A word, a mark or a line break.
#[derive(Clone, Debug)]
pub(super) struct Token {
    /// In lower case.
    pub(super) text: Vec<char>,
    pub(super) author: Author,
    /// White space comes before it.
    pub(super) is_spaced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Author {
    Formatter(Spelling),
    /// With the position of the token in the value.
    Value(usize),
}

impl Token {
    pub(super) fn is_word(&self) -> bool {
        self.text[0].is_alphanumeric()
    }

    pub(super) fn position(&self) -> Option<usize> {
        match self.author {
            Author::Value(position) => Some(position),
            Author::Formatter(_) => None,
        }
    }
}

pub(super) struct Pattern {
    pub(super) value: usize,
    pub(super) tokens: Vec<Token>,
    /// The tokens from the value's first to its last.
    pub(super) inside: Range<usize>,
    /// What lies beyond each end of `tokens`.
    pub(super) ends: [End; 2],
    /// Where the twin or the marker showed.
    pub(super) source: Range<usize>,
}

impl Pattern {
    pub(super) fn value_tokens(&self) -> usize {
        self.tokens.iter().filter_map(Token::position).count()
    }

    /// Without what lies beyond the line breaks around the value.
    pub(super) fn on_own_lines(&self) -> Self {
        let is_break = |token: &Token| token.text == ['\n'];
        let start = self.tokens[..self.inside.start].iter().rposition(is_break);
        let after = self.tokens[self.inside.end..].iter().position(is_break);
        let start = start.unwrap_or(0);
        let end = after.map_or(self.tokens.len(), |after| self.inside.end + after + 1);
        Self {
            tokens: self.tokens[start..end].to_vec(),
            inside: self.inside.start - start..self.inside.end - start,
            source: self.source.clone(),
            ..*self
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Document,
    Value,
    Unknown,
}

/// Characters of a value that show one after the other.
struct Piece {
    value: usize,
    positions: Range<usize>,
    /// In the decoded render.
    shown: Range<usize>,
}

/// A pattern for each showing of a twin.
pub(super) fn from_twin(
    values: &[&[char]],
    markers: &[&str],
    twin: &Output<'_>,
    hostile: &str,
) -> Vec<Pattern> {
    let decoded = twin.decoded();
    let mut ciphers: Vec<Cipher> = values.iter().zip(markers).map(Cipher::new).collect();
    // The value and the letter at which each certain run starts.
    let mut starts: HashMap<[char; CERTAIN_LETTERS], Vec<(usize, usize)>> = HashMap::new();
    for (value, cipher) in ciphers.iter().enumerate() {
        for (start, run) in cipher.letters.windows(CERTAIN_LETTERS).enumerate() {
            let key = std::array::from_fn(|at| run[at].1);
            starts.entry(key).or_default().push((value, start));
        }
    }
    let (mut pieces, mut at) = (Vec::new(), 0);
    while at < decoded.len() {
        let is_twins = |length: usize| {
            let source = decoded[at].source.start..decoded[at + length - 1].source.end;
            let is_formatters = || {
                is_also_in(twin.text, &source, hostile)
                    || word_around(twin.text, &source).is_some_and(|word| hostile.contains(word))
            };
            twin.is_free(&source) && (length >= CERTAIN_LETTERS || !is_formatters())
        };
        let key = (decoded[at..].first_chunk::<CERTAIN_LETTERS>())
            .map(|run| run.each_ref().map(|it| it.c));
        let certain = key
            .and_then(|key| starts.get(&key))
            .map_or(&[][..], Vec::as_slice);
        let each = ciphers.iter().enumerate();
        let runs = each.filter_map(|(value, cipher)| {
            let own = certain.iter().filter(|(each, _)| *each == value);
            Some((
                value,
                cipher.run(&decoded[at..], own.map(|(_, start)| *start))?,
            ))
        });
        match runs.max_by_key(|(_, run)| run.len()) {
            Some((value, run)) if is_twins(run.len()) => {
                let cipher = &mut ciphers[value];
                pieces.push(Piece {
                    value,
                    positions: cipher.letters[run.start].0..cipher.letters[run.end - 1].0 + 1,
                    shown: at..at + run.len(),
                });
                cipher.next = run.end;
                at += run.len();
            }
            _ => at += 1,
        }
    }
    patterns(values, &pieces, &decoded, twin.text)
}

/// The longer word that the letters at `source` are a part of.
fn word_around<'t>(text: &'t str, source: &Range<usize>) -> Option<&'t str> {
    let start = text[..source.start]
        .trim_end_matches(char::is_alphanumeric)
        .len();
    let end = text.len()
        - text[source.end..]
            .trim_start_matches(char::is_alphanumeric)
            .len();
    (end - start > source.len()).then(|| &text[start..end])
}

/// For a formatter that refuses the twin: the whole value, wherever its marker showed.
pub(super) fn from_clean(values: &[&[char]], markers: &[&str], clean: &Output<'_>) -> Vec<Pattern> {
    let decoded = clean.decoded();
    let pieces = (0..decoded.len()).filter_map(|at| {
        let shown = || decoded[at..].iter().map(|each| each.c);
        let is_here = |marker: &&str| shown().take(marker.chars().count()).eq(marker.chars());
        let value = markers.iter().position(is_here)?;
        values[value]
            .iter()
            .copied()
            .any(is_visible)
            .then(|| Piece {
                value,
                positions: 0..values[value].len(),
                shown: at..at + markers[value].chars().count(),
            })
    });
    let mut pieces: Vec<Piece> = pieces.collect();
    pieces.dedup_by(|later, first| later.shown.start < first.shown.end);
    patterns(values, &pieces, &decoded, clean.text)
}

/// The whole value with nothing known around it, if it has `marker` to be found by.
pub(super) fn bare(value: usize, text: &[char], marker: &str) -> Option<Pattern> {
    let mut tokens = Vec::new();
    push_value_tokens(&mut tokens, text, 0..text.len());
    let has_marker = |token: &Token| String::from_iter(&token.text).contains(marker);
    tokens.iter().any(has_marker).then_some(Pattern {
        value,
        inside: 0..tokens.len(),
        tokens,
        ends: [End::Unknown; 2],
        source: 0..0,
    })
}

/// The letters of one twin.
struct Cipher {
    /// Each with its position in the value.
    letters: Vec<(usize, char)>,
    /// The letter after the last that was found.
    next: usize,
}

impl Cipher {
    fn new((value, marker): (&&[char], &&str)) -> Self {
        let twin = twin_of(&String::from_iter(*value), marker);
        let letters = twin.chars().enumerate().filter(|(_, c)| is_visible(*c));
        Self {
            letters: letters.collect(),
            next: 0,
        }
    }

    /// The letters that `shown` starts with: where they are expected, or at one of `elsewhere`.
    fn run(
        &self,
        shown: &[Spelled],
        elsewhere: impl Iterator<Item = usize>,
    ) -> Option<Range<usize>> {
        let from = |start: usize| {
            let pairs = self.letters[start..].iter().zip(shown);
            start
                ..start
                    + pairs
                        .take_while(|(letter, shown)| letter.1 == shown.c)
                        .count()
        };
        let ends_word = |run: &Range<usize>| {
            let next = self.letters.get(run.end);
            next.is_none_or(|next| next.0 > self.letters[run.end - 1].0 + 1)
        };
        let expected = [0, self.next].map(from).into_iter();
        let expected = expected.filter(|run| run.len() >= 3 || (!run.is_empty() && ends_word(run)));
        // Of equals the last is taken, which is the expected one.
        (elsewhere.map(from).chain(expected)).max_by_key(Range::len)
    }
}

fn patterns(values: &[&[char]], pieces: &[Piece], decoded: &[Spelled], text: &str) -> Vec<Pattern> {
    let continues = |first: &Piece, later: &Piece| {
        first.value == later.value
            && first.positions.end <= later.positions.start
            && later.shown.start - first.shown.end <= LONGEST_SEPARATOR
    };
    let showings: Vec<&[Piece]> = pieces.chunk_by(continues).collect();
    let shown = |pieces: &[Piece]| pieces[0].shown.start..pieces[pieces.len() - 1].shown.end;
    let each = showings.iter().enumerate().map(|(index, pieces)| {
        let own = shown(pieces);
        let source = decoded[own.start].source.start..decoded[own.end - 1].source.end;
        let previous = index.checked_sub(1).map(|index| shown(showings[index]).end);
        let next = showings.get(index + 1).map(|pieces| shown(pieces).start);

        let mut tokens = formatter_tokens(&decoded[previous.unwrap_or(0)..own.start]);
        tokens.drain(..tokens.len().saturating_sub(SURROUNDING_TOKENS));
        let start = tokens.len();
        let mut end = own.start;
        for piece in *pieces {
            tokens.extend(formatter_tokens(&decoded[end..piece.shown.start]));
            push_value_tokens(&mut tokens, values[piece.value], piece.positions.clone());
            end = piece.shown.end;
        }
        let inside = start..tokens.len();
        let after = formatter_tokens(&decoded[end..next.unwrap_or(decoded.len())]);
        tokens.extend(after.into_iter().take(SURROUNDING_TOKENS));

        let end = |neighbour: Option<usize>, rest: &str| match neighbour {
            Some(_) => End::Value,
            None if rest.trim().is_empty() => End::Document,
            None => End::Unknown,
        };
        Pattern {
            value: pieces[0].value,
            tokens,
            inside,
            ends: [
                end(previous, &text[..source.start]),
                end(next, &text[source.end..]),
            ],
            source,
        }
    });
    each.collect()
}

fn formatter_tokens(decoded: &[Spelled]) -> Vec<Token> {
    let is_one_word =
        |a: &Spelled, b: &Spelled| a.is_letter && b.is_letter && a.source.end == b.source.start;
    let tokens = decoded.chunk_by(is_one_word).map(|token| Token {
        text: token.iter().map(|each| each.c).collect(),
        author: Author::Formatter(token[0].spelling),
        is_spaced: true,
    });
    tokens.collect()
}

fn push_value_tokens(tokens: &mut Vec<Token>, value: &[char], positions: Range<usize>) {
    // A formatter that keeps only ASCII keeps whole words.
    let is_one_word = |a: &char, b: &char| {
        a.is_alphanumeric() && b.is_alphanumeric() && a.is_ascii() == b.is_ascii()
    };
    let mut position = positions.start;
    for token in value[positions.clone()].chunk_by(is_one_word) {
        if is_visible(token[0]) {
            tokens.push(Token {
                text: token.iter().copied().map(fold).collect(),
                author: Author::Value(position),
                is_spaced: position == positions.start || !is_visible(value[position - 1]),
            });
        }
        position += token.len();
    }
}
