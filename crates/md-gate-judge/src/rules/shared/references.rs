//! Names and numbers that a site links.

use std::ops::Range;

use crate::read::View;
use crate::site::Reference;

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Where `text`, a part of the page of `view`, has a `reference`.
pub(in crate::rules) fn references_in<'t>(
    text: &'t str,
    reference: &'t Reference,
    view: View<'t>,
) -> impl Iterator<Item = Range<usize>> + 't {
    let mark = reference.mark.as_bytes();
    let ends = memchr::memchr_iter(mark[mark.len() - 1], text.as_bytes()).map(|last| last + 1);
    ends.filter_map(move |end| {
        let at = end.checked_sub(mark.len())?;
        let before = text
            .get(..at)
            .filter(|_| text.as_bytes()[at..end].eq_ignore_ascii_case(mark))?;
        let name = text[end..].split(|c| !is_in_word(c)).next()?;
        let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
        // `&#1` is the start of an entity that shows.
        if name.is_empty() || (reference.takes_number && (!is_number || before.ends_with('&'))) {
            return None;
        }
        let start = match before.ends_with(is_in_word) {
            true => repository_start(before).filter(|_| reference.takes_repository)?,
            false => at,
        };
        let found = start..end + name.len();
        let mut urls = view.tree.bare_links.iter();
        let word = text[..end].rsplit(char::is_whitespace).next()?;
        let is_in_url = urls.any(|url| url.contains(&text[found.clone()])) && word.contains("://");
        (!is_in_url).then_some(found)
    })
}

/// Where the `owner/repo` starts that `text` ends in.
fn repository_start(text: &str) -> Option<usize> {
    let is_in_name = |c: char| is_in_word(c) || "-.".contains(c);
    let owner = text.trim_end_matches(is_in_name).strip_suffix('/')?;
    let start = owner.trim_end_matches(is_in_name).len();
    (start < owner.len()).then_some(start)
}
