//! Where a word joiner must go to keep an address or a mention from being recognised.
//!
//! Readers look for these in decoded text, so no escape hides them.

/// Schemes that are linked in bare text, whatever follows the colon.
const LINKED_SCHEMES: [&str; 6] = ["http", "https", "ftp", "mailto", "xmpp", "tel"];

pub(super) fn breaks_before(before: &str, c: char) -> bool {
    match c {
        '.' => ends_in_www(before) || is_tail_of("www", before),
        '/' => ends_in_domain(before),
        _ => false,
    }
}

pub(super) fn breaks_after(before: &str, c: char, after: &str) -> bool {
    let next = after.chars().next();
    let number_may_follow = next.is_none_or(|next| next.is_ascii_digit());
    match (c, next) {
        ('@', _) => next != Some(' '),
        ('#', _) => number_may_follow,
        ('-', _) => number_may_follow && (ends_in_word(before, "gh") || is_tail_of("gh", before)),
        (':', Some('/')) => true,
        (':', None) => LINKED_SCHEMES.iter().any(|name| ends_in_word(before, name)),
        // Mattermost links `key:value`.
        (':', Some(next)) => (next.is_alphanumeric() || next == '%') && ends_in_scheme(before),
        // `//host`, unless the colon before it was broken already.
        ('/', Some('/')) => {
            !before.ends_with([':', '/']) && !after.trim_start_matches('/').starts_with(' ')
        }
        _ => false,
    }
}

/// Whether text that follows `value` could finish a `www.` or a `GH-123`.
pub(super) fn ends_in_prefix(value: &str) -> bool {
    ends_in_www(value) || ends_in_word(value, "gh")
}

fn strip_suffix_in_any_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (head, tail) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    tail.eq_ignore_ascii_case(suffix).then_some(head)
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
