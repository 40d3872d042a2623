//! Link destinations, and whole links.

use std::fmt::{self, Display, Write};

use super::prose;
use crate::chars;

const SAFE_SCHEMES: [&str; 3] = ["http", "https", "mailto"];

/// A URL, or the end of one, between the parentheses of a link.
///
/// Relative URLs and the schemes `http`, `https` and `mailto` pass. Any other scheme has its colon
/// encoded, which leaves a harmless relative path. A blank value writes `#`.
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
    let url = chars::trim(url);
    Destination { url }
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
    Link { label, url }
}

/// What [`destination`] returns.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Destination<'a> {
    url: &'a str,
}

/// What [`link`] returns.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Link<'a> {
    pub(crate) label: &'a str,
    pub(crate) url: &'a str,
}

impl Destination<'_> {
    /// Where the colon of an unsafe scheme is.
    ///
    /// Any colon in the first segment counts, however odd the name before it: browsers skip some
    /// characters when they read a scheme.
    fn unsafe_colon(&self) -> Option<usize> {
        let at = self.url.find([':', '/', '?', '#'])?;
        let (scheme, rest) = self.url.split_at(at);
        let is_safe = SAFE_SCHEMES.iter().any(|s| s.eq_ignore_ascii_case(scheme));
        (rest.starts_with(':') && !is_safe).then_some(at)
    }
}

impl Display for Destination<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.url.is_empty() {
            return f.write_char('#');
        }
        let mut encode_colons = self.unsafe_colon().is_some();
        for (at, c) in self.url.char_indices() {
            let (before, after) = (&self.url[..at], &self.url[at + c.len_utf8()..]);
            encode_colons &= !matches!(c, '/' | '?' | '#');
            match c {
                ':' if encode_colons => percent_encode(f, c)?,
                '&' if chars::may_be_entity(after) => prose::write_entity(f, c)?,
                // These mean something in a URL, and could close a delimiter opened before the link.
                '*' | '$' | '\'' => prose::write_entity(f, c)?,
                '~' if before.ends_with('~') => prose::write_entity(f, c)?,
                '_' if !after.starts_with(|c: char| c.is_ascii_alphanumeric()) => {
                    prose::write_entity(f, c)?;
                }
                _ if c.is_alphanumeric() || "-._~:/?#@!&+,;=%".contains(c) => f.write_char(c)?,
                _ => percent_encode(f, c)?,
            }
        }
        Ok(())
    }
}

fn percent_encode(out: &mut impl Write, c: char) -> fmt::Result {
    c.encode_utf8(&mut [0; 4])
        .bytes()
        .try_for_each(|byte| write!(out, "%{byte:02X}"))
}

impl Display for Link<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = destination(self.url);
        let shown = if chars::is_blank(self.label) {
            self.url
        } else {
            self.label
        };
        if target.url.is_empty() || target.unsafe_colon().is_some() {
            super::text(shown).fmt(f)
        } else {
            write!(f, "[{}]({target})", super::label(shown))
        }
    }
}
