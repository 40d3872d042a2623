//! The source files of a formatter.

mod search;

use std::sync::Arc;

use crate::literals::{Literal, literals};

#[derive(Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    pub(crate) literals: Arc<[Literal]>,
}

pub struct SourceFile {
    /// As a report shows it.
    pub name: String,
    pub text: String,
}

impl Sources {
    pub fn new(files: Vec<SourceFile>) -> Self {
        Self {
            literals: literals(files.iter().map(|file| file.text.as_str())),
            files,
        }
    }
}
