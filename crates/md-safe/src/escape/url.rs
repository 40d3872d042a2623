//! Link destinations, and whole links.

use std::fmt::{self, Display, Write};

use md_safe_places::Chars;

use super::context::Context;
use super::escaped::Escaped;
use super::spelling::Spelling;
use crate::chars;
use crate::target::{Parser, Site};

const SAFE_SCHEMES: [&str; 3] = ["http", "https", "mailto"];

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

/// Where the colon of an unsafe scheme is.
///
/// Any colon in the first segment counts, however odd the name before it: browsers skip some
/// characters when they read a scheme.
pub(crate) fn unsafe_colon(url: &str) -> Option<usize> {
    let at = url.find([':', '/', '?', '#'])?;
    let (scheme, rest) = url.split_at(at);
    let is_safe = SAFE_SCHEMES.iter().any(|s| s.eq_ignore_ascii_case(scheme));
    (rest.starts_with(':') && !is_safe).then_some(at)
}

impl Display for Destination<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.url.is_empty() {
            return f.write_char('#');
        }
        let part = UrlPart {
            url: self.url,
            breaks_scheme: unsafe_colon(self.url).is_some(),
            ..UrlPart::default()
        };
        part.write(f, self.site)
    }
}

/// A URL, or a piece of one.
#[derive(Default)]
pub(crate) struct UrlPart<'a> {
    pub(crate) url: &'a str,
    /// Whether the colons of its first segment are encoded.
    pub(crate) breaks_scheme: bool,
    /// Whether what follows is known to finish no entity.
    pub(crate) is_closed: bool,
    /// What is encoded here, though a URL may hold it.
    pub(crate) encoded: Chars,
    /// What stays here, though it could end a destination.
    pub(crate) kept: Chars,
}

impl UrlPart<'_> {
    pub(crate) fn write(&self, out: &mut impl Write, site: &Site) -> fmt::Result {
        const PLAIN: Chars = Chars::of(b"-._~:/?#@!$&*+,;=%");
        let is_old = site.parser == Parser::OldMarked;
        let mut encode_colons = self.breaks_scheme;
        let mut written = 0;
        for (at, c) in self
            .url
            .char_indices()
            .filter(|(_, c)| !c.is_alphanumeric())
        {
            let (before, after) = (&self.url[..at], &self.url[at + c.len_utf8()..]);
            encode_colons &= !matches!(c, '/' | '?' | '#');
            let starts_entity = || {
                chars::may_be_entity(after)
                    && !(self.is_closed && after.bytes().all(|it| it.is_ascii_alphanumeric()))
            };
            let is_entity = match c {
                _ if self.encoded.has(c) || c == ':' && encode_colons => false,
                // Mattermost drops a link that has a stray one.
                '%' if !starts_with_hex_pair(after) => false,
                '&' if starts_entity() => true,
                _ if is_old && may_close_emphasis(before, c, after) => true,
                _ if PLAIN.has(c) || self.kept.has(c) => continue,
                // It means something in a URL, and could end the quotes of an attribute.
                _ => c == '\'',
            };
            out.write_str(&self.url[written..at])?;
            written = at + c.len_utf8();
            match is_entity {
                true => Spelling::Entity.write(out, c)?,
                false => percent_encode(out, c)?,
            }
        }
        out.write_str(&self.url[written..])
    }
}

fn starts_with_hex_pair(text: &str) -> bool {
    text.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2
}

/// Whether old marked could close, at `c`, a delimiter that was opened before the link.
fn may_close_emphasis(before: &str, c: char, after: &str) -> bool {
    match c {
        '*' | '$' => true,
        '~' => before.ends_with('~'),
        '_' => !after.starts_with(|c: char| c.is_ascii_alphanumeric()),
        _ => false,
    }
}

fn percent_encode(out: &mut impl Write, c: char) -> fmt::Result {
    c.encode_utf8(&mut [0; 4])
        .bytes()
        .try_for_each(|byte| write!(out, "%{byte:02X}"))
}

impl<'a> Link<'a> {
    pub(crate) fn new(label: &'a str, url: &'a str, site: &'static Site) -> Self {
        Self { label, url, site }
    }
}

impl Display for Link<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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
