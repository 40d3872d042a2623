//! Many objects, one to a row.

use std::fmt::{self, Display};

use crate::inline::{Inline, Place};

/// A table of `N` columns.
///
/// It ends with a blank line, so what follows is never taken for a row. A table with no rows
/// writes nothing.
///
/// ```
/// use md_safe::{Align, Inline, Table, escape};
///
/// let table = Table::new(["Job", "Retries"])
///     .align([Align::Default, Align::Right])
///     .row(["a|b", "none"])
///     .row([Inline::from(escape::code("lint")), 2.into()]);
/// assert_eq!(
///     table.to_string(),
///     "| Job | Retries |\n| --- | ---: |\n| a&#124;b | none |\n| `lint` | 2 |\n\n",
/// );
/// ```
///
/// A row with the wrong number of cells does not compile:
///
/// ```compile_fail,E0308
/// md_safe::Table::new(["Job", "Retries"]).row(["lint"]);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Table<const N: usize> {
    header: [Inline; N],
    alignments: [Align; N],
    rows: Vec<[Inline; N]>,
}

/// How a column's cells are aligned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// As the reader chooses.
    #[default]
    Default,
    /// To the left.
    Left,
    /// In the middle.
    Center,
    /// To the right.
    Right,
}

impl<const N: usize> Table<N> {
    /// A table with these column titles and no rows.
    pub fn new(header: [impl Into<Inline>; N]) -> Self {
        const { assert!(N > 0, "a table needs a column") };
        Self {
            header: header.map(Into::into),
            alignments: [Align::Default; N],
            rows: Vec::new(),
        }
    }

    /// Sets each column's alignment.
    pub fn align(mut self, alignments: [Align; N]) -> Self {
        self.alignments = alignments;
        self
    }

    /// Adds a row. An absent value leaves its cell empty.
    pub fn row(self, cells: [impl Into<Inline>; N]) -> Self {
        self.rows([cells])
    }

    /// Adds a row for each item.
    pub fn rows<T: Into<Inline>>(mut self, rows: impl IntoIterator<Item = [T; N]>) -> Self {
        let rows = rows.into_iter().map(|cells| cells.map(Into::into));
        self.rows.extend(rows);
        self
    }
}

impl<const N: usize> Display for Table<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rows.is_empty() {
            return Ok(());
        }
        write_row(f, self.header.iter().map(|title| title.at(Place::Cell)))?;
        write_row(f, self.alignments.map(Align::delimiter))?;
        for row in &self.rows {
            write_row(f, row.iter().map(|cell| cell.at(Place::Cell)))?;
        }
        writeln!(f)
    }
}

impl Align {
    fn delimiter(self) -> &'static str {
        match self {
            Self::Default => "---",
            Self::Left => ":---",
            Self::Center => ":---:",
            Self::Right => "---:",
        }
    }
}

fn write_row(f: &mut fmt::Formatter<'_>, cells: impl IntoIterator<Item: Display>) -> fmt::Result {
    for cell in cells {
        write!(f, "| {cell} ")?;
    }
    f.write_str("|\n")
}
