//! Addresses that link with no brackets, or with angle brackets.

use super::line::is_word;

/// Those that a server links unless it is given more.
const SCHEMES: [&str; 5] = ["http", "https", "ftp", "mailto", "tel"];

/// These are part of an address only if more of it follows.
const PUNCTUATION: &str = "`![]{;:'\",<>?«»“”‘’";

fn is_in_scheme(c: char) -> bool {
    c.is_ascii_alphanumeric() || ".+-".contains(c)
}

/// The address in the `<…>` that `text` starts with.
pub(super) fn bracketed(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('<')?;
    let end = inside.find([' ', '>'])?;
    let address = Some(&inside[..end]).filter(|_| inside[end..].starts_with('>'))?;
    let has_inside =
        |mark: &str| (address.match_indices(mark)).any(|(at, _)| at > 0 && at + mark.len() < end);
    let is_www = after_www(address).is_some_and(|rest| !rest.is_empty());
    (has_inside("@") || has_inside(":/") || is_www).then_some(address)
}

/// The bare address that `text` starts with.
pub(super) fn bare(text: &str) -> Option<&str> {
    let mut starts = [after_scheme, after_www, after_domain].into_iter();
    let rest = starts.find_map(|after_start| after_piece(after_start(text)?))?;
    let rest = std::iter::successors(Some(rest), |rest| after_piece(rest)).last()?;
    let address = text[..text.len() - rest.len()].trim_end_matches(|c| "?!.,:*_~'\"".contains(c));
    // The client takes the first word before any colon for the scheme.
    let heads = address.match_indices(':').map(|(at, _)| &address[..at]);
    let mut schemes = heads.filter_map(|head| head.rsplit(|c| !is_in_scheme(c)).next());
    let scheme = schemes.find(|scheme| !scheme.is_empty());
    (!address.is_empty() && scheme.is_none_or(|it| SCHEMES.contains(&it))).then_some(address)
}

/// Whether the client looks for an address at `text`, which follows `previous` in plain text.
pub(super) fn may_start(previous: char, text: &str) -> bool {
    let is_lower = |c: char| is_in_scheme(c) && !c.is_ascii_uppercase();
    let length = text.chars().take(33).take_while(|c| is_lower(*c)).count();
    !is_word(previous)
        && text.starts_with(|c: char| c.is_ascii_lowercase())
        && (text.starts_with("www")
            || (2..=32).contains(&length) && text[length..].starts_with(':'))
}

fn after_scheme(text: &str) -> Option<&str> {
    (text.strip_prefix(|c: char| c.is_ascii_alphabetic())?)
        .trim_start_matches(is_in_scheme)
        .strip_prefix(':')?
        .strip_prefix(|c: char| c.is_alphanumeric() || "/%".contains(c))
}

fn after_www(text: &str) -> Option<&str> {
    let number = text.strip_prefix("www")?;
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix('.')
        .filter(|_| number.len() - rest.len() <= 3)
}

fn after_domain(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || ".-".contains(c));
    let (name, ending) = text[..text.len() - rest.len()].rsplit_once('.')?;
    let is_ending =
        (2..=4).contains(&ending.chars().count()) && ending.chars().all(char::is_alphabetic);
    rest.strip_prefix('/')
        .filter(|_| is_ending && !name.is_empty())
}

/// What follows one more character of an address, or one pair of parentheses in it.
fn after_piece(text: &str) -> Option<&str> {
    let ends = |c: char| c.is_whitespace() || "()<>".contains(c);
    let is_wide_mark = |c| matches!(c, '、' | '。' | '「'..='】' | '！'..='／' | '：'..='＠' | '［'..='｀' | '｛'..='～');
    let mut chars = text.chars();
    match chars.next()? {
        '(' => {
            let mut rest = chars.as_str().trim_start_matches(|c| !ends(c));
            while let Some(inner) = rest.strip_prefix('(') {
                let inner = inner
                    .strip_prefix(|c| !ends(c))?
                    .trim_start_matches(|c| !ends(c));
                rest = inner.strip_prefix(')')?.trim_start_matches(|c| !ends(c));
            }
            rest.strip_prefix(')')
        }
        c if PUNCTUATION.contains(c) => {
            Some(chars.as_str()).filter(|it| it.starts_with(|c| !ends(c)))
        }
        c => (!ends(c) && !is_wide_mark(c)).then_some(chars.as_str()),
    }
}
