//! The source files of a formatter.

mod search;

use std::sync::Arc;

use crate::literals::{Constants, Literal, literals};

#[derive(Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    pub(crate) literals: Arc<[Literal]>,
    pub(crate) constants: Constants,
}

#[derive(Clone)]
pub struct SourceFile {
    /// As a report shows it.
    pub name: String,
    pub text: String,
}

impl Sources {
    pub(crate) fn with(&self, more: &[SourceFile]) -> Self {
        Self::new([&self.files, more].concat())
    }

    pub fn new(files: Vec<SourceFile>) -> Self {
        Self {
            literals: literals(files.iter().map(|file| file.text.as_str())),
            constants: Constants::of(files.iter().map(|file| file.text.as_str())),
            files,
        }
    }
}
