//! What to disarm.

use url::{Origin, Url};

use super::limits::Limits;
use super::{Error, Limit, scheme};
use crate::chat::build::Builder;
use crate::target::Target;

/// What [`disarm`](super::disarm) and [`split`](super::split()) let through.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) untrusted: bool,
    pub(super) quiets_mentions: bool,
    /// Whether the site is known to follow CommonMark, so that older readers do not count.
    pub(crate) is_for_commonmark: bool,
    pub(super) limits: Limits,
    origins: Vec<Origin>,
    target: Option<Target>,
}

impl Options {
    /// Disarms images and HTML that could fetch, and leaves links but those to a scheme such as
    /// `javascript:`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to disarm links, autolinks, definitions and bare URLs too.
    pub fn untrusted(mut self, untrusted: bool) -> Self {
        self.untrusted = untrusted;
        self
    }

    /// Whether to keep `@channel`, `@here` and any other `@name` from notifying. The `@` gets a word
    /// joiner after it, or in a URL becomes `%40`. An e-mail address stays as it is.
    pub fn quiet_mentions(mut self, quiet: bool) -> Self {
        self.quiets_mentions = quiet;
        self
    }

    /// Leaves Markdown links, images and bare URLs on this origin live: the same scheme, host and
    /// port. HTML is disarmed whatever it points to.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidOrigin`] unless `origin` is an `http` or `https` URL with no user, path,
    /// query or fragment.
    pub fn allow_origin(mut self, origin: &str) -> Result<Self, Error> {
        let url = Url::parse(origin).ok().filter(|url| {
            matches!(url.scheme(), "http" | "https")
                && url.as_str().strip_suffix('/') == Some(&url.origin().ascii_serialization())
        });
        let invalid = || Error::InvalidOrigin {
            origin: origin.to_owned(),
        };
        self.origins.push(url.ok_or_else(invalid)?.origin());
        Ok(self)
    }

    /// Where the result will be shown. For Telegram, Discord and Slack, the Markdown is turned into
    /// that site's syntax, and no mention in it notifies. Other targets change nothing.
    ///
    /// ```
    /// use md_safe::disarm::{Options, disarm};
    ///
    /// let options = Options::new().target(md_safe::Target::Telegram);
    /// assert_eq!(disarm("# v1.2\n- **New**", &options)?.text(), "*v1\\.2*\n\n• *New*");
    /// # Ok::<(), md_safe::disarm::Error>(())
    /// ```
    pub fn target(mut self, target: Target) -> Self {
        self.target = Some(target);
        self
    }

    pub(super) fn chat(&self) -> Option<Builder> {
        Builder::new(self.target?.site(), Vec::new())
    }

    /// Changes a limit.
    pub fn limit(mut self, limit: Limit, max: usize) -> Self {
        self.limits.set(limit, max);
        self
    }

    /// Checks the limits that have to hold before `source` is parsed.
    pub(crate) fn check_source(&self, source: &str) -> Result<(), Error> {
        self.limits.check_source(source)
    }

    /// Whether a link to `url`, decoded or not, is disarmed unless its origin is allowed.
    pub(crate) fn distrusts(&self, url: &str) -> bool {
        self.untrusted || scheme::is_unsafe(url)
    }

    /// Whether a URL that a parser has decoded is on an allowed origin.
    pub(super) fn allows(&self, url: &str) -> bool {
        !self.origins.is_empty()
            && Url::parse(url).is_ok_and(|url| self.origins.contains(&url.origin()))
    }

    /// The length of the allowed origin that `source` starts with, if it is spelled so plainly that
    /// no reader could find another host there.
    pub(super) fn allowed_prefix(&self, source: &str) -> Option<usize> {
        if self.origins.is_empty() {
            return None;
        }
        let host = ["https://", "http://"].into_iter().find_map(|scheme| {
            let (head, host) = source.split_at_checked(scheme.len())?;
            head.eq_ignore_ascii_case(scheme).then_some(host)
        })?;
        let rest =
            host.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || ".-:".contains(c));
        let after_punctuation = rest.trim_start_matches([')', '>', '.', ',', ';', '"']);
        let host_ends = rest.starts_with(['/', '?', '#'])
            || after_punctuation.is_empty()
            || after_punctuation.starts_with([' ', '\n', '\r']);
        let mut origin = &source[..source.len() - rest.len()];
        if rest.is_empty() || rest.starts_with([' ', '\n', '\r']) {
            origin = origin.trim_end_matches('.');
        }
        (host_ends && self.allows(origin)).then_some(origin.len())
    }
}
