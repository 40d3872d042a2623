//! Code spans.

use std::fmt::{self, Write};

use super::context::Context;
use super::prose::Prose;
use crate::chars;
use crate::target::{Parser, Site};

/// Writes `value`, which has no whitespace at either end, between backticks.
pub(crate) fn write_span(out: &mut impl Write, value: &str, site: &Site) -> fmt::Result {
    if value.is_empty() {
        return Ok(());
    }
    let Some(width) = delimiter_width(value, site) else {
        return write_element(out, value, site);
    };
    let padding = if value.contains('`') { " " } else { "" };
    write!(out, "{:`<width$}{padding}", "")?;
    chars::write_verbatim(out, value)?;
    write!(out, "{padding}{:`<width$}", "")
}

/// As [`write_span`], in a table cell.
pub(crate) fn write_in_cell(out: &mut impl Write, value: &str, site: &Site) -> fmt::Result {
    if !value.contains('|') {
        return write_span(out, value, site);
    }
    // Readers disagree on whether `\\|` ends a cell, and old marked knows no escaped pipe at all.
    if value.contains("\\|")
        || site.parser == Parser::OldMarked
        || delimiter_width(value, site).is_none()
    {
        return write_element(out, value, site);
    }
    write_span(out, &value.replace('|', "\\|"), site)
}

/// Writes what backticks cannot hold: as `<code>`, or as text where the tags would show.
pub(crate) fn write_element(out: &mut impl Write, value: &str, site: &Site) -> fmt::Result {
    let (open, close) = match site.reads_tags {
        true => ("<code>", "</code>"),
        false => ("", ""),
    };
    out.write_str(open)?;
    Prose::alone(value, Context::Html, site).write(out)?;
    out.write_str(close)
}

/// The shortest run of backticks that `value` lacks, if there is one under 64.
///
/// "The longest run plus one" fails: cmark-gfm and comrak know no delimiter past 80.
fn delimiter_width(value: &str, site: &Site) -> Option<usize> {
    // kramdown ends a span inside a longer run too.
    if site.has_old_readers {
        return Some(chars::runs(value, b'`').fold(0, usize::max) + 1).filter(|&width| width < 64);
    }
    let taken = chars::runs(value, b'`')
        .filter(|&length| length < 64)
        .fold(0_u64, |taken, length| taken | 1 << length);
    (1..64).find(|width| taken & 1 << width == 0)
}
