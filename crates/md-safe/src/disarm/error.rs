//! Why a job was refused.

use std::fmt::{self, Display};

/// Why a job was refused. There is no safe text to post.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is too large or too intricate.
    #[error("the input is past the {limit} limit of {max}")]
    #[non_exhaustive]
    LimitExceeded {
        /// Which limit.
        limit: Limit,
        /// Its value.
        max: usize,
    },

    /// [`Options::allow_origin`](super::Options::allow_origin) was given something else.
    #[error("{origin:?} is not an origin such as \"https://docs.example\"")]
    #[non_exhaustive]
    InvalidOrigin {
        /// What it was given.
        origin: String,
    },

    /// [`split`](super::split()) was given too little room for a post.
    #[error("a post needs room for at least {needed} characters")]
    #[non_exhaustive]
    PostTooShort {
        /// The smallest size that would do.
        needed: usize,
    },
}

/// A bound on the input, which [`Options::limit`](super::Options::limit) can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes of input: 1 MiB by default.
    InputSize,
    /// Quotes, lists, emphases and links inside one another: 200 by default.
    Nesting,
    /// Cells in all tables, with those that pad a short row: 500,000 by default.
    TableCells,
}

impl Limit {
    /// The value that applies unless it is changed.
    pub const fn default_max(self) -> usize {
        match self {
            Self::InputSize => 1 << 20,
            Self::Nesting => 200,
            Self::TableCells => 500_000,
        }
    }
}

impl Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InputSize => "input size",
            Self::Nesting => "nesting",
            Self::TableCells => "table cells",
        })
    }
}
