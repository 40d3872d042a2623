//! Makes other people's text safe to print: it cannot act on a terminal or on a CI runner.

use std::borrow::Cow;

pub use md_gate_judge::printable;

/// `value` as a Rust string literal, cut short if it is long.
pub fn quoted(value: &str) -> String {
    const LONGEST: usize = 100;
    let start = clip(value, LONGEST);
    let literal = printable(&start.replace('\\', "\\\\").replace('"', "\\\""));
    match start {
        Cow::Borrowed(_) => format!("\"{literal}\""),
        Cow::Owned(_) => format!("\"{literal}\" ({} bytes)", value.len()),
    }
}

pub fn clip(text: &str, most_chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most_chars) {
        Some((cut, _)) => Cow::Owned(format!("{}…", &text[..cut])),
        None => Cow::Borrowed(text),
    }
}

/// The first `start_chars` and last `end_chars` of `text`, with a mark for what is between.
pub fn clip_middle(text: &str, start_chars: usize, end_chars: usize) -> String {
    let end = text.char_indices().rev().take(end_chars).last();
    let (start, end) = text.split_at(end.map_or(text.len(), |(at, _)| at));
    format!("{}{end}", clip(start, start_chars))
}

pub fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few of `names`, and how many more there are.
pub fn listed(names: &[String]) -> String {
    /// More names than this are counted.
    const MOST_NAMES: usize = 8;
    match names.split_at_checked(MOST_NAMES) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
