//! Where a link leads, as a browser works it out.

use std::fmt;
use std::sync::LazyLock;

use url::Url;

const PAGE_HOST: &str = "this-page.invalid";
const UNSAFE_SCHEMES: [&str; 7] = [
    "javascript",
    "vbscript",
    "livescript",
    "data",
    "file",
    "blob",
    "view-source",
];

/// The scheme, host and port of a destination.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    scheme: String,
    host: String,
    port: Option<u16>,
}

impl Origin {
    /// The origin of `destination`, or `None` if it stays on the page's site or leads nowhere.
    pub fn of(destination: &str) -> Option<Self> {
        static PAGE: LazyLock<Option<Url>> =
            LazyLock::new(|| Url::parse(&format!("https://{PAGE_HOST}/")).ok());
        let url = PAGE.as_ref()?.join(destination).ok()?;
        // An address that is only an e-mail has its host after the `@`.
        let mail_host = url.path().rsplit_once('@').map(|(_, host)| host);
        let mail_host = mail_host.filter(|_| !UNSAFE_SCHEMES.contains(&url.scheme()));
        let host = url.host_str().or(mail_host).unwrap_or_default();
        (host != PAGE_HOST).then(|| Self {
            scheme: url.scheme().to_owned(),
            host: host.to_owned(),
            port: url.port(),
        })
    }

    /// Whether the scheme is `http` or `https`.
    pub fn is_web(&self) -> bool {
        matches!(self.scheme.as_str(), "http" | "https")
    }

    /// Whether the scheme is unsafe in a browser, or is one of `more`.
    pub(crate) fn is_unsafe(&self, more: &[&str]) -> bool {
        (UNSAFE_SCHEMES.iter().chain(more)).any(|it| *it == self.scheme)
    }

    /// Whether the address itself is a script or a page, and leads to none.
    pub(crate) fn is_content(&self) -> bool {
        self.scheme == "data" || self.scheme.ends_with("script")
    }

    /// Whether `value` spells out the domain, and so chose it. A value that only
    /// supplies a subdomain of the formatter's own site does not.
    pub(crate) fn is_named_in(&self, value: &str) -> bool {
        let domain_start = self.host.rmatch_indices('.').nth(1);
        let domain = &self.host[domain_start.map_or(0, |(dot, _)| dot + 1)..];
        domain.contains('.') && value.to_ascii_lowercase().contains(domain)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slashes = if self.is_web() { "//" } else { "" };
        write!(f, "{}:{slashes}{}", self.scheme, self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

/// The start of `destination` that decides its origin, found without parsing it. It errs
/// toward too much: two destinations that start alike by this measure share an origin.
pub(crate) fn deciding_part(destination: &str) -> &str {
    let bytes = destination.as_bytes();
    let after_scheme = ["https://", "http://"]
        .iter()
        .find(|scheme| destination.starts_with(**scheme))
        .map(|scheme| scheme.len());
    let from = after_scheme.unwrap_or(usize::from(bytes.first() == Some(&b'/')));
    let end = (bytes[from..].iter().position(|byte| b"/?#".contains(byte)))
        .map_or(bytes.len(), |at| from + at);
    let first_part = &bytes[from..end];
    let is_odd = |byte: &u8| *byte <= b' ' || *byte == b'\\';
    match after_scheme {
        _ if first_part.iter().any(is_odd) || (from > 0 && first_part.is_empty()) => destination,
        Some(_) => &destination[..end],
        None if first_part.contains(&b':') => destination,
        None => "",
    }
}

pub(crate) fn is_web_scheme(scheme: &str) -> bool {
    scheme.eq_ignore_ascii_case("https") || scheme.eq_ignore_ascii_case("http")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_are_read_as_a_browser_reads_them() {
        let origin = |text| Origin::of(text).map(|origin| origin.to_string());
        for sly in [
            "//e.invalid/x",
            "/\\e.invalid",
            "https://site.example@e.invalid/",
            " HTTPS://E.invalid:443",
        ] {
            assert_eq!(origin(sly).as_deref(), Some("https://e.invalid"), "{sly}");
            assert_ne!(deciding_part(sly), "");
        }
        for local in ["docs/a.md", "#top", "/a/b:c", ""] {
            assert_eq!((origin(local), deciding_part(local)), (None, ""));
        }
        assert!(Origin::of("Java\tScript:x").unwrap().is_unsafe(&[]));
    }
}
