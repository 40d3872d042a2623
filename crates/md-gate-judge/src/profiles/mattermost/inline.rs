//! Reads the text of one block.

use std::ops::Range;
use std::time::Instant;

use super::block::Definitions;
use super::line::{Line, is_word};
use super::link::{Link, has_stray_percent};
use super::url;
use super::wrapper::{tag, wrapper};
use crate::entity::without_entities;
use crate::kind::Kind;
use crate::read::Builder;

/// Before any other character, a backslash shows.
const ESCAPABLE: &str = "`*{}[]()#+-.!_>|~";

pub(super) struct Inlines<'a> {
    pub(super) builder: Builder,
    pub(super) definitions: Definitions<'a>,
    pub(super) deadline: Instant,
}

impl Inlines<'_> {
    pub(super) fn add(&mut self, lines: &[Line<'_>]) {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for line in lines {
            text.extend((!starts.is_empty()).then_some('\n'));
            starts.push((text.len(), line.at));
            text.push_str(line.text);
        }
        let mut scanner = Scanner {
            builder: &mut self.builder,
            definitions: &self.definitions,
            deadline: self.deadline,
            text: &text,
            starts,
            is_in_link: false,
        };
        scanner.add(0..text.len());
    }
}

struct Scanner<'a> {
    builder: &'a mut Builder,
    definitions: &'a Definitions<'a>,
    deadline: Instant,
    text: &'a str,
    /// Where each line starts in `text`, and in the post.
    starts: Vec<(usize, usize)>,
    is_in_link: bool,
}

/// Each method that may add a construct takes the text that is left and its offset, and says how
/// many bytes it used.
impl<'a> Scanner<'a> {
    fn add(&mut self, Range { start: mut at, end }: Range<usize>) {
        while at < end && !self.builder.is_too_deep() && Instant::now() <= self.deadline {
            let rest = &self.text[at..end];
            at += (self.escape(rest, at))
                .or_else(|| self.bracketed_address(rest, at))
                .or_else(|| self.bare_address(rest, at))
                .or_else(|| tag(rest).map(|length| self.plain(&rest[..length], at)))
                .or_else(|| self.link(rest, at))
                .or_else(|| self.wrapper(rest, at))
                .unwrap_or_else(|| self.plain(&rest[..plain_length(rest)], at));
        }
    }

    fn source(&self, at: usize, length: usize) -> Range<usize> {
        let in_post = |offset: usize| {
            let line = self.starts.partition_point(|(start, _)| *start <= offset);
            let (start, origin) = self.starts[line - 1];
            origin + offset - start
        };
        in_post(at)..in_post(at + length)
    }

    /// The browser decodes the entities.
    fn plain(&mut self, text: &str, at: usize) -> usize {
        let source = self.source(at, text.len());
        self.builder.text(&without_entities(text), source);
        text.len()
    }

    fn escape(&mut self, rest: &str, at: usize) -> Option<usize> {
        let after = rest.strip_prefix('\\')?;
        let is_backslash = after
            .strip_prefix('\\')
            .is_some_and(|it| !it.starts_with(is_word));
        (is_backslash || after.starts_with(|c| ESCAPABLE.contains(c))).then(|| {
            let source = self.source(at, 2);
            self.builder.text(&after[..1], source);
            2
        })
    }

    fn bracketed_address(&mut self, rest: &str, at: usize) -> Option<usize> {
        let address = url::bracketed(rest)?;
        let (source, is_live) = (
            self.source(at, address.len() + 2),
            !has_stray_percent(address),
        );
        if is_live {
            let is_mail = address.contains('@') && !address.contains(':');
            let scheme = if is_mail { "mailto:" } else { "" };
            let target = format!("{scheme}{}", without_entities(address));
            self.builder.open_link(Kind::Link, &target, "", source);
        }
        self.plain(address, at + 1);
        if is_live {
            self.builder.close();
        }
        Some(address.len() + 2)
    }

    fn bare_address(&mut self, rest: &str, at: usize) -> Option<usize> {
        let address = (!self.is_in_link).then(|| url::bare(rest))??;
        if !has_stray_percent(address) {
            self.builder.bare_link(address);
        }
        Some(self.plain(address, at))
    }

    fn link(&mut self, rest: &'a str, at: usize) -> Option<usize> {
        let link = Link::at(rest, self.definitions)?;
        let is_live = link.is_image || !has_stray_percent(link.address);
        if is_live {
            let kind = if link.is_image {
                Kind::Image
            } else {
                Kind::Link
            };
            let [address, title] = [link.address, link.title].map(without_entities);
            let source = self.source(at, link.length);
            self.builder.open_link(kind, &address, &title, source);
        }
        if link.is_image {
            self.plain(&rest[link.label.clone()], at + link.label.start);
        } else {
            self.is_in_link = true;
            self.add(at + link.label.start..at + link.label.end);
            self.is_in_link = false;
        }
        if is_live {
            self.builder.close();
        }
        Some(link.length)
    }

    fn wrapper(&mut self, rest: &str, at: usize) -> Option<usize> {
        let (kind, inside, length) = wrapper(rest)?;
        let source = self.source(at, length);
        if kind == Kind::Code {
            self.builder.code_span(rest[inside].trim(), source);
        } else {
            self.builder.open(kind, source);
            self.add(at + inside.start..at + inside.end);
            self.builder.close();
        }
        Some(length)
    }
}

/// How far it is to the next place where the client looks for a construct.
fn plain_length(text: &str) -> usize {
    let backticks = text.len() - text.trim_start_matches('`').len();
    let pairs = text.chars().zip(text.char_indices().skip(1));
    let mut pairs = pairs.skip(backticks.saturating_sub(1));
    let stop = pairs.find(|&(previous, (at, c))| match c {
        '\\' | '<' | '!' | '[' | '`' | '*' | '~' => true,
        '_' | '$' => !is_word(previous),
        _ => url::may_start(previous, &text[at..]) || text[..at].ends_with("  \n"),
    });
    stop.map_or(text.len(), |(_, (at, _))| at)
}
