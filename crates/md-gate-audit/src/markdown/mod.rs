//! Reads a text with holes as Markdown: where each hole is, and whether this is Markdown at all.
//!
//! A real parser cannot do this. The text is often a fragment, such as one row of a table, and it
//! stands for every path through the code that builds it.

mod inline;
mod line;
mod scan;

pub(crate) use scan::{Placed, Reading, read};
