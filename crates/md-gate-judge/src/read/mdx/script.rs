//! Finds where JavaScript ends.

use markdown::{MdxExpressionKind, MdxSignal};

/// Whether `script` ends here: an expression of this `kind`, or with none a block of imports and
/// exports. A script that is not parsed is only scanned, which sees no syntax error.
#[cfg_attr(not(feature = "mdx-js"), expect(unused_variables))]
pub(super) fn signal(script: &str, kind: Option<&MdxExpressionKind>) -> MdxSignal {
    #[cfg(feature = "mdx-js")]
    if let Some(signal) = super::swc::signal(script, kind) {
        return signal;
    }
    let reason = "the JavaScript is never closed";
    match is_complete(script) {
        true => MdxSignal::Ok,
        false => MdxSignal::Eof(reason.into(), Box::default(), Box::default()),
    }
}

/// Whether `script` leaves no bracket, string or comment open.
fn is_complete(script: &str) -> bool {
    let (mut depth, mut rest) = (0_usize, script);
    while let Some(at) = rest.find(['{', '}', '(', ')', '[', ']', '"', '\'', '`', '/']) {
        let (mark, after) = (char::from(rest.as_bytes()[at]), &rest[at + 1..]);
        // An apostrophe in the text of a component opens no string.
        let is_in_word = rest[..at].ends_with(char::is_alphanumeric);
        let skipped = match mark {
            '"' | '`' => after_string(after, mark),
            '\'' if !is_in_word => after_string(after, mark),
            '/' if after.starts_with('*') => after[1..].split_once("*/").map(|(_, rest)| rest),
            '/' if after.starts_with('/') && !rest[..at].ends_with(':') => {
                Some(after.split_once('\n').map_or("", |(_, rest)| rest))
            }
            _ => {
                depth += usize::from("{([".contains(mark));
                depth = depth.saturating_sub(usize::from("})]".contains(mark)));
                Some(after)
            }
        };
        match skipped {
            Some(after) => rest = after,
            None => return false,
        }
    }
    depth == 0
}

fn after_string(inside: &str, quote: char) -> Option<&str> {
    let mut chars = inside.chars();
    loop {
        match chars.next()? {
            '\\' => drop(chars.next()),
            c if c == quote => return Some(chars.as_str()),
            _ => {}
        }
    }
}
