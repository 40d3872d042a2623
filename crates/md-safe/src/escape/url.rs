//! Link destinations, and whole links.

use std::fmt::{self, Display};

use super::context::Context;
use super::escaped::Escaped;
use super::url_part::{UrlPart, unsafe_colon};
use crate::chars;
use crate::chat::build::Builder;
use crate::chat::dialect::Place;
use crate::target::Site;

/// A URL, or the end of one, between the parentheses of a link.
///
/// Relative URLs and the schemes `http`, `https` and `mailto` pass. Any other scheme has its colon
/// encoded, which leaves a harmless relative path. A `%` that starts no escape is encoded too. A
/// blank value writes `#`.
///
/// The value may name any host. To fix the host, write it yourself and end it with `/`.
///
/// ```
/// use md_safe::escape::destination;
///
/// assert_eq!(destination("https://a.example/x (1)").to_string(), "https://a.example/x%20%281%29");
/// assert_eq!(destination("javascript:run").to_string(), "javascript%3Arun");
/// ```
pub fn destination(url: &str) -> Destination<'_> {
    Destination::new(url, Site::ANY)
}

/// A link from both its halves.
///
/// If the URL is blank, or has a scheme that [`destination`] does not pass, only the label is
/// written, as text. If the label is blank, the URL takes its place.
///
/// ```
/// use md_safe::escape::link;
///
/// assert_eq!(link("Docs", "/docs").to_string(), "[Docs](/docs)");
/// assert_eq!(link("Docs", "javascript:run()").to_string(), "Docs");
/// ```
pub fn link<'a>(label: &'a str, url: &'a str) -> Link<'a> {
    Link::new(label, url, Site::ANY)
}

/// What [`destination`] returns.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Destination<'a> {
    pub(crate) url: &'a str,
    site: &'static Site,
}

/// What [`link`] returns.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Link<'a> {
    pub(crate) label: &'a str,
    pub(crate) url: &'a str,
    pub(crate) site: &'static Site,
}

impl<'a> Destination<'a> {
    pub(crate) fn new(url: &'a str, site: &'static Site) -> Self {
        let url = chars::trim(url);
        Self { url, site }
    }
}

impl Display for Destination<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = UrlPart {
            url: if self.url.is_empty() { "#" } else { self.url },
            breaks_scheme: unsafe_colon(self.url).is_some(),
            ..UrlPart::default()
        };
        let Some(dialect) = self.site.chat else {
            return part.write(f, self.site);
        };
        let mut url = String::new();
        part.write(&mut url, self.site)?;
        f.write_str(&dialect.spelled(&url, Place::Destination))
    }
}

impl<'a> Link<'a> {
    pub(crate) fn new(label: &'a str, url: &'a str, site: &'static Site) -> Self {
        Self { label, url, site }
    }
}

impl Display for Link<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(text) = Builder::written(self.site, |it| it.link(self.label, self.url)) {
            return f.write_str(&text);
        }
        let target = Destination::new(self.url, self.site);
        let shown = if chars::is_blank(self.label) {
            self.url
        } else {
            self.label
        };
        if target.url.is_empty() || unsafe_colon(target.url).is_some() {
            // The link may be in a cell or a heading, or start a line.
            Escaped::prose(shown, Context::Anywhere, self.site).fmt(f)
        } else {
            let label = Escaped::prose(shown, Context::Label, self.site);
            write!(f, "[{label}]({target})")
        }
    }
}
