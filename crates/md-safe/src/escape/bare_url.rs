//! URLs that are left to link to themselves.
//!
//! A reader takes everything up to the next space into such a link, backslashes and backticks
//! included. So a URL stays bare only if a space follows it in the value, with no escape between.
//! Any other is closed with `<` and `>`, or escaped so that it does not link.

use std::ops::Range;

use super::pattern;

/// The URL whose scheme ends at `colon`, if `<` and `>` can go around it.
pub(super) fn closable(text: &str, colon: usize) -> Option<Range<usize>> {
    let head = pattern::strip_web_scheme(&text[..colon])?;
    let host = text[colon..].strip_prefix("://")?;
    // After a backslash, the `<` would be escaped.
    if head.ends_with(|c: char| c.is_alphanumeric() || c == '\\')
        || !host.starts_with(char::is_alphanumeric)
    {
        return None;
    }
    let start = head.len();
    let mut ends = text[start..].char_indices().map(|(at, c)| (start + at, c));
    let end = ends.find(|&(at, c)| ends_url(c, &text[at + c.len_utf8()..]));
    let url = &text[start..end.map_or(text.len(), |(at, _)| at)];
    Some(start..start + without_punctuation(url).len())
}

fn ends_url(c: char, after: &str) -> bool {
    match c {
        // Readers disagree on whether an entity is decoded in an autolink.
        '&' => {
            let name = after.strip_prefix('#').unwrap_or(after);
            name.trim_start_matches(|c: char| c.is_ascii_alphanumeric())
                .starts_with(';')
        }
        _ => !c.is_alphanumeric() && !"-._~:/?#@!$'()*+,;=%".contains(c),
    }
}

/// `url` without the punctuation of the sentence around it.
fn without_punctuation(url: &str) -> &str {
    let closers = url.matches(')').count();
    let mut unopened = closers.saturating_sub(url.matches('(').count());
    url.trim_end_matches(|c| match c {
        ')' if unopened > 0 => {
            unopened -= 1;
            true
        }
        _ => ".,:;!?'*_~(".contains(c),
    })
}
