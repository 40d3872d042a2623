//! Where a finding or an error points.

use std::fmt;

use line_index::{LineIndex, TextSize};
use md_gate_judge::boundary_before;
use serde::Serialize;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
}

impl Location {
    /// `line` counts from 1.
    pub fn new(file: &str, line: usize) -> Self {
        let file = if cfg!(windows) {
            file.replace('\\', "/")
        } else {
            file.to_owned()
        };
        Self { file, line }
    }

    /// The line of `text` that holds the byte at `offset`, or else the last.
    pub fn at_offset(file: &str, text: &str, offset: usize) -> Self {
        let offset = TextSize::of(&text[..boundary_before(text, offset)]);
        Self::new(
            file,
            LineIndex::new(text).line_col(offset).line as usize + 1,
        )
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
