//! The title of a link.

use std::fmt::{self, Write};

use super::spelling::Spelling;
use crate::chars::{self, NEWLINE_SYMBOL};
use crate::target::Parser;

/// Writes `value` in a title that `end` ends.
pub(crate) fn write(out: &mut impl Write, value: &str, parser: Parser, end: char) -> fmt::Result {
    let is_old = parser == Parser::OldMarked;
    for (at, c) in value.char_indices() {
        let after = &value[at + c.len_utf8()..];
        let spelling = Spelling::folded(&value[..at], c).unwrap_or_else(|| match c {
            '&' if chars::may_be_entity(after) => Spelling::Entity,
            _ if c == end || c == '|' || c == '(' && end == ')' => Spelling::Entity,
            _ if is_old && ("\\\"'()[]<>`*_~$".contains(c) || c == NEWLINE_SYMBOL) => {
                Spelling::Entity
            }
            // cmark-gfm decodes entities first here, so `&#92;` would escape what follows it.
            '\\' => Spelling::Backslash,
            _ => Spelling::Literal,
        });
        spelling.write(out, c)?;
    }
    // cmark-gfm can take even an escaped backslash for an escape of the closing quote.
    if value.ends_with('\\') {
        out.write_char(' ')?;
    }
    Ok(())
}
