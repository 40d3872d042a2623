//! Code spans.

use std::fmt::{self, Write};

use super::prose::{self, Context};
use crate::chars::{self, NEWLINE_SYMBOL};

/// Writes `value`, which has no whitespace at either end, between backticks.
pub(super) fn write_span(out: &mut impl Write, value: &str) -> fmt::Result {
    if value.is_empty() {
        return Ok(());
    }
    let Some(width) = delimiter_width(value) else {
        return write_element(out, value);
    };
    let padding = if value.contains('`') { " " } else { "" };
    write!(out, "{:`<width$}{padding}", "")?;
    for (index, line) in chars::lines(value).enumerate() {
        if index > 0 {
            out.write_char(' ')?;
        }
        for c in line.chars() {
            out.write_char(match c {
                '\t' | NEWLINE_SYMBOL => ' ',
                _ => chars::stand_in(c).unwrap_or(c),
            })?;
        }
    }
    write!(out, "{padding}{:`<width$}", "")
}

/// Writes `value` as `<code>`, for what backticks cannot hold.
pub(super) fn write_element(out: &mut impl Write, value: &str) -> fmt::Result {
    out.write_str("<code>")?;
    prose::write(out, value, Context::Html)?;
    out.write_str("</code>")
}

/// The shortest run of backticks that `value` lacks, if there is one under 64.
///
/// "The longest run plus one" fails: cmark-gfm and comrak know no delimiter past 80.
fn delimiter_width(value: &str) -> Option<usize> {
    let taken = chars::runs(value, b'`')
        .filter(|&length| length < 64)
        .fold(0_u64, |taken, length| taken | 1 << length);
    (1..64).find(|width| taken & 1 << width == 0)
}
