//! A table whose columns are known only at run time.

use std::fmt::{self, Display};

use crate::chat::build::Builder;
use crate::escape::Context;
use crate::inline::Inline;
use crate::target::{Site, Target};

/// A [`Table`](crate::Table) whose columns are known only at run time.
///
/// It is as wide as its header or its longest row, so that no cell is lost. Shorter rows are padded.
///
/// ```
/// use md_safe::{DynTable, Target};
///
/// let columns = vec!["name", "type"];
/// let table = DynTable::new(columns).target(Target::Model).row(["a|b"]);
/// assert_eq!(table.to_string(), "| name | type |\n| --- | --- |\n| a\\|b |  |\n\n");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct DynTable {
    header: Vec<Inline>,
    alignments: Vec<Align>,
    rows: Vec<Vec<Inline>>,
    site: Option<&'static Site>,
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

impl DynTable {
    /// A table with these column titles and no rows.
    pub fn new(header: impl IntoIterator<Item = impl Into<Inline>>) -> Self {
        Self {
            header: header.into_iter().map(Into::into).collect(),
            alignments: Vec::new(),
            rows: Vec::new(),
            site: None,
        }
    }

    /// Escapes every cell for `target`, as an [`Escaper`](crate::Escaper) does.
    pub fn target(mut self, target: Target) -> Self {
        self.site = Some(target.site());
        self
    }

    /// Sets the alignment of the first columns.
    pub fn align(mut self, alignments: impl IntoIterator<Item = Align>) -> Self {
        self.alignments = alignments.into_iter().collect();
        self
    }

    /// Adds a row. An absent value leaves its cell empty.
    pub fn row(mut self, cells: impl IntoIterator<Item = impl Into<Inline>>) -> Self {
        self.rows.push(cells.into_iter().map(Into::into).collect());
        self
    }

    /// Adds a row for each item.
    pub fn rows(
        self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Inline>>>,
    ) -> Self {
        rows.into_iter().fold(self, Self::row)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty() || self.width() == 0
    }

    /// Writes the table, for the site of the card around it if that has one.
    pub(crate) fn write(
        &self,
        f: &mut fmt::Formatter<'_>,
        site: Option<&'static Site>,
    ) -> fmt::Result {
        if self.is_empty() {
            return Ok(());
        }
        let (width, site, blank) = (self.width(), site.or(self.site), Inline::default());
        if let Some(text) = site.and_then(|it| Builder::written(it, |chat| self.build(chat))) {
            return f.write_str(&text);
        }
        let write_cells = |f: &mut fmt::Formatter<'_>, cells: &[Inline]| {
            let cell = |at| cells.get(at).unwrap_or(&blank).at(Context::Cell, site);
            write_row(f, (0..width).map(cell))
        };
        let alignment = |at| self.alignments.get(at).copied().unwrap_or(Align::Default);
        write_cells(f, &self.header)?;
        write_row(f, (0..width).map(alignment).map(Align::delimiter))?;
        self.rows.iter().try_for_each(|row| write_cells(f, row))?;
        writeln!(f)
    }

    pub(crate) fn build(&self, chat: &mut Builder) {
        let cell = |inline: &Inline| {
            let mut cell = chat.inner();
            inline.build(&mut cell);
            cell.finish()
        };
        let rows = [&self.header].into_iter().chain(&self.rows);
        let rows = Vec::from_iter(rows.map(|row| row.iter().map(cell).collect()));
        if !self.is_empty() {
            chat.table(rows);
            chat.end_block();
        }
    }

    fn width(&self) -> usize {
        let widths = self.rows.iter().map(Vec::len);
        widths.fold(self.header.len(), usize::max)
    }
}

impl Display for DynTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, None)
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

fn write_row(f: &mut fmt::Formatter<'_>, cells: impl Iterator<Item = impl Display>) -> fmt::Result {
    for cell in cells {
        write!(f, "| {cell} ")?;
    }
    f.write_str("|\n")
}
