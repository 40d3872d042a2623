//! A render as the characters that it could be spelling.

use std::ops::Range;

use crate::chars::{boundary_after, boundary_before, fold, is_visible};
use crate::entity::decode_entity;

/// How far around the changed bytes a render is read.
const MARGIN: usize = 160;

/// How a character is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Spelling {
    Raw,
    /// With a backslash or as an entity, once or twice.
    Escaped,
    /// As `%7C`, `\u007c` or a look-alike, which no Markdown reader undoes.
    Encoded,
    /// The start of an escape, whose end was clipped. It may be any character's.
    Cut,
}

/// One way to read some bytes.
#[derive(Clone, Debug)]
pub(super) struct Spelled {
    pub(super) source: Range<usize>,
    /// In lower case.
    pub(super) c: char,
    pub(super) spelling: Spelling,
    /// Or a digit. Beyond ASCII that is slow to tell.
    pub(super) is_letter: bool,
}

pub(super) struct Output<'a> {
    pub(super) text: &'a str,
    /// The bytes that can be a value's.
    changed: Range<usize>,
    read: Range<usize>,
    /// By their start. `\|` is here three times: as a backslash, a pipe, and an escaped pipe.
    pub(super) spelled: Vec<Spelled>,
    /// For each byte that was read, how many visible characters lie before it.
    visible_before: Vec<u32>,
    is_taken: Vec<bool>,
}

impl<'a> Output<'a> {
    pub(super) fn new(text: &'a str, changed: Range<usize>) -> Self {
        let start = boundary_before(text, changed.start.saturating_sub(MARGIN));
        let read = start..boundary_after(text, changed.end + MARGIN);
        let mut spelled = Vec::with_capacity(read.len() + 16);
        let mut visible_before = Vec::with_capacity(read.len() + 1);
        let (mut visible, mut unseen_to) = (0, 0);
        let mut wrapped = Wrapped::default();
        for (offset, c) in text[read.clone()].char_indices() {
            let at = start + offset;
            let first = spelled.len();
            if at >= unseen_to && c != ' ' {
                push_spellings(&mut spelled, &text[at..read.end], at);
            }
            // A joiner is no text, even as an entity.
            let is_unseen =
                |each: &&Spelled| each.spelling == Spelling::Escaped && !is_visible(each.c);
            if let Some(unseen) = spelled[first..].iter().find(is_unseen) {
                unseen_to = unseen.source.end;
            }
            if c == '<' {
                wrapped = Wrapped::at(text, at).unwrap_or(wrapped);
            }
            visible_before.extend(std::iter::repeat_n(visible, c.len_utf8()));
            visible += u32::from(at >= unseen_to && is_visible(c) && !wrapped.is_in_tag(at));
        }
        visible_before.push(visible);
        Self {
            text,
            is_taken: vec![false; read.len()],
            changed,
            read,
            spelled,
            visible_before,
        }
    }

    /// How many visible characters lie before `offset`, counted from some fixed place.
    pub(super) fn distance(&self, offset: usize) -> i32 {
        self.visible_before[offset.clamp(self.read.start, self.read.end) - self.read.start] as i32
    }

    /// The index in [`Output::spelled`] of the first that starts at `offset` or later.
    pub(super) fn first_at(&self, offset: usize) -> usize {
        (self.spelled).partition_point(|each| each.source.start < offset)
    }

    /// Whether a letter or a digit is written straight before [`Output::spelled`]`[index]`.
    pub(super) fn follows_letter(&self, index: usize) -> bool {
        let start = self.spelled[index].source.start;
        let before = self.spelled[..index]
            .iter()
            .rfind(|it| it.source.start < start);
        before.is_some_and(|it| it.is_letter && it.source.end == start)
    }

    /// Whether these bytes can still be found to be a value's.
    pub(super) fn is_free(&self, source: &Range<usize>) -> bool {
        source.end > self.changed.start
            && source.start < self.changed.end
            && !self.is_taken[source.start - self.read.start]
    }

    pub(super) fn take(&mut self, source: &Range<usize>) {
        self.is_taken[source.start - self.read.start..source.end - self.read.start].fill(true);
    }

    /// Where `word` is next, in bytes that are still free.
    pub(super) fn find_free(&self, word: &str, from: usize) -> Option<Range<usize>> {
        let starts = self.spelled[self.first_at(from)..].iter();
        starts
            .map(|each| each.source.start..each.source.start + word.len())
            .find(|source| {
                let found = self.text.get(source.clone());
                found.is_some_and(|found| found.eq_ignore_ascii_case(word)) && self.is_free(source)
            })
    }

    /// The visible characters and line breaks in order, with each escape undone.
    pub(super) fn decoded(&self) -> Vec<Spelled> {
        let mut decoded = Vec::with_capacity(self.spelled.len());
        let mut end = 0;
        for ways in (self.spelled).chunk_by(|a, b| a.source.start == b.source.start) {
            let whole = ways.iter().filter(|way| way.spelling != Spelling::Cut);
            if let Some(way) = whole.max_by_key(|way| way.source.end)
                && way.source.start >= end
            {
                end = way.source.end;
                decoded.extend((is_visible(way.c) || way.c == '\n').then(|| way.clone()));
            }
        }
        decoded
    }
}

/// One mark in a `<span>`, which is how GitHub says to escape a dollar. The tags are no text.
#[derive(Default)]
struct Wrapped {
    whole: Range<usize>,
    mark: Range<usize>,
}

impl Wrapped {
    fn at(text: &str, at: usize) -> Option<Self> {
        let (open, close) = ("<span>", "</span>");
        let inside = text[at..].strip_prefix(open)?;
        let is_mark = inside.starts_with(|c: char| c.is_ascii_punctuation());
        let length = escape(inside).map_or(1, |(length, _)| length);
        let mark = at + open.len()..at + open.len() + length;
        (is_mark && inside[length..].starts_with(close)).then(|| Self {
            whole: at..mark.end + close.len(),
            mark,
        })
    }

    fn is_in_tag(&self, offset: usize) -> bool {
        self.whole.contains(&offset) && !self.mark.contains(&offset)
    }
}

/// Whether the bytes at `source` and the few on each side of them are in `other` too.
pub(super) fn is_also_in(text: &str, source: &Range<usize>, other: &str) -> bool {
    const AROUND: usize = 8;
    let bytes =
        &text.as_bytes()[source.start.saturating_sub(AROUND)..text.len().min(source.end + AROUND)];
    memchr::memmem::find(other.as_bytes(), bytes).is_some()
}

/// The mark that `c` is written for, where a site has no escape.
fn mark_like(c: char) -> Option<char> {
    match c {
        'ˋ' | '｀' => Some('`'),
        '∗' | '＊' => Some('*'),
        '∼' | '～' => Some('~'),
        '＿' => Some('_'),
        '］' => Some(']'),
        _ => None,
    }
}

fn push_spellings(spelled: &mut Vec<Spelled>, rest: &str, at: usize) {
    let mut push = |length: usize, c: char, spelling| {
        spelled.push(Spelled {
            source: at..at + length,
            c: fold(c),
            is_letter: c.is_alphanumeric(),
            spelling,
        });
    };
    let Some(first) = rest.chars().next() else {
        return;
    };
    if let Some(mark) = mark_like(first) {
        push(first.len_utf8(), mark, Spelling::Encoded);
    }
    push(first.len_utf8(), first, Spelling::Raw);
    if !matches!(first, '\\' | '&' | '%') {
        return;
    }
    if let Some((length, c)) = encoded(rest) {
        push(length, c, Spelling::Encoded);
    }
    match escape(rest) {
        Some((length, c)) => {
            push(length, c, Spelling::Escaped);
            if let Some((length, c)) = matches!(c, '\\' | '&')
                .then(|| double_escape(rest))
                .flatten()
            {
                push(length, c, Spelling::Escaped);
            }
        }
        None if first == '&' => {
            let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'#';
            let name = rest.bytes().skip(1).take(6).take_while(in_name).count();
            push(1 + name, first, Spelling::Cut);
        }
        None => {}
    }
    if first == '\\' {
        push(1, first, Spelling::Cut);
    }
}

/// The length and meaning of the backslash escape or entity that `text` starts with.
fn escape(text: &str) -> Option<(usize, char)> {
    match text.as_bytes() {
        [b'\\', mark, ..] if mark.is_ascii_punctuation() => Some((2, char::from(*mark))),
        _ => decode_entity(text),
    }
}

/// As [`escape`], for an escape that was itself escaped: `\\\*`, or `&amp;lt;`.
fn double_escape(text: &str) -> Option<(usize, char)> {
    const LONGEST: usize = 10;
    let (mut once, mut end) = (String::new(), 0);
    while once.len() < LONGEST {
        let rest = &text[end..];
        let (length, c) =
            escape(rest).or_else(|| rest.chars().next().map(|c| (c.len_utf8(), c)))?;
        once.push(c);
        end += length;
        if let Some((_, meaning)) = escape(&once) {
            return Some((end, meaning));
        }
    }
    None
}

fn encoded(text: &str) -> Option<(usize, char)> {
    if let Some(digits) = text.strip_prefix("\\u") {
        let code = u32::from_str_radix(digits.get(..4)?, 16).ok()?;
        return Some((6, char::from_u32(code)?));
    }
    let first = u8::from_str_radix(text.strip_prefix('%')?.get(..2)?, 16).ok()?;
    let length = 3 * (first.leading_ones() as usize).max(1);
    let decoded = percent_encoding::percent_decode_str(text.get(..length)?);
    Some((length, decoded.decode_utf8().ok()?.chars().next()?))
}
