//! Links and images in square brackets.

use std::ops::Range;

use super::block::Definitions;

pub(super) struct Link<'t> {
    pub(super) is_image: bool,
    pub(super) label: Range<usize>,
    pub(super) address: &'t str,
    pub(super) title: &'t str,
    pub(super) length: usize,
}

impl<'t> Link<'t> {
    /// The one that `text` starts with.
    pub(super) fn at(text: &'t str, definitions: &Definitions<'t>) -> Option<Self> {
        let is_image = text.starts_with('!');
        let inside = text[usize::from(is_image)..].strip_prefix('[')?;
        let start = text.len() - inside.len();
        let link = |label: &str, [address, title]: [&'t str; 2], rest: &str| Self {
            is_image,
            label: start..start + label.len(),
            address,
            title,
            length: text.len() - rest.len(),
        };
        let defined = |name: &str| {
            let words: Vec<&str> = name.split_whitespace().collect();
            definitions.get(&words.join(" ").to_lowercase()).copied()
        };
        let labels = || {
            [true, false]
                .into_iter()
                .filter_map(|pairs| split_label(inside, pairs))
        };
        let inline = labels().find_map(|(label, rest)| {
            let (target, rest) = split_target(rest.strip_prefix('(')?)?;
            Some(link(label, address_and_title(target), rest))
        });
        let named = || {
            let full = labels().find_map(|(label, rest)| {
                Some((label, split_name(rest.trim_start().strip_prefix('[')?)?))
            });
            let short = || split_name(inside).map(|(label, rest)| (label, ("", rest)));
            let (label, (name, rest)) = full.or_else(short)?;
            let target = defined(if name.is_empty() { label } else { name })?;
            Some(link(label, target, rest))
        };
        inline.or_else(named)
    }
}

/// Whether the client cannot decode `address`, and so shows only the label.
pub(super) fn has_stray_percent(address: &str) -> bool {
    let mut rests = address.split('%').skip(1);
    rests.any(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() < 2)
}

/// A label and what follows its `]`. It may hold one level of brackets, and no lone backtick. A run
/// of several backticks either `pairs` with the next, or stands alone.
fn split_label(text: &str, pairs: bool) -> Option<(&str, &str)> {
    let mut rest = text;
    loop {
        let at = rest.find(['[', ']', '\\', '`'])?;
        let after = &rest[at + 1..];
        rest = match rest.as_bytes()[at] {
            b']' => return Some((&text[..text.len() - after.len() - 1], after)),
            b'[' => split_name(after)?.1,
            b'\\' => after.strip_prefix(|c| c != '\n')?,
            _ if !pairs && after.starts_with('`') => after.trim_start_matches('`'),
            _ => (after.trim_start_matches('`').split_once('`')?.1).trim_start_matches('`'),
        };
    }
}

/// A label with no bracket in it, and what follows its `]`.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let mut rest = text;
    loop {
        let at = rest.find(['[', ']', '\\'])?;
        let after = &rest[at + 1..];
        rest = match rest.as_bytes()[at] {
            b']' => return Some((&text[..text.len() - after.len() - 1], after)),
            b'[' => return None,
            _ => after.strip_prefix(|c| c != '\n')?,
        };
    }
}

/// What stands before the closing parenthesis, and after it. No backslash hides one.
fn split_target(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    for (at, mark) in text.match_indices(['(', ')']) {
        match (mark, depth) {
            (")", 0) => return Some((&text[..at], &text[at + 1..])),
            (")", _) => depth -= 1,
            (_, 2) => return None,
            _ => depth += 1,
        }
    }
    None
}

/// An address may have spaces.
fn address_and_title(target: &str) -> [&str; 2] {
    let target = target.trim();
    let target = target.strip_prefix('<').unwrap_or(target);
    let titled = target.strip_suffix(['"', '\'']).and_then(|open| {
        let mut quotes = open.match_indices(['"', '\'']).map(|(at, _)| at);
        let at = quotes.find(|at| open[..*at].ends_with(char::is_whitespace))?;
        Some((open[..at].trim_end(), &open[at + 1..]))
    });
    let (address, title) = titled.unwrap_or((target, ""));
    [address.strip_suffix('>').unwrap_or(address), title]
}
