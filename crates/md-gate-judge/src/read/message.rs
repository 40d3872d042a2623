//! A chat's message: its source, less what is syntax, with spans over it.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;
use std::time::Instant;

use super::builder::Builder;
use crate::chars::excerpt;
use crate::kind::Kind;
use crate::limits::{LimitExceeded, Limits};
use crate::tree::{Refusal, Tree};

/// All of the source is text until a parser says otherwise. Each range is one of the source.
pub(crate) struct Message<'s> {
    pub(crate) source: &'s str,
    pub(crate) spans: Vec<Span>,
    /// Bytes that show as nothing, or as another character. They do not overlap.
    pub(crate) edits: Vec<(Range<usize>, Option<char>)>,
    pub(crate) bare_links: Vec<String>,
    refusal: Option<Refusal>,
    deadline: Instant,
}

#[derive(Clone)]
pub(crate) struct Span {
    pub(crate) kind: Kind,
    /// With its delimiters.
    pub(crate) source: Range<usize>,
    /// A link's address or a fence's language, and where that is written.
    pub(crate) detail: Option<(String, Range<usize>)>,
    pub(crate) is_dead: bool,
}

impl<'s> Message<'s> {
    /// What `parse` makes of `source`, for the reader called `name`.
    pub(crate) fn read(
        name: &'static str,
        source: &'s str,
        limits: &Limits,
        parse: fn(&mut Self),
    ) -> Result<Tree, LimitExceeded> {
        let mut message = Self {
            source,
            spans: Vec::new(),
            edits: Vec::new(),
            bare_links: Vec::new(),
            refusal: None,
            deadline: Instant::now() + limits.render_time,
        };
        parse(&mut message);
        let mut builder = Builder::new(name.into(), source.len(), limits);
        message.build(&mut builder);
        if message.is_late() {
            return Err(LimitExceeded::ParseTime(limits.render_time));
        }
        Ok(Tree {
            refusal: message.refusal,
            bare_links: message.bare_links,
            ..builder.finish()?
        })
    }

    /// A parser asks before it looks far ahead or back, and then gives up.
    pub(crate) fn is_late(&self) -> bool {
        Instant::now() > self.deadline
    }

    pub(crate) fn hide(&mut self, source: Range<usize>) {
        match self.edits.last_mut() {
            Some((last, None)) if last.end == source.start => last.end = source.end,
            _ => self.edits.push((source, None)),
        }
    }

    pub(crate) fn span(&mut self, kind: Kind, source: Range<usize>) -> &mut Span {
        let index = self.spans.len();
        self.spans.push(Span {
            kind,
            source,
            detail: None,
            is_dead: false,
        });
        &mut self.spans[index]
    }

    /// A span whose first and last `width` bytes are its delimiters.
    pub(crate) fn delimited(
        &mut self,
        kind: Kind,
        source: Range<usize>,
        width: usize,
    ) -> &mut Span {
        self.hide(source.start..source.start + width);
        self.hide(source.end - width..source.end);
        self.span(kind, source)
    }

    /// Keeps the first reason. The parser reads on, so that the other rules have a tree.
    pub(crate) fn refuse(&mut self, offset: usize, why: &str) {
        self.refusal.get_or_insert_with(|| {
            let line = self.source[offset..].lines().next().unwrap_or_default();
            let reason = format!("{why}, at {}", excerpt(line));
            Refusal { offset, reason }
        });
    }

    /// What shows of `source`, with where each part is written. The edits have to be in order.
    pub(crate) fn shown(
        &self,
        source: Range<usize>,
    ) -> impl Iterator<Item = (Cow<'s, str>, Range<usize>)> {
        let first = self.edits.partition_point(|(it, _)| it.end <= source.start);
        let mut edits = self.edits[first..].iter().peekable();
        let mut at = source.start;
        std::iter::from_fn(move || {
            while let Some((edit, c)) = edits.next_if(|it| it.0.start <= at && at < source.end) {
                at = edit.end;
                if let Some(c) = c {
                    return Some((Cow::Owned(c.to_string()), edit.clone()));
                }
            }
            let end = edits
                .peek()
                .map_or(source.end, |it| it.0.start.min(source.end));
            let part = std::mem::replace(&mut at, end)..end;
            (!part.is_empty()).then(|| (Cow::Borrowed(&self.source[part.clone()]), part))
        })
    }

    /// Of two spans that overlap, the later is cut where the earlier ends.
    fn build(&mut self, builder: &mut Builder) {
        let order = |span: &Span| (span.source.start, Reverse(span.source.end));
        let mut waiting = std::mem::take(&mut self.spans);
        waiting.sort_by_key(order);
        for paragraph in paragraphs(self.source, &waiting) {
            self.span(Kind::Paragraph, paragraph);
        }
        waiting.splice(0..0, self.spans.drain(..));
        waiting.sort_by_key(order);
        waiting.reverse();
        self.edits
            .sort_by_key(|(source, _)| (source.start, source.end));
        let (mut ends, mut at) = (Vec::new(), 0);
        while !builder.is_too_deep() {
            let (end, start) = (
                ends.last().copied(),
                waiting.last().map(|it| it.source.start),
            );
            let Some(next) = end.into_iter().chain(start).min() else {
                break;
            };
            for (text, source) in self.shown(std::mem::replace(&mut at, next)..next) {
                builder.text(&text, source);
            }
            let Some(mut span) = waiting.pop_if(|_| end != Some(next)) else {
                ends.pop();
                builder.close();
                continue;
            };
            if let Some(end) = end.filter(|end| *end < span.source.end) {
                let mut rest = span.clone();
                (rest.source.start, span.source.end) = (end, end);
                waiting.insert(waiting.partition_point(|it| order(it) > order(&rest)), rest);
            }
            ends.push(span.source.end);
            builder.open(span.kind, span.source.clone());
            builder.last().is_dead = span.is_dead;
            match (span.kind, span.detail) {
                (Kind::Link, Some((to, source))) => builder.leaf(Kind::Destination, &to, source),
                (Kind::Fence, language) => {
                    let (language, source) = language.unwrap_or((String::new(), span.source));
                    builder.leaf(Kind::Info, &language, source);
                }
                _ => {}
            }
        }
    }
}

/// The parts of `source` between those blank lines that none of `spans`, which are in order, holds.
fn paragraphs(source: &str, spans: &[Span]) -> Vec<Range<usize>> {
    let (mut spans, mut held_to) = (spans.iter().peekable(), 0);
    let mut starts = vec![0];
    for start in source.match_indices("\n\n").map(|(at, _)| at + 2) {
        while let Some(span) = spans.next_if(|it| it.source.start < start) {
            held_to = span.source.end.max(held_to);
        }
        starts.extend((held_to <= start).then_some(start));
    }
    starts.push(source.len());
    let all = starts.windows(2).map(|it| it[0]..it[1]);
    all.filter(|it| !it.is_empty()).collect()
}
