//! Bounds that keep a parse small, whatever the document.

use std::time::Duration;

/// How large a document may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes of Markdown.
    pub output_bytes: usize,
    /// Depth of the tree.
    pub nesting: usize,
    /// Table cells, counting those that a parser adds to fill a short row.
    pub table_cells: usize,
    /// Time for one render, and for one parse.
    pub render_time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            output_bytes: 2 << 20,
            nesting: 1000,
            table_cells: 250_000,
            render_time: Duration::from_secs(5),
        }
    }
}

/// A document is past one of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LimitExceeded {
    /// [`Limits::output_bytes`]
    #[error("the Markdown is longer than {0} bytes (`limits.output_bytes`)")]
    OutputBytes(usize),
    /// [`Limits::nesting`]
    #[error("the Markdown nests deeper than {0} levels (`limits.nesting`)")]
    Nesting(usize),
    /// [`Limits::table_cells`]
    #[error("the Markdown has more than {0} table cells (`limits.table_cells`)")]
    TableCells(usize),
    /// [`Limits::render_time`]
    #[error("the Markdown took longer than {0:?} to parse (`limits.render_ms`)")]
    ParseTime(Duration),
}

impl Limits {
    /// Parsers pad short rows, so a small text can ask for gigabytes. This counts, before
    /// parsing, every line that could be a row of the widest delimiter row above it.
    pub(crate) fn check_table_cells(&self, source: &str) -> Result<(), LimitExceeded> {
        if (source.len() / 2).saturating_pow(2) <= self.table_cells {
            return Ok(());
        }
        let (mut cells, mut columns) = (0_usize, 0);
        for line in source.lines() {
            let row = line.trim_start_matches(['>', ' ', '\t']);
            if row.is_empty() && !line.contains('>') {
                columns = 0;
            } else if is_delimiter_row(row) {
                columns = columns.max(row.split('|').filter(|cell| cell.contains('-')).count());
            }
            cells = cells.saturating_add(columns);
        }
        if cells > self.table_cells {
            return Err(LimitExceeded::TableCells(self.table_cells));
        }
        Ok(())
    }
}

pub(crate) fn is_delimiter_row(line: &str) -> bool {
    line.bytes().all(|byte| b"|-: \t\x0b\x0c".contains(&byte))
        && line.contains('|')
        && line.contains('-')
}
