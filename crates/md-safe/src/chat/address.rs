//! URLs, as chat sites link them.

use std::ops::Range;

use super::dialect::Dialect;

/// A name that ends in one of these is taken for a host. Most other endings are also a file's.
const ENDINGS: [&str; 14] = [
    "com", "org", "net", "edu", "gov", "io", "co", "me", "dev", "app", "info", "xyz", "ru", "gg",
];

fn is_in_host(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '.'
}

/// The host of an `http` or `https` URL, unless it has a user, which would pass for the host.
pub(crate) fn host(url: &str) -> Option<&str> {
    let (scheme, rest) = url.split_once("://")?;
    let host = rest.split(['/', '?', '#']).next()?;
    let name = host.trim_end_matches(|c: char| c.is_ascii_digit());
    let name = name.strip_suffix(':').unwrap_or(host);
    let is_web = ["http", "https"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(scheme));
    let is_name =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| is_in_host(c) || c == '_');
    (is_web && is_name).then_some(host)
}

/// Whether a value may choose `url` for a link.
pub(crate) fn is_linkable(url: &str, dialect: &Dialect) -> bool {
    host(url).is_some() || dialect.links_mail && url.starts_with("mailto:") && url.contains('@')
}

/// Whether a dot between these is the last of a host's name. With `is_strict`, any ending will do.
pub(crate) fn ends_host(before: &str, after: &str, is_strict: bool) -> bool {
    /// The longest name.
    const REACH: usize = 253;
    let rest = after.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
    let ending = &after[..after.len() - rest.len()];
    let goes_on = rest
        .strip_prefix('.')
        .is_some_and(|it| it.starts_with(char::is_alphanumeric));
    if goes_on
        || ending.is_empty()
        || !before.ends_with(|c: char| c.is_alphanumeric() || "-_".contains(c))
    {
        return false;
    }
    let name = before
        .chars()
        .rev()
        .take(REACH)
        .take_while(|&c| is_in_host(c));
    let (head, name) = before.split_at(before.len() - name.map(char::len_utf8).sum::<usize>());
    let is_word = ending.len() > 1 && ending.starts_with(char::is_alphabetic);
    head.ends_with("//")
        || (is_word || name.matches('.').count() == 2) && (is_strict || rest.starts_with('/'))
        || is_word
            && name
                .get(..4)
                .is_some_and(|it| it.eq_ignore_ascii_case("www."))
        || ENDINGS.iter().any(|it| it.eq_ignore_ascii_case(ending))
}

/// Where `text` names a host.
pub(crate) fn hosts(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let dots = text.match_indices('.').map(|it| it.0);
    (dots.filter(move |&at| ends_host(&text[..at], &text[at + 1..], false))).map(|at| {
        let start = text[..at]
            .trim_end_matches(|c: char| c.is_alphanumeric() || c == '-')
            .len();
        let labels = text[..start]
            .chars()
            .rev()
            .take(253)
            .take_while(|&c| is_in_host(c));
        let rest = text[at + 1..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
        start - labels.map(char::len_utf8).sum::<usize>()..text.len() - rest.len()
    })
}
