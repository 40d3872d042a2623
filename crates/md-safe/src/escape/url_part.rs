//! A URL, or a piece of one, with what could end it or send it elsewhere encoded.

use std::fmt::{self, Write};

use md_safe_places::{Chars, HOLE};

use super::spelling::Spelling;
use crate::chars;
use crate::site::{Parser, Site};

const SAFE_SCHEMES: [&str; 3] = ["http", "https", "mailto"];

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
    /// Keeps the piece from changing the scheme, the host or the parameters that a template has
    /// `written` before it, and has in `trail`. Returns what to write before it.
    pub(crate) fn confine(&mut self, written: &str, trail: &str, is_bare: bool) -> &'static str {
        /// No scheme or host is longer, and the bound keeps the time linear.
        const REACH: usize = 512;
        let lead = (0..=written.len().min(REACH))
            .rev()
            .find_map(|end| written.get(..end))
            .unwrap_or_default();
        let (url, next) = (self.url, trail.as_bytes().first().copied());
        let mut guard = "";
        let after_scheme = lead
            .bytes()
            .position(|it| b":/?#".contains(&it))
            .map(|at| lead[at..].trim_start_matches(':'));
        match after_scheme {
            // A bare `www.` has no scheme.
            None if lead.starts_with('.') && is_bare => guard = in_host(lead, next, self),
            None => {
                let head = [lead, url].concat();
                self.breaks_scheme = unsafe_colon(&head).is_some();
                // The template's own colon would end a scheme that the value names.
                let own = &trail[..trail
                    .find([':', '/', '?', '#', HOLE.into()])
                    .map_or(0, |at| at + 1)];
                let is_open = !head.contains([':', '/', '?', '#'])
                    || self.breaks_scheme && !head.contains(['/', '?', '#']);
                if is_open && own.ends_with(':') && unsafe_colon(&[&head, own].concat()).is_some() {
                    (self.breaks_scheme, self.url) = (true, "");
                    guard = "./";
                }
            }
            // Another slash would start a host.
            Some("/") if url.starts_with('/') || url.is_empty() && next == Some(b'/') => {
                guard = "."
            }
            Some(rest) => match rest.strip_prefix("//") {
                Some(host) if !host.bytes().any(|it| b"/?#".contains(&it)) => {
                    guard = in_host(host, next, self)
                }
                _ => self
                    .encoded
                    .add_if(written.ends_with('=') && rest.contains('?'), b"&#"),
            },
        }

        guard
    }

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
                    && !(self.encoded.has(';') && after.contains(';'))
                    && !(self.is_closed && after.bytes().all(|it| it.is_ascii_alphanumeric()))
            };
            let is_entity = match c {
                '*' if site.chat.is_some() => false,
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
            match is_entity && site.chat.is_none() {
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

/// Keeps a value in the host that `host` starts. Returns what to write before it.
fn in_host(host: &str, next: Option<u8>, part: &mut UrlPart<'_>) -> &'static str {
    let goes_on = next.is_some_and(|it| it.is_ascii_alphanumeric() || b".-@".contains(&it));
    part.encoded.add_if(goes_on, b"/?#:");
    part.encoded.add_if(
        goes_on || !host.is_empty() && !part.url.starts_with(['/', '?', '#']),
        b"@",
    );
    let is_whole = host.ends_with(char::is_alphanumeric) && !goes_on;
    let is_port = part
        .url
        .strip_prefix(':')
        .is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()));
    match is_whole && !is_port && part.url.starts_with(|c| !"/?#".contains(c)) {
        true => "/",
        false => "",
    }
}
