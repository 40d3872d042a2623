//! Addresses, and the parts of a masked link.

use std::ops::Range;

use url::Url;

use crate::chars::is_visible;

const SCHEMES: [&str; 6] = [
    "https://",
    "http://",
    "discord://",
    "mailto:",
    "tel:",
    "sms:",
];

pub(super) fn is_address(text: &str) -> bool {
    let after = |scheme: &str| {
        let (start, rest) = text.split_at_checked(scheme.len())?;
        start.eq_ignore_ascii_case(scheme).then_some(rest)
    };
    let rest = SCHEMES.into_iter().find_map(after);
    rest.is_some_and(|it| !it.is_empty() && !it.starts_with('/'))
        && !text.contains(|c| !is_visible(c) || c == '<')
        && !text.split(['?', '#']).take(1).any(|it| it.contains('\\'))
        && Url::parse(text).is_ok()
}

/// The address that `text` starts with, less the marks that end a sentence or a style.
pub(super) fn bare_url(text: &str) -> Option<&str> {
    after_web_scheme(text)?;
    let is_trailing = |c: char| ".,:;\"']*_~|".contains(c);
    let mut depth = 0_usize;
    let end = text.char_indices().find(|(at, c)| {
        let is_stray = *c == ')' && depth == 0;
        depth = (depth + usize::from(*c == '(')).saturating_sub(usize::from(*c == ')'));
        let is_in_url = |c: char| !is_trailing(c) && !c.is_whitespace() && !"<)".contains(c);
        c.is_whitespace() || *c == '<' || (is_stray && !text[at + 1..].starts_with(is_in_url))
    });
    let url = text[..end.map_or(text.len(), |it| it.0)].trim_end_matches(is_trailing);
    is_address(url).then_some(url)
}

fn after_web_scheme(text: &str) -> Option<&str> {
    (text.strip_prefix("https://")).or_else(|| text.strip_prefix("http://"))
}

/// Whether `text` could be taken for an address, so that Discord lets it label no link.
pub(super) fn misleads(text: &str) -> bool {
    let text = text.replace(|c: char| !is_visible(c) && !c.is_whitespace(), "");
    let mut rests =
        (text.match_indices("http")).filter_map(|(at, _)| after_web_scheme(&text[at..]));
    let has_host = |rest: &str| {
        rest.split(['/', ' '])
            .take(1)
            .any(|it| !it.contains(['>', '[']))
    };
    rests.any(|rest| rest.starts_with(is_visible) && has_host(rest))
}

/// The address of the link whose label is followed by the `(` at `start`, and where the link ends.
pub(super) fn destination(source: &str, start: usize) -> Option<(Range<usize>, usize)> {
    let text = source[start..].strip_prefix('(')?;
    let (address, rest) = match text.strip_prefix('<') {
        Some(text) => text.split_once('>')?,
        None => {
            let mut depth = 0;
            text.split_at(text.find(|c: char| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth < 0 || c.is_whitespace()
            })?)
        }
    };
    let spaced = rest.trim_start_matches([' ', '\t']);
    let rest = match spaced
        .strip_prefix('"')
        .filter(|_| spaced.len() < rest.len())
    {
        Some(title) => {
            (title.split_once('"'))
                .filter(|it| !it.0.is_empty() && !misleads(it.0))?
                .1
        }
        None => rest,
    };
    let (first, end) = (
        start + 1 + usize::from(text.starts_with('<')),
        source.len() - rest.len() + 1,
    );
    (rest.starts_with(')') && is_address(address)).then_some((first..first + address.len(), end))
}
