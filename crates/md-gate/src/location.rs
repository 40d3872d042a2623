//! Where a finding or an error points.

use std::fmt;

use serde::Serialize;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Location {
    pub(crate) file: String,
    pub(crate) line: usize,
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
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
