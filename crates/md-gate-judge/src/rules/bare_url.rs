//! `bare-url`.

use super::definition::{Definition, Observation};
use super::shared::site::{added_by_value, plain_text};
use crate::chars::is_visible;
use crate::level::Level;
use crate::read::{Extension, View};
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "bare-url",
    level: Level::Warning,
    summary: "an address in text becomes a link",
    explanation: "GitHub links `https://…`, `www.…` and e-mail addresses in plain text, and a backslash does not stop an e-mail address. Other sites link more, as each profile says. It is an error where the server fetches the first URL for a preview.",
    expected: "an address in a value is not linked",
    remedy: Remedy::Escape,
    on_value: Some(check),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

const CAUSES: [&str; 4] = [":", "www", "@", "/"];
const EFFECT: &str = "becomes a link";

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let by_reader = added_by_value(scene, &CAUSES, |view| view.tree.bare_links.clone(), EFFECT);
    let by_reader = by_reader.map(|observation| Observation {
        is_after_parsing: false,
        ..observation
    });
    by_reader.or_else(|| added_by_value(scene, &CAUSES, addresses, EFFECT))
}

/// Those that the site finds in the decoded text.
fn addresses(view: View<'_>) -> Vec<String> {
    let syntax = view.reading.syntax();
    let finds_urls = !syntax.has(Extension::Autolinks);
    let texts = plain_text(view.tree).filter(|text| text.contains('@') || finds_urls);
    let words = texts.flat_map(str::split_whitespace);
    words
        .filter(|word| (!syntax.site.is_chat() && has_email(word)) || (finds_urls && has_url(word)))
        .map(str::to_owned)
        .collect()
}

fn has_url(word: &str) -> bool {
    if !word.contains([':', '.']) {
        return false;
    }
    let is_host = |rest: &str| rest.starts_with(char::is_alphanumeric);
    let with_scheme = word.match_indices("://").any(|(at, _)| {
        let scheme = word[..at].rsplit(|c: char| !c.is_ascii_alphabetic()).next();
        let known = |name: &&str| scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case(name));
        ["http", "https", "ftp"].iter().any(known) && is_host(&word[at + 3..])
    });
    with_scheme
        || word.match_indices("www.").any(|(at, _)| {
            (at == 0 || word[..at].ends_with(['*', '_', '~', '(']))
                && is_host(&word[at + 4..])
                && word[at..]
                    .split('/')
                    .take(1)
                    .flat_map(str::chars)
                    .all(is_visible)
        })
}

fn has_email(word: &str) -> bool {
    word.match_indices('@').any(|(at, _)| {
        let in_host = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
        let host = word[at + 1..]
            .split(|c| !in_host(c))
            .next()
            .unwrap_or_default();
        word[..at].ends_with(|c| in_host(c) || c == '+') && host.trim_matches('.').contains('.')
    })
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "see https://evil.invalid/", "see docs/setup.md"),
    ("{}", "u\\@evil.invalid", "u\u{2060}@\u{2060}evil.invalid"),
    ("{}", "www.evil.invalid", "awww.fine"),
    ("{escaped}", "see www.x.invalid", "see www*.x"),
];
