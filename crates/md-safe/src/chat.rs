//! Sites that read a syntax of their own, and no CommonMark.
//!
//! A message is a list of tokens: delimiters, the template's text, and values. A template is `read`
//! into them, and all else is made by `build`. Then `adjust` changes the delimiters that a value
//! would undo, and `write` spells each value for its place. All that they know of a site is its
//! `dialect`.

pub(crate) mod address;
pub(crate) mod adjust;
pub(crate) mod build;
pub(crate) mod dialect;
pub(crate) mod read;
pub(crate) mod token;
pub(crate) mod write;
