//! Why a page could not be written.

use std::fmt::{self, Display};

/// Why a template has no safe page.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The template puts a value where no spelling of it is safe, as in `<script>{}</script>`.
    #[non_exhaustive]
    UnsafePlace {
        /// The template's text around the value, with `{}` for each value.
        excerpt: String,
        /// What the place is, and what to do.
        place: String,
    },
    /// Text was cut or changed inside a [mark](crate::Escaper::mark).
    #[non_exhaustive]
    DamagedMark {
        /// The line of the page, from 1.
        line: usize,
    },
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnsafePlace { excerpt, place } => {
                write!(
                    f,
                    "a value in {excerpt:?} cannot be made safe, as it is in {place}"
                )
            }
            Self::DamagedMark { line } => write!(
                f,
                "a marked value on line {line} was cut or changed; do that before it is marked"
            ),
        }
    }
}

impl std::error::Error for Error {}
