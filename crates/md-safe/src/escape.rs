//! Escapers for Markdown that could be shown anywhere.
//!
//! Where you know the target, an [`Escaper`](crate::Escaper) changes less.
//!
//! Each function returns a value that implements [`Display`](std::fmt::Display) and allocates
//! nothing. Whatever the input, the output makes no new node, link, image, mention or formula, and
//! holds no control character.
//!
//! # Folding
//!
//! The page shows the value's text, with these changes:
//!
//! - Whitespace at either end is dropped. Line breaks and tabs become a space, except that
//!   [`quote`] keeps the lines and [`fence`] keeps the lines, tabs and indentation.
//! - A control character becomes its picture (`␛`), or `�` if it has none. So does a bidi override.
//! - Outside code, an invisible word joiner (U+2060) goes into each URL, e-mail address, `@name`,
//!   `#123` and `:smile:`, unless a [`Target`](crate::Target) needs none. Use [`code`] for text that people
//!   will copy.

mod bare_url;
mod block;
pub(crate) mod closing;
pub(crate) mod code;
mod commonmark;
mod context;
mod escaped;
mod front_matter;
pub(crate) mod kept;
mod old_marked;
pub(crate) mod pattern;
mod prose;
mod shortcodes;
mod spelling;
pub(crate) mod suspect;
pub(crate) mod title;
mod url;
mod url_part;

pub use block::{Fence, Quote, fence, fence_with_language, quote};
pub(crate) use block::{WIDEST_FENCE, write_code_line};
pub(crate) use context::Context;
pub use escaped::Escaped;
pub(crate) use escaped::Style;
pub(crate) use prose::{Around, Prose};
pub use url::{Destination, Link, destination, link};
pub(crate) use url_part::{UrlPart, unsafe_colon};

use crate::target::Site;

/// Text in a paragraph, a list item or emphasis.
///
/// A blank value writes nothing, so leave out your own delimiters for one.
///
/// ```
/// use md_safe::escape::text;
///
/// assert_eq!(text("Fix login (v2.1), don't retry").to_string(), "Fix login (v2.1), don't retry");
/// assert_eq!(text("*all* of @team").to_string(), r"\*all\* of @&#8288;team");
/// ```
pub fn text(value: &str) -> Escaped<'_> {
    Escaped::prose(value, Context::Text, Site::ANY)
}

/// Text in a table cell.
///
/// ```
/// assert_eq!(md_safe::escape::cell("a|b\nc").to_string(), "a&#124;b c");
/// ```
pub fn cell(value: &str) -> Escaped<'_> {
    // A pipe can start a table from a paragraph, so `text` has to guard against all that a cell does.
    text(value)
}

/// Text in a heading. You write the `#`.
///
/// ```
/// assert_eq!(md_safe::escape::heading("One\n# Two").to_string(), "One # Two");
/// ```
pub fn heading(value: &str) -> Escaped<'_> {
    Escaped::prose(value, Context::Heading, Site::ANY)
}

/// Text between the brackets of a link. A blank value writes `…`, so that the link can be seen.
///
/// ```
/// assert_eq!(md_safe::escape::label("x](y)").to_string(), "x&#93;&#40;y)");
/// ```
pub fn label(value: &str) -> Escaped<'_> {
    Escaped::prose(value, Context::Label, Site::ANY)
}

/// Text inside HTML: in an element such as `<summary>`, a comment, or a quoted attribute that does
/// not hold a URL or a script.
///
/// ```
/// assert_eq!(md_safe::escape::html("</b> *a*").to_string(), "&lt;/b&gt; &#42;a&#42;");
/// ```
pub fn html(value: &str) -> Escaped<'_> {
    Escaped::prose(value, Context::Html, Site::ANY)
}

/// A code span, with its delimiters. A blank value writes nothing.
///
/// In a table use [`code_cell`]. Keep a space between two spans, or their backticks merge;
/// [`Inline`](crate::Inline) does that for you.
///
/// ```
/// assert_eq!(md_safe::escape::code("a`b").to_string(), "`` a`b ``");
/// ```
pub fn code(value: &str) -> Escaped<'_> {
    Escaped::new(value, Style::Code, Site::ANY)
}

/// Code in a table cell, with its delimiters. A blank value writes nothing.
///
/// No spelling of a pipe inside backticks holds in every reader, so a value with a pipe is written
/// as a `<code>` element.
///
/// ```
/// use md_safe::escape::code_cell;
///
/// assert_eq!(code_cell("a*b").to_string(), "`a*b`");
/// assert_eq!(code_cell("a|b").to_string(), "<code>a&#124;b</code>");
/// ```
pub fn code_cell(value: &str) -> Escaped<'_> {
    Escaped::new(value, Style::CodeCell, Site::ANY)
}
