//! A string in YAML or TOML.

use std::fmt::{self, Write};

use crate::chars;

/// Writes `value` in double quotes, with only the escapes that both languages have.
pub(super) fn write(out: &mut impl Write, value: &str) -> fmt::Result {
    let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
    // YAML allows neither.
    let printable = escaped.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    out.write_char('"')?;
    chars::write_verbatim(out, &printable)?;
    out.write_char('"')
}
