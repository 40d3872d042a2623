//! JSON that is safe to print and fit for a diff.

use std::fmt::Write;

use serde::Serialize;

use super::printable::is_unseen;

/// Indented JSON with a final newline, and `\u` escapes for whatever is invisible or could act.
pub(crate) fn to_json(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("every map in a report has string keys");
    let mut safe = String::with_capacity(json.len() + 1);
    // These occur only inside strings, where the escape means the same.
    for c in json.chars() {
        if is_unseen(c) || (c == '[' && safe.ends_with("##")) {
            let _infallible = write!(safe, "\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe + "\n"
}
