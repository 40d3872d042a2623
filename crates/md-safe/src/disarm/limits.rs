//! Bounds on the work that one input can ask for.

use super::{Error, Limit, line};

/// The value of each [`Limit`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits([usize; 3]);

impl Default for Limits {
    fn default() -> Self {
        Self([Limit::InputSize, Limit::Nesting, Limit::TableCells].map(Limit::default_max))
    }
}

impl Limits {
    pub(super) fn set(&mut self, limit: Limit, max: usize) {
        self.0[limit as usize] = max;
    }

    pub(super) fn check(&self, limit: Limit, count: usize) -> Result<(), Error> {
        let max = self.0[limit as usize];
        if count > max {
            return Err(Error::LimitExceeded { limit, max });
        }
        Ok(())
    }

    /// Checks what can be counted without parsing. A parser pads each row to the header's width,
    /// so a few kilobytes of table can ask it for gigabytes, and it visits each open container
    /// for each line.
    pub(super) fn check_source(&self, source: &str) -> Result<(), Error> {
        self.check(Limit::InputSize, source.len())?;
        let (mut columns, mut cells) = (0, 0_usize);
        for line in source.lines().flat_map(|line| line.split('\r')) {
            if line.bytes().all(|byte| byte == b' ' || byte == b'\t') {
                columns = 0;
                continue;
            }
            if line::is_delimiter_row(line) {
                let dashed = line.split('|').filter(|cell| cell.contains('-'));
                columns = columns.max(dashed.count());
            }
            cells = cells.saturating_add(columns);
            self.check(Limit::TableCells, cells)?;
            self.check(Limit::Nesting, container_depth(line))?;
        }
        Ok(())
    }
}

/// About how many quotes and lists are open once `line` has opened its own.
fn container_depth(line: &str) -> usize {
    let start = line::Start::of(line);
    if !start.has_marker() {
        return 0;
    }
    // Indentation continues the items of earlier lines, at about a tab each.
    let markers = start.quotes + start.bullets;
    let spaces = start.prefix.matches(' ').count().saturating_sub(markers);
    markers + start.prefix.matches('\t').count() + spaces / 4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deep_lists_are_refused_before_parsing() {
        for source in ["- ".repeat(300) + "a", "\t".repeat(300) + "- a"] {
            let refusal = Error::LimitExceeded {
                limit: Limit::Nesting,
                max: 200,
            };
            assert_eq!(Limits::default().check_source(&source), Err(refusal));
        }
    }
}
