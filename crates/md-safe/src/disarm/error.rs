//! Why a job was refused.

use super::Limit;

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
