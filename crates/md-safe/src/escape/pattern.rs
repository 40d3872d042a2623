//! Where each pattern has to be broken: before a character, or after it.

use super::shortcodes::SHORTCODES;
use crate::site::Pattern;

/// Schemes that every reader with autolinks knows.
const WEB_SCHEMES: [&str; 3] = ["http", "https", "ftp"];

/// Schemes that are linked in bare text, whatever follows the colon.
const LINKED_SCHEMES: [&str; 6] = ["http", "https", "ftp", "mailto", "xmpp", "tel"];

pub(crate) fn breaks_before(pattern: Pattern, before: &str, c: char, after: &str) -> bool {
    match (pattern, c) {
        (Pattern::WebUrl | Pattern::AnyUrl, '.') => starts_web_url(before, c, after),
        (Pattern::AnyUrl, '/') => ends_in_domain(before),
        _ => false,
    }
}

pub(crate) fn breaks_after(pattern: Pattern, before: &str, c: char, after: &str) -> bool {
    let number_may_follow = after.is_empty() || after.starts_with(|c: char| c.is_ascii_digit());
    match (pattern, c) {
        (Pattern::WebUrl, ':') => starts_web_url(before, c, after),
        (Pattern::AnyUrl, _) => starts_any_url(before, c, after),
        (Pattern::OpenScheme, ':') => after.is_empty() && ends_in_scheme(before),
        (Pattern::Mention, '@') => !after.starts_with(' '),
        (Pattern::IssueNumber, '#') => number_may_follow,
        (Pattern::IssueNumber, '-') => {
            number_may_follow && (ends_in_word(before, "gh") || is_tail_of("gh", before))
        }
        (Pattern::Shortcode, ':') => {
            (after.split_once(':')).is_some_and(|(name, _)| SHORTCODES.binary_search(&name).is_ok())
        }
        (Pattern::Formula, '$') => {
            before.ends_with(|c: char| !c.is_whitespace())
                && !after.starts_with(|c: char| c.is_ascii_digit())
        }
        (Pattern::AnyScheme, ':') => after.starts_with("//") || !before.is_empty() && after == "/",
        (Pattern::MergeRequest, '!') | (Pattern::GitlabReference, '%' | '&' | '$') => {
            number_may_follow
        }
        (Pattern::GitlabReference, '~') => !after.starts_with(' '),
        (Pattern::InlineDiff, '{' | '[') => after.starts_with(['+', '-']),
        (Pattern::Bracket, '[' | ']') | (Pattern::Script, '{') => true,
        (Pattern::QuickAction, '/') | (Pattern::EndOfBlock, '^') => before.is_empty(),
        (Pattern::Admonition, '!') => before.is_empty() && after.starts_with("!!"),
        (Pattern::Script, '<') => !after.starts_with(' '),
        (Pattern::Script, 'i' | 'e') if before.is_empty() => {
            let word = after.split(char::is_whitespace).next();
            matches!((c, word), ('i', Some("mport")) | ('e', Some("xport")))
        }
        _ => false,
    }
}

/// Whether text that follows `value` could finish a `www.` or a `GH-123`.
pub(super) fn may_go_on(pattern: Pattern, value: &str) -> bool {
    match pattern {
        Pattern::WebUrl | Pattern::AnyUrl => ends_in_www(value),
        Pattern::IssueNumber => ends_in_word(value, "gh"),
        _ => false,
    }
}

/// Whether `c` makes an `https://` or a `www.`, or could with the text beside the value.
pub(super) fn starts_web_url(before: &str, c: char, after: &str) -> bool {
    match c {
        '.' => ends_in_www(before) || is_tail_of("www", before),
        'w' | 'W' => after.is_empty() && strip_suffix_in_any_case(before, "ww").is_some(),
        ':' if after.starts_with("//") || "//".starts_with(after) => {
            let ends_scheme = |scheme: &&str| strip_suffix_in_any_case(scheme, before).is_some();
            strip_web_scheme(before).is_some() || WEB_SCHEMES.iter().any(ends_scheme)
        }
        _ => false,
    }
}

pub(super) fn strip_web_scheme(text: &str) -> Option<&str> {
    let strip = |scheme| strip_suffix_in_any_case(text, scheme);
    WEB_SCHEMES.into_iter().find_map(strip)
}

fn starts_any_url(before: &str, c: char, after: &str) -> bool {
    match (c, after.chars().next()) {
        (':', Some('/')) => true,
        (':', None) => LINKED_SCHEMES.iter().any(|name| ends_in_word(before, name)),
        // Mattermost links `key:value`.
        (':', Some(next)) => (next.is_alphanumeric() || next == '%') && ends_in_scheme(before),
        // `//host`, which the next value may finish, unless its colon was broken already.
        ('/', None) => !before.ends_with(|c: char| c.is_alphanumeric() || ":/".contains(c)),
        ('/', Some('/')) => {
            !before.ends_with([':', '/']) && !after.trim_start_matches('/').starts_with(' ')
        }
        _ => false,
    }
}

fn strip_suffix_in_any_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let at = text.len().checked_sub(suffix.len())?;
    let tail = text.get(at..)?;
    tail.eq_ignore_ascii_case(suffix).then(|| &text[..at])
}

fn ends_in_word(text: &str, word: &str) -> bool {
    strip_suffix_in_any_case(text, word)
        .is_some_and(|head| !head.ends_with(|c: char| c.is_ascii_alphanumeric()))
}

/// Whether the whole of `text` finishes a `word` that a neighbouring value began.
fn is_tail_of(word: &str, text: &str) -> bool {
    !text.is_empty() && strip_suffix_in_any_case(word, text).is_some()
}

fn ends_in_www(text: &str) -> bool {
    let unnumbered = text.trim_end_matches(|c: char| c.is_ascii_digit());
    strip_suffix_in_any_case(unnumbered, "www").is_some()
}

/// Times such as `12:30` and `2024-05-01T12:30` are not schemes.
fn ends_in_scheme(text: &str) -> bool {
    let head = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || ".+-".contains(c));
    let word = &text[head.len()..];
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        || word.contains(|c: char| c.is_ascii_lowercase())
}

/// Mattermost links `name.tld/path`, except as the rest of a longer path or URL.
fn ends_in_domain(text: &str) -> bool {
    let head = text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '.' || c == '-');
    let Some((name, tld)) = text[head.len()..].rsplit_once('.') else {
        return false;
    };
    !head.ends_with('/')
        && !name.is_empty()
        && (2..=4).contains(&tld.chars().count())
        && tld.chars().all(char::is_alphabetic)
}
