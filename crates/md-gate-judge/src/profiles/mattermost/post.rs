//! Reads a post as Mattermost's web client does. Its parser descends from marked 0.3, which
//! predates CommonMark, and no Rust crate behaves like it.

use std::time::Instant;

use super::block::{self, Step};
use super::inline::Inlines;
use crate::limits::{LimitExceeded, Limits};
use crate::read::{Builder, Reader};
use crate::tree::Tree;

pub(super) const READER: Reader =
    Reader::own("mattermost", |source, _, limits| read(source, limits));

fn read(source: &str, limits: &Limits) -> Result<Tree, LimitExceeded> {
    let (spaced, origins) = with_plain_spaces(source);
    let deadline = Instant::now() + limits.render_time;
    let (steps, definitions) = block::steps(&spaced, deadline);
    let mut inlines = Inlines {
        builder: Builder::new(READER.name.into(), spaced.len(), limits),
        definitions,
        deadline,
    };
    for step in steps {
        let builder = &mut inlines.builder;
        match step {
            Step::Open(kind, range) => builder.open(kind, range),
            Step::Rank(rank) => builder.last().rank = rank,
            Step::Fence(info, is_closed, range) => builder.open_fence(info, is_closed, range),
            Step::Code(code, range) => builder.text(&code, range),
            Step::Text(lines) => inlines.add(&lines),
            Step::Close => builder.close(),
        }
    }
    if Instant::now() > deadline {
        return Err(LimitExceeded::ParseTime(limits.render_time));
    }
    let mut tree = inlines.builder.finish()?;
    for node in &mut tree.nodes {
        node.source = origins[node.source.start as usize]..origins[node.source.end as usize];
    }
    Ok(tree)
}

/// A tab is four spaces there, and a no-break space is one. Also gives each byte's old offset.
fn with_plain_spaces(source: &str) -> (String, Vec<u32>) {
    let (mut spaced, mut origins) = (String::new(), Vec::with_capacity(source.len() + 1));
    for (at, c) in source.char_indices() {
        match c {
            '\t' => spaced.push_str("    "),
            '\u{a0}' => spaced.push(' '),
            _ => spaced.push(c),
        }
        origins.resize(spaced.len(), at as u32);
    }
    origins.push(source.len() as u32);
    (spaced, origins)
}
