//! The CommonMark parser, set up in one way for all its uses.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, OffsetIter, Options, Parser};

use super::limits::Limits;
use super::{Error, Limit};

/// A text as other readers see it, with every offset kept: the parser misses a lone CR.
pub(super) struct ParserInput<'a>(Cow<'a, str>);

impl<'a> ParserInput<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        if !text.contains('\r') {
            return Self(text.into());
        }
        let parts: Vec<_> = text
            .split("\r\n")
            .map(|part| part.replace('\r', "\n"))
            .collect();
        Self(parts.join("\r\n").into())
    }

    pub(super) fn events(&self) -> OffsetIter<'_> {
        Parser::new_ext(
            &self.0,
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
        )
        .into_offset_iter()
    }
}

/// Visits each event, unless they nest too deeply.
pub(super) fn walk<'a>(
    events: OffsetIter<'a>,
    limits: &Limits,
    mut visit: impl FnMut(Event<'a>, Range<usize>),
) -> Result<(), Error> {
    let mut depth = 0;
    for (event, range) in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        limits.check(Limit::Nesting, depth)?;
        visit(event, range);
    }
    Ok(())
}
