//! Finds where each value of a Markdown template stands. This is a part of `md-safe`, and has no
//! stable API. It is a crate so that `markdown!` can read a template while it is compiled.
//!
//! A page is the template's own text, with [`HOLE`] for each value. It is read as CommonMark with
//! GitHub's tables, and a hole as a letter. It may be a piece of a longer document, so a line that
//! starts with a pipe is a row, and indentation is not code before a line at the margin.

mod blocks;
mod emphasis;
mod front_matter;
mod html;
mod inline;
mod line;
mod link;
mod reading;
mod tag;

pub use blocks::read;
pub use emphasis::{Side, flanks};
pub use line::opens_block;
pub use reading::{
    Block, BlockKind, Chars, Danger, Fence, HOLE, Hole, Markup, Place, Prose, Reading, Role, Run,
    UrlKind,
};
pub use tag::{Tag, tag};
