//! Text that no terminal or CI runner acts on.

use std::fmt::Write;

use crate::chars::is_control;

/// `text` on one line, with Rust's escapes for whatever is invisible or could act.
pub fn printable(text: &str) -> String {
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

/// Whether `c` shows as nothing, or as what it is not.
pub fn is_unseen(c: char) -> bool {
    is_control(c)
        || (c.is_whitespace() && !c.is_ascii())
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' | '\u{e0000}'..='\u{e007f}')
}
