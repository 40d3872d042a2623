//! A value that is written on one line.

use std::fmt::{self, Display};

use super::context::Context;
use super::prose::Prose;
use super::{code, front_matter, title};
use crate::chars;
use crate::chat::build::Builder;
use crate::chat::dialect::{Dialect, Place};
use crate::chat::{adjust, token};
use crate::target::Site;

/// A value that is escaped as it is displayed, on one line.
///
/// It is not a string, so it cannot be escaped again by mistake. [`Card`](crate::Card) and
/// [`Table`](crate::Table) accept it wherever they accept text.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Escaped<'a> {
    pub(crate) value: &'a str,
    pub(crate) style: Style,
    pub(crate) site: &'static Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Prose(Context),
    Code,
    CodeCell,
    LinkTitle,
    FrontMatter,
}

impl<'a> Escaped<'a> {
    pub(crate) fn new(value: &'a str, style: Style, site: &'static Site) -> Self {
        let value = match chars::trim(value) {
            "" if style == Style::Prose(Context::Label) => "…",
            value => value,
        };
        Self { value, style, site }
    }

    pub(crate) fn prose(value: &'a str, context: Context, site: &'static Site) -> Self {
        Self::new(value, Style::Prose(context), site)
    }

    #[inline(never)]
    fn for_chat(&self, dialect: &Dialect) -> Option<String> {
        let line = &chars::on_one_line(self.value);
        match self.style {
            Style::FrontMatter => None,
            Style::LinkTitle => Some(adjust::title(line, dialect)),
            Style::Prose(Context::Label) => {
                Some(dialect.spelled(&adjust::label(line, dialect), Place::Label))
            }
            Style::Prose(Context::Html) => Some(dialect.spelled(line, Place::Quotable)),
            Style::Prose(Context::Inline) => Builder::written(self.site, |it| it.title(line)),
            Style::Prose(_) => Builder::written(self.site, |it| it.text(line)),
            Style::Code | Style::CodeCell => {
                Builder::written(self.site, |it| it.styled(token::Style::Code, "", line))
            }
        }
    }

    /// Whether this writes nothing, because the value is blank.
    pub fn is_empty(&self) -> bool {
        self.value.is_empty() && self.style != Style::FrontMatter
    }
}

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { value, style, site } = *self;
        if let Some(text) = site.chat.and_then(|it| self.for_chat(it)) {
            return f.write_str(&text);
        }
        let value = &*site.visible(value);
        match style {
            Style::Prose(context) => Prose::alone(value, context, site).write(f),
            Style::Code => code::write_span(f, value, site),
            Style::CodeCell => code::write_in_cell(f, value, site),
            Style::FrontMatter => front_matter::write(f, value),
            Style::LinkTitle => title::write(f, value, site.parser, '"'),
        }
    }
}
