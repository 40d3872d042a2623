//! A piece of a page.

use std::fmt::{self, Display};

use super::error::Error;
use super::page::Page;
use super::value::{Value, sealed::Sealed};
use super::write;
use crate::escaper::Escaper;
use crate::target::Site;

/// Markdown whose values are not escaped yet. [`markdown!`](crate::markdown) makes one.
///
/// In another template, its values are escaped for the place where they end up, once. Displayed by
/// itself it is safe at the margin, and as a table's row if it starts with a pipe.
///
/// ```
/// use md_safe::{Escaper, Target, markdown};
///
/// let md = Escaper::new(Target::Github);
/// let code = markdown!(md, "`{}`", "a|b");
/// assert_eq!(code.to_string(), "`a|b`");
/// assert_eq!(markdown!(md, "| {code} |").to_string(), r"| `a\|b` |");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Markdown {
    pub(super) page: Page,
    pub(super) site: &'static Site,
}

impl Markdown {
    /// Appends a value, or another fragment. This one's target wins.
    pub fn push(&mut self, value: impl Value) {
        value.append_to(&mut self.page, Escaper { site: self.site });
    }

    /// Appends Markdown of your own, which is not escaped.
    pub fn push_trusted(&mut self, markdown: &str) {
        self.page.push_text(markdown);
    }

    /// Whether it has no text, and no value that is not empty.
    pub fn is_empty(&self) -> bool {
        self.page.size() == self.page.count()
    }

    /// The page, with each value written for its place.
    ///
    /// # Errors
    ///
    /// [`Error::UnsafePlace`] if the template has a value where none can be safe. Displaying such a
    /// page writes `�` for that value.
    pub fn render(&self) -> Result<String, Error> {
        let (text, error) = write::page(&self.page, self.site);
        error.map_or(Ok(text), Err)
    }
}

impl Display for Markdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&write::page(&self.page, self.site).0)
    }
}

impl From<Markdown> for String {
    fn from(markdown: Markdown) -> Self {
        write::page(&markdown.page, markdown.site).0
    }
}

impl<V: Value> Extend<V> for Markdown {
    fn extend<I: IntoIterator<Item = V>>(&mut self, values: I) {
        values.into_iter().for_each(|value| self.push(value));
    }
}

impl Value for Markdown {}

impl Sealed for Markdown {
    fn append_to(&self, page: &mut Page, _: Escaper) {
        page.push_page(&self.page);
    }
}
