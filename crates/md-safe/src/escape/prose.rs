//! Escapes text that a reader parses for inline syntax.
//!
//! Where a value's neighbours are unknown, its first and last characters are taken to touch whatever
//! would make them act.

use std::fmt::{self, Write};
use std::ops::Range;

use md_safe_places::Chars;

use super::context::Context;
use super::spelling::Spelling;
use super::{bare_url, closing, commonmark, kept, old_marked, pattern, suspect};
use crate::chars::{self, JOINER, JOINER_ENTITY};
use crate::target::{Parser, Pattern, Site};

/// A value that has no whitespace at either end, and where it goes.
#[derive(Clone, Copy)]
pub(crate) struct Prose<'a> {
    /// The value, with as much of its neighbours as `around` says.
    pub(crate) value: &'a str,
    pub(crate) context: Context,
    pub(crate) site: &'a Site,
    pub(crate) around: Around,
}

/// What a template knows of a value's surroundings.
#[derive(Clone, Copy, Default)]
pub(crate) struct Around {
    /// How many bytes before and after the value are known, and not written.
    pub(crate) known: [usize; 2],
    /// Marks that have nothing to pair with or to end.
    pub(crate) idle: Chars,
    /// Marks that would finish something of the template's, wherever they stand.
    pub(crate) live: Chars,
    /// The marks of a title that stay, as far as they make code spans and emphasis.
    pub(crate) kept: Chars,
}

impl<'a> Prose<'a> {
    /// A value whose surroundings are unknown.
    pub(crate) fn alone(value: &'a str, context: Context, site: &'a Site) -> Self {
        let mut around = Around::default();
        around.kept.add_if(context == Context::Inline, b"`*_");
        Self {
            value,
            context,
            site,
            around,
        }
    }

    pub(crate) fn write(self, out: &mut impl Write) -> fmt::Result {
        let (value, is_title) = (self.value, self.context == Context::Inline);
        let (first, last) = (self.around.known[0], value.len() - self.around.known[1]);
        let kept = (self.around.kept != Chars::NONE).then(|| {
            let keeps_pipes = self.around.kept.has('|');
            let kept = kept::find(&value[first..last], self.site.parser, keeps_pipes).into_iter();
            kept.map(|it| first + it.start..first + it.end)
                .filter(|it| self.keeps(&value[it.clone()]))
        });
        let closing = self.site.closing.as_ref();
        let words = closing.map(|it| closing::word_ends(&value[first..], it, is_title));
        let words = words.into_iter().flatten().map(|end| first + end);
        let mut words = words.filter(|&end| end <= last).peekable();
        let mut start = first;
        for markup in (kept.into_iter().flatten()).chain(std::iter::once(last..last)) {
            while let Some(end) = words.next_if(|&end| end <= markup.start) {
                self.write_part(out, start..end)?;
                out.write_str(JOINER_ENTITY)?;
                start = end;
            }
            self.write_part(out, start..markup.start)?;
            start = markup.start;
            while let Some(end) = words.next_if(|&end| end < markup.end) {
                chars::write_verbatim(out, &value[start..end])?;
                if closing.is_some_and(|it| it.reads_source) {
                    out.write_char(JOINER)?;
                }
                start = end;
            }
            chars::write_verbatim(out, &value[start..markup.end])?;
            start = markup.end;
        }
        if !value[last..].starts_with(' ')
            && self.joins(|it| pattern::may_go_on(it, &value[..last]))
        {
            out.write_str(JOINER_ENTITY)?;
        }
        Ok(())
    }

    fn keeps(self, markup: &str) -> bool {
        let Around { kept, live, .. } = self.around;
        kept.has(markup.as_bytes()[0]) && !markup.contains(|c| live.has(c))
    }

    fn write_part(self, out: &mut impl Write, part: Range<usize>) -> fmt::Result {
        let mut written = part.start;
        let mut plain_end = part.start;
        let mut closed_at = None;
        let mut next = part.start;
        while let Some(at) = suspect::next(
            self.value,
            next.max(written)..part.end,
            self.context == Context::Html || self.around.live != Chars::NONE,
        ) {
            let Some((_, before, c, after)) = self.characters(at..part.end).next() else {
                break;
            };
            next = at + c.len_utf8();
            let mut spelling = self.spelling(before, c, after);
            // `>>` would not show where the URL ends.
            if c == '>' && closed_at == Some(at) {
                spelling = self.escape(c);
            }
            if pattern::starts_web_url(before, c, after) && self.site.leaves_urls() {
                // Kept from one URL to the next, so that a long word is searched once.
                if plain_end <= at {
                    plain_end = self.plain_end(at..part.end);
                }
                let rest = &self.value[plain_end..];
                let is_last = rest.len() == self.around.known[1];
                if !(rest.starts_with(' ') || is_last && self.is_in_link()) {
                    if let Some(url) = self
                        .closable_url(at, part.end)
                        .filter(|it| it.start >= written)
                    {
                        out.write_str(&self.value[written..url.start])?;
                        written = url.end;
                        closed_at = Some(url.end);
                        write!(out, "<{}>", &self.value[url])?;
                        continue;
                    }
                    spelling = self.escape(c);
                }
            }
            let joiners = [pattern::breaks_before, pattern::breaks_after]
                .map(|breaks| self.joins(|pattern| breaks(pattern, before, c, after)));
            if spelling == Spelling::Literal && joiners == [false; 2] {
                continue;
            }
            let [leading, trailing] = joiners.map(|joins| if joins { JOINER_ENTITY } else { "" });
            out.write_str(&self.value[written..at])?;
            out.write_str(leading)?;
            spelling.write(out, c)?;
            out.write_str(trailing)?;
            written = at + c.len_utf8();
        }
        out.write_str(&self.value[written..part.end])
    }

    fn spelling(self, before: &str, c: char, after: &str) -> Spelling {
        if let Some(folded) = Spelling::folded(before, c) {
            return folded;
        }
        let is_idle = self.around.idle.has(c);
        if self.context == Context::Html && matches!(c, '&' | '<' | '>' | '"' | '\'') && !is_idle {
            return Spelling::Entity;
        }
        if self.around.live.has(c) {
            // A backslash ends no tag and no title, but only in text is it sure to be an escape.
            return match matches!(c, '[' | ']') && self.site.parser != Parser::OldMarked {
                true => self.escape(c),
                false => Spelling::Entity,
            };
        }
        let is_at = |pattern: &Pattern| {
            self.stops(*pattern)
                && !(is_idle && *pattern == Pattern::Formula)
                && (pattern::breaks_before(*pattern, before, c, after)
                    || pattern::breaks_after(*pattern, before, c, after))
        };
        if self.site.wrapped.iter().any(is_at) {
            return Spelling::Wrapped;
        }
        let spelling = match self.site.parser {
            _ if self.site.escaped.iter().any(is_at) => Spelling::Backslash,
            Parser::OldMarked if c == '#' && after.is_empty() && self.drops_last_hash() => {
                Spelling::Entity
            }
            Parser::OldMarked => old_marked::spelling(before, c, after, self.context),
            Parser::CommonMark { marks } => {
                commonmark::spelling(before, c, after, self.context, marks, is_idle)
            }
        };
        match spelling {
            Spelling::Backslash => self.escape(c),
            _ => spelling,
        }
    }

    /// Old marked drops a `#` that ends a heading, escaped or not, unless a joiner follows it.
    fn drops_last_hash(self) -> bool {
        let may_end_heading = matches!(
            self.context,
            Context::Heading | Context::Anywhere | Context::Inline
        );
        may_end_heading && !self.joins(|pattern| pattern == Pattern::IssueNumber)
    }

    /// A backslash shows before a letter, and inside an HTML block.
    fn escape(self, c: char) -> Spelling {
        let is_known = self
            .site
            .backslashed
            .map_or(c.is_ascii_punctuation(), |it| it.has(c));
        if is_known && self.context != Context::Html {
            Spelling::Backslash
        } else {
            Spelling::Entity
        }
    }

    /// Whether `breaks` holds for any pattern that a joiner has to keep inert here.
    fn joins(self, breaks: impl Fn(Pattern) -> bool) -> bool {
        // An entity takes a backslash's place in HTML, and hides nothing from the site.
        let escaped = (self.site.escaped.iter()).filter(|it| {
            self.context == Context::Html && **it != Pattern::Script && **it != Pattern::Bracket
        });
        let is_linked = |pattern| !matches!(pattern, Pattern::Shortcode | Pattern::InlineDiff);
        (self.site.joined.iter().chain(escaped))
            .any(|&it| breaks(it) && self.stops(it) && !(self.is_in_link() && is_linked(it)))
    }

    /// Whether `pattern` is stopped in this context, on a site that has it.
    fn stops(self, pattern: Pattern) -> bool {
        match pattern {
            Pattern::IssueNumber | Pattern::MergeRequest => self.context != Context::Inline,
            Pattern::QuickAction if self.site.parser == Parser::OldMarked => {
                self.context != Context::Label
            }
            // In an attribute, the tags would show.
            Pattern::Formula => self.context != Context::Html,
            _ => true,
        }
    }

    /// Whether the site makes no link or mention here. Mattermost finds mentions even in a label.
    fn is_in_link(self) -> bool {
        self.context == Context::Label && self.site.parser != Parser::OldMarked
    }

    /// Where the first space or changed character of `part` is, or else its end.
    fn plain_end(self, part: Range<usize>) -> usize {
        let is_plain = |before, c, after| self.spelling(before, c, after) == Spelling::Literal;
        self.characters(part.clone())
            .find(|&(_, before, c, after)| c == ' ' || !is_plain(before, c, after))
            .map_or(part.end, |(at, ..)| at)
    }

    /// `<https://host>` would be a tag in an HTML block, and a second link in a label.
    fn closable_url(self, colon: usize, end: usize) -> Option<Range<usize>> {
        let may_close =
            self.site.closes_urls && !matches!(self.context, Context::Html | Context::Label);
        may_close.then(|| bare_url::closable(&self.value[..end], colon))?
    }

    /// Each character of `part`, with its offset and all of the value on either side.
    fn characters(&self, part: Range<usize>) -> impl Iterator<Item = (usize, &str, char, &str)> {
        let (value, start) = (self.value, part.start);
        value[part].char_indices().map(move |(at, c)| {
            let at = start + at;
            (at, &value[..at], c, &value[at + c.len_utf8()..])
        })
    }
}
