//! Why a page could not be written.

use std::fmt::{self, Display};

use md_safe_places::{Danger, HOLE};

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

impl Error {
    /// For the value at `at` in a template's `text`.
    pub(super) fn unsafe_place(text: &str, at: usize, danger: Danger) -> Self {
        const REACH: usize = 40;
        let before = text[..at]
            .chars()
            .rev()
            .take(REACH)
            .take_while(|&c| c != '\n');
        let start = at - before.map(char::len_utf8).sum::<usize>();
        let line = text[start..].lines().next().unwrap_or_default();
        let excerpt: String = line.chars().take(2 * REACH).collect();
        Self::UnsafePlace {
            excerpt: excerpt.replace(char::from(HOLE), "{}"),
            place: danger.to_string(),
        }
    }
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
