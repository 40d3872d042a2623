//! Many objects, one to a row.

use std::fmt::{self, Display};

use crate::dyn_table::{Align, DynTable};
use crate::inline::Inline;
use crate::target::Target;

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
pub struct Table<const N: usize>(pub(crate) DynTable);

impl<const N: usize> Table<N> {
    const HAS_A_COLUMN: () = assert!(N > 0, "a table needs a column");

    /// A table with these column titles and no rows.
    pub fn new(header: [impl Into<Inline>; N]) -> Self {
        let () = Self::HAS_A_COLUMN;
        Self(DynTable::new(header))
    }

    /// Escapes every cell for `target`, as an [`Escaper`](crate::Escaper) does.
    pub fn target(self, target: Target) -> Self {
        Self(self.0.target(target))
    }

    /// Sets each column's alignment.
    pub fn align(self, alignments: [Align; N]) -> Self {
        Self(self.0.align(alignments))
    }

    /// Adds a row. An absent value leaves its cell empty.
    pub fn row(self, cells: [impl Into<Inline>; N]) -> Self {
        Self(self.0.row(cells))
    }

    /// Adds a row for each item.
    pub fn rows<T: Into<Inline>>(self, rows: impl IntoIterator<Item = [T; N]>) -> Self {
        Self(self.0.rows(rows))
    }
}

impl<const N: usize> Display for Table<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
