//! Makes other people's text safe to print: it cannot act on a terminal or on a CI runner.

use std::borrow::Cow;
use std::fmt::Write;

use md_gate_judge::is_control;

/// `text` on one line, with Rust's escapes for whatever is invisible or could act.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' => shown.extend(c.escape_default()),
            // A GitHub runner obeys `##[command]` anywhere in a line.
            _ if is_unseen(c) || (c == '[' && shown.ends_with("##")) => {
                let _infallible = write!(shown, "{}", c.escape_unicode());
            }
            _ => shown.push(c),
        }
    }
    shown
}

/// `value` as a Rust string literal, cut short if it is long.
pub(crate) fn quoted(value: &str) -> String {
    const LONGEST: usize = 100;
    let start = clip(value, LONGEST);
    let literal = printable(&start.replace('\\', "\\\\").replace('"', "\\\""));
    match start {
        Cow::Borrowed(_) => format!("\"{literal}\""),
        Cow::Owned(_) => format!("\"{literal}\" ({} bytes)", value.len()),
    }
}

pub(super) fn is_unseen(c: char) -> bool {
    is_control(c)
        || (c.is_whitespace() && !c.is_ascii())
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' | '\u{e0000}'..='\u{e007f}')
}

pub(super) fn clip(text: &str, most_chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most_chars) {
        Some((cut, _)) => Cow::Owned(format!("{}…", &text[..cut])),
        None => Cow::Borrowed(text),
    }
}
