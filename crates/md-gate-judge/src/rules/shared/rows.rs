//! What a table drops.

use crate::read::Reading;
use crate::tree::NodeRef;

/// The source of the cells that `row` has beyond its table's width, if they hold anything.
pub(in crate::rules) fn surplus_cells<'r>(
    reading: &'r Reading,
    row: NodeRef<'_>,
) -> Option<&'r str> {
    let last_cell_end = row.children().map(|cell| cell.source_range().end).max()?;
    let surplus = reading
        .source()
        .get(last_cell_end..row.source_range().end)?;
    let surplus = surplus.trim_matches(|c: char| c == '|' || c.is_whitespace());
    (!surplus.is_empty()).then_some(surplus)
}
