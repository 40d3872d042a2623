//! Why a job could not be done.

use std::fmt::Display;

/// A message for the user that names the cause. The run ends with exit code 2.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("{message}")]
pub struct Error {
    message: String,
}

impl Error {
    /// An error that says `message`.
    pub fn new(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
        }
    }

    /// For a `text` that could not be parsed at `line`. A merge conflict in it is the likelier cause.
    pub fn unparsed(file: &str, text: &str, line: usize, cause: impl Display) -> Self {
        match text.lines().position(|line| line.starts_with("<<<<<<< ")) {
            Some(index) => Self::new(format_args!(
                "{file}:{}: has the markers of a merge conflict; resolve it first",
                index + 1
            )),
            None => Self::new(format_args!("{file}:{line}: {cause}")),
        }
    }

    /// An error that says what `cause` happened to.
    pub fn at(subject: impl Display, cause: impl Display) -> Self {
        Self::new(format_args!("{subject}: {cause}"))
    }
}
