//! JSON that is safe to print and fit for a diff.

use std::fmt::Write;

use md_gate_judge::is_unseen;
use serde::Serialize;

/// Indented JSON with a final newline, and `\u` escapes for whatever is invisible or could act.
pub(crate) fn to_json(value: &impl Serialize) -> String {
    made_safe(serde_json::to_string_pretty(value)) + "\n"
}

/// As [`to_json`], on one line.
pub(crate) fn to_json_line(value: &impl Serialize) -> String {
    made_safe(serde_json::to_string(value))
}

fn made_safe(json: serde_json::Result<String>) -> String {
    let json = json.expect("every map in a report has string keys");
    let mut safe = String::with_capacity(json.len() + 1);
    // These occur only inside strings, where the escape means the same.
    for c in json.chars() {
        if is_unseen(c) || (c == '[' && safe.ends_with("##")) {
            let _infallible = write!(safe, "\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}
