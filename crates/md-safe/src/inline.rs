//! One line of content for a card or a table.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};
use std::time::SystemTime;

use crate::chars;
use crate::chat::build::Builder;
use crate::chat::token;
use crate::escape::{Context, Escaped, Link, Style};
use crate::target::Site;
use crate::time;

/// Text, code and links on one line, escaped once, when it is written.
///
/// Strings, numbers, flags, times, the results of the one-line escapers and an `Option` of any of
/// those convert into it. No conversion takes raw Markdown. The target of a card or a table wins
/// over that of an escaper.
///
/// ```
/// use md_safe::{Inline, escape};
///
/// let line = Inline::from("*by*").and(escape::code("ann")).and(None::<&str>).and(3);
/// assert_eq!(line.to_string(), r"\*by&#42; `ann` 3");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Inline {
    /// None of these is blank. Each has the site that it is written for, if nothing names another.
    parts: Vec<(Part, &'static Site)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    /// Text that keeps its code spans, emphasis and issue numbers.
    Title(String),
    Code(String),
    Link {
        label: String,
        url: String,
    },
}

/// An [`Inline`], and where it is written.
struct Placed<'a> {
    inline: &'a Inline,
    context: Context,
    site: Option<&'static Site>,
}

impl Inline {
    /// Appends `more` after a space. An absent or blank value adds nothing.
    pub fn and(mut self, more: impl Into<Inline>) -> Self {
        self.parts.extend(more.into().parts);
        self
    }

    /// Whether this writes nothing.
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub(crate) fn at(&self, context: Context, site: Option<&'static Site>) -> impl Display + '_ {
        let inline = self;
        Placed {
            inline,
            context,
            site,
        }
    }

    pub(crate) fn build(&self, chat: &mut Builder) {
        for (index, (part, _)) in self.parts.iter().enumerate() {
            chat.text(if index > 0 { " " } else { "" });
            match part {
                Part::Text(text) => chat.text(&chars::on_one_line(text)),
                Part::Title(title) => chat.title(title),
                Part::Code(code) => chat.styled(token::Style::Code, "", &chars::on_one_line(code)),
                Part::Link { label, url } => chat.link(label, url),
            }
        }
    }

    fn of(part: Part, site: &'static Site) -> Self {
        let is_blank = match &part {
            Part::Text(value) | Part::Title(value) | Part::Code(value) => chars::is_blank(value),
            Part::Link { label, url } => chars::is_blank(label) && chars::is_blank(url),
        };
        let parts = if is_blank { vec![] } else { vec![(part, site)] };
        Self { parts }
    }
}

impl Display for Inline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.at(Context::Anywhere, None).fmt(f)
    }
}

impl Display for Placed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (part, own_site)) in self.inline.parts.iter().enumerate() {
            if index > 0 {
                f.write_char(' ')?;
            }
            let site = self.site.unwrap_or(own_site);
            match (part, self.context) {
                (Part::Text(text), context) => Escaped::prose(text, context, site).fmt(f),
                (Part::Title(title), _) => Escaped::prose(title, Context::Inline, site).fmt(f),
                (Part::Code(code), Context::Cell) => {
                    Escaped::new(code, Style::CodeCell, site).fmt(f)
                }
                (Part::Code(code), _) => Escaped::new(code, Style::Code, site).fmt(f),
                (Part::Link { label, url }, _) => Link::new(label, url, site).fmt(f),
            }?;
        }
        Ok(())
    }
}

macro_rules! from_displayed {
    ($($source:ty),*) => {$(
        impl From<$source> for Inline {
            fn from(value: $source) -> Self {
                Self::from(value.to_string())
            }
        }
    )*};
}

from_displayed!(&str, &String, Cow<'_, str>, char, f32, f64);
from_displayed!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
);

impl From<String> for Inline {
    fn from(text: String) -> Self {
        Self::of(Part::Text(text), Site::ANY)
    }
}

/// `yes` or `no`.
impl From<bool> for Inline {
    fn from(flag: bool) -> Self {
        Self::from(if flag { "yes" } else { "no" })
    }
}

/// As in `2024-05-01 12:30:00 UTC`.
impl From<SystemTime> for Inline {
    fn from(instant: SystemTime) -> Self {
        Self::from(time::utc(instant))
    }
}

impl From<Escaped<'_>> for Inline {
    fn from(escaped: Escaped<'_>) -> Self {
        let part = match escaped.style {
            Style::Code | Style::CodeCell => Part::Code,
            Style::Prose(Context::Inline) => Part::Title,
            Style::Prose(_) | Style::LinkTitle | Style::FrontMatter => Part::Text,
        };
        Self::of(part(escaped.value.to_owned()), escaped.site)
    }
}

impl From<Link<'_>> for Inline {
    fn from(link: Link<'_>) -> Self {
        let (label, url) = (link.label.to_owned(), link.url.to_owned());
        Self::of(Part::Link { label, url }, link.site)
    }
}

impl<T: Into<Inline>> From<Option<T>> for Inline {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

impl From<&Option<String>> for Inline {
    fn from(value: &Option<String>) -> Self {
        value.as_ref().into()
    }
}

/// A string that may be absent: `&str`, `String`, `Cow<str>`, or an `Option` of or reference to one.
pub trait OptionalText {
    /// The text, which is empty if it is absent.
    fn or_empty(&self) -> &str;
}

impl OptionalText for str {
    fn or_empty(&self) -> &str {
        self
    }
}

impl OptionalText for String {
    fn or_empty(&self) -> &str {
        self
    }
}

impl OptionalText for Cow<'_, str> {
    fn or_empty(&self) -> &str {
        self
    }
}

impl<T: OptionalText> OptionalText for Option<T> {
    fn or_empty(&self) -> &str {
        self.as_ref().map_or("", T::or_empty)
    }
}

impl<T: OptionalText + ?Sized> OptionalText for &T {
    fn or_empty(&self) -> &str {
        T::or_empty(self)
    }
}
