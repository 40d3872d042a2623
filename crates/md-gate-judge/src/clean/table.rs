//! `broken-table` and `absorbed-line`.

use super::{Sighting, content, lines_of};
use crate::chars::excerpt;
use crate::limits::is_delimiter_row;
use crate::read::Reading;
use crate::rule::Rule;
use crate::tree::{Kind, NodeRef, Tree};

pub(super) fn check(reading: &Reading, tree: &Tree) -> Vec<Sighting> {
    let mut found = Vec::new();
    for node in tree.nodes().filter(|node| !node.is_html()) {
        match node.kind() {
            Kind::Paragraph | Kind::Heading => found.extend(rows_without_table(reading, node)),
            Kind::Table => {
                found.extend(bad_rows(reading, node));
                found.extend(ended_by_list(reading, node));
            }
            _ => {}
        }
    }
    found
}

/// Pipe rows that the reader left as text.
fn rows_without_table(reading: &Reading, block: NodeRef<'_>) -> Option<Sighting> {
    let is_plain = |node: &NodeRef<'_>| !node.is_within(Kind::is_code);
    let shows_pipe = |node: NodeRef<'_>| node.kind() == Kind::Text && node.literal().contains('|');
    block
        .descendants()
        .find(|node| shows_pipe(*node) && is_plain(node))?;

    let code: Vec<_> = (block.descendants().filter(|node| node.kind() == Kind::Code))
        .map(NodeRef::source_range)
        .collect();
    let lines: Vec<(usize, &str)> = lines_of(reading, block)
        .filter(|(at, _)| {
            let next_span = code.get(code.partition_point(|span| span.end <= *at));
            next_span.is_none_or(|span| span.start >= *at)
        })
        .map(|(at, line)| (at, content(line)))
        .collect();
    let is_row = |line: &str| line.starts_with('|') && line.ends_with('|') && line.len() > 1;
    lines.iter().enumerate().find_map(|(index, &(at, line))| {
        let next = lines.get(index + 1).map_or("", |(_, next)| next);
        let observed = if line.contains('|') && is_delimiter_row(next) {
            match (cells(line), cells(next)) {
                (header, delimiter) if header == delimiter => "these rows form no table".to_owned(),
                (header, delimiter) => format!(
                    "the header has {header} cells and the delimiter row {delimiter}, so there is no table"
                ),
            }
        } else if is_row(line) && (is_row(next) || (cells(line) > 1 && line.contains(" | "))) {
            format!("{} is in no table, and shows with its pipes", excerpt(line))
        } else {
            return None;
        };
        Some((Rule::BrokenTable, at, observed))
    })
}

fn cells(row: &str) -> usize {
    let inner = row.strip_prefix('|').unwrap_or(row);
    let inner = inner.strip_suffix('|').unwrap_or(inner);
    inner.matches('|').count() + 1 - inner.matches("\\|").count()
}

fn bad_rows<'a>(reading: &'a Reading, table: NodeRef<'a>) -> impl Iterator<Item = Sighting> {
    let text = |row| reading.source_of(row).trim();
    let header = table.children().next().map_or("", text);
    let delimiter = lines_of(reading, table)
        .nth(1)
        .map_or("", |(_, line)| content(line));
    let has_outer_pipes = header.starts_with('|') && delimiter.starts_with('|');
    table.children().skip(1).filter_map(move |row| {
        let (line, at) = (text(row), row.source_range().start);
        let is_prose = if has_outer_pipes {
            !line.starts_with('|') && !line.ends_with('|')
        } else {
            !line.contains('|') && row.children().nth(1).is_some()
        };
        if is_prose {
            let observed = format!("{} is read as a row of the table above it", excerpt(line));
            return Some((Rule::AbsorbedLine, at, observed));
        }
        // A single dash is a common stand-in for an empty cell.
        if is_delimiter_row(line) && row.children().all(|cell| cell.page_text().contains("---")) {
            return Some((
                Rule::BrokenTable,
                at,
                "a second table has no blank line before it, and joins the first".to_owned(),
            ));
        }
        let last_cell_end = row.children().map(|cell| cell.source_range().end).max()?;
        let surplus = reading
            .source()
            .get(last_cell_end..row.source_range().end)?;
        let surplus = surplus.trim_matches(|c: char| c == '|' || c.is_whitespace());
        let observed = || {
            format!(
                "the row has too many cells, and {} is dropped",
                excerpt(surplus)
            )
        };
        (!surplus.is_empty()).then(|| (Rule::BrokenTable, at, observed()))
    })
}

fn ended_by_list(reading: &Reading, table: NodeRef<'_>) -> Option<Sighting> {
    let list = table
        .next_sibling()
        .filter(|next| next.kind() == Kind::List)?;
    let (at, item) = lines_of(reading, list).next()?;
    let line_above = reading.source()[..at].lines().next_back()?;
    let observed = || format!("the table is ended by the list item {}", excerpt(item));
    (!content(line_above).is_empty()).then(|| (Rule::BrokenTable, at, observed()))
}
