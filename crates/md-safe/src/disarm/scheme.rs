//! Addresses that run a script, or open a page that has no host.

use super::entity;
use crate::chars;

/// Those of the gate's rule `unsafe-scheme`.
const UNSAFE: [&str; 7] = [
    "blob:",
    "data:",
    "file:",
    "javascript:",
    "livescript:",
    "vbscript:",
    "view-source:",
];

const ENTITIES: [(&str, char); 3] = [("colon;", ':'), ("Tab;", '\t'), ("NewLine;", '\n')];

/// Whether some reader could find such a scheme in the address that `source` starts with.
pub(super) fn is_unsafe(source: &str) -> bool {
    // A browser skips white space, and a reader the backslash of an escape and a quote's mark.
    let is_skipped = |c: char| chars::is_space(c) || c.is_control() || c == '\\' || c == '>';
    let address = source.trim_start_matches(is_skipped);
    let mut rest = address.strip_prefix('<').unwrap_or(address);
    let mut read = String::new();
    while let Some((c, after)) = first(rest) {
        rest = after;
        read.extend((!is_skipped(c)).then(|| c.to_ascii_lowercase()));
        if c == ':' || !UNSAFE.iter().any(|scheme| scheme.starts_with(&read)) {
            break;
        }
    }
    UNSAFE.contains(&read.as_str())
}

/// The first character that `source` spells, and what follows it.
fn first(source: &str) -> Option<(char, &str)> {
    let decoded = source.strip_prefix('&').and_then(|rest| {
        // A reader that decodes `&amp;` may leave the next entity to the browser.
        let rest = rest.trim_start_matches("amp;");
        let named = |&(name, c): &(&str, char)| Some((c, rest.strip_prefix(name)?));
        entity::numeric(rest).or_else(|| ENTITIES.iter().find_map(named))
    });
    let mut chars = source.chars();
    decoded.or_else(|| Some((chars.next()?, chars.as_str())))
}
