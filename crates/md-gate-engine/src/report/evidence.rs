//! The part of a render that shows a fault.

use std::collections::HashSet;

use serde::Serialize;

use super::Underlined;
use super::printable::clip;

/// How many lines are kept on each side of the guilty one.
const LINES_AROUND: usize = 20;
const LONGEST_LINE: usize = 400;

/// The guilty lines, and the document around them with and without the fault.
#[derive(Clone, Debug, Serialize)]
pub struct Evidence {
    pub excerpt: String,
    pub output: String,
    pub clean: Option<String>,
    #[serde(skip)]
    pub underlined: Option<Underlined>,
}

impl Evidence {
    /// Line `line`, from 1, of a document that has no clean counterpart.
    pub fn of_line(document: &[&str], line: usize) -> Self {
        let index = line.saturating_sub(1);
        Self {
            excerpt: lines(document, index, 1),
            output: around(document, index),
            clean: None,
            underlined: None,
        }
    }

    /// The lines of `output` that `value` changed.
    pub(crate) fn of_change(clean: &str, output: &str, value: &str) -> Self {
        const MOST_LINES: usize = 4;
        let [clean, output] = [clean, output].map(|text| text.split('\n').collect::<Vec<_>>());
        // A longer value pads the other rows of its table, and digits vary with the clock.
        let unpadded = |line: &str| line.replace(|c| matches!(c, ' ' | '-' | '0'..='9'), "");
        let known: HashSet<String> = clean.iter().copied().map(unpadded).collect();
        let changed = || {
            output
                .iter()
                .enumerate()
                .filter(|(_, line)| !known.contains(&unpadded(line)))
        };
        let start = value
            .split('\n')
            .find(|line| !line.trim().is_empty())
            .unwrap_or_default();
        let first_difference = || {
            clean
                .iter()
                .zip(&output)
                .take_while(|(a, b)| a == b)
                .count()
        };
        let guilty = changed()
            .find(|(_, line)| line.contains(start))
            .or_else(|| changed().next());
        let index = guilty.map_or_else(first_difference, |(index, _)| index);
        Self {
            excerpt: lines(&output, index, value.split('\n').count().min(MOST_LINES)),
            output: around(&output, index),
            clean: Some(around(&clean, index)),
            underlined: None,
        }
    }
}

fn around(document: &[&str], index: usize) -> String {
    lines(
        document,
        index.saturating_sub(LINES_AROUND),
        2 * LINES_AROUND + 1,
    )
}

fn lines(document: &[&str], from: usize, number: usize) -> String {
    let lines = document.iter().skip(from).take(number);
    lines
        .map(|line| clip(line, LONGEST_LINE))
        .collect::<Vec<_>>()
        .join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_only_the_clock_changed_is_not_the_guilty_one() {
        let evidence = Evidence::of_change("At 10:01\nName: a", "At 10:02\nName: ", "");
        assert_eq!(evidence.excerpt, "Name: ");
    }
}
