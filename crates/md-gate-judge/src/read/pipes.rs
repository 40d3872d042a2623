//! Makes comrak read `\\|` in a table as cmark-gfm does.
//!
//! comrak ends the cell there, as the backslash is escaped. cmark-gfm drops the last backslash
//! and keeps the pipe as text.

use crate::kind::Kind;
use crate::tree::Tree;

/// A punctuation mark that is as long as `\|`, so that no position moves.
const HIDDEN: &str = "\u{7f9}";

/// `source` with each such pipe in one of `tree`'s tables hidden, if it has any.
pub(super) fn hide(source: &str, tree: &Tree) -> Option<String> {
    if !source.contains(r"\\|") || source.contains(HIDDEN) {
        return None;
    }
    let mut hidden = source.to_owned();
    for table in tree.of_kind(Kind::Table).filter(|table| !table.is_html()) {
        let range = table.source_range();
        for (at, _) in source[range.clone()].match_indices(r"\|") {
            let before = &source[..range.start + at];
            if (before.len() - before.trim_end_matches('\\').len()) % 2 == 1 {
                hidden.replace_range(before.len()..before.len() + HIDDEN.len(), HIDDEN);
            }
        }
    }
    (hidden != source).then_some(hidden)
}

/// Puts the pipes back into the text of a tree that was read from [`hide`]'s source.
pub(super) fn restore(tree: Tree) -> Tree {
    with_pipes(tree, HIDDEN)
}

/// `tree` with a pipe in place of each `mark`.
pub(super) fn with_pipes(mut tree: Tree, mark: &str) -> Tree {
    let mut text = String::with_capacity(tree.text.len());
    for node in &mut tree.nodes {
        let start = text.len() as u32;
        let own = &tree.text[node.text.start as usize..node.text.end as usize];
        text.push_str(&own.replace(mark, "|"));
        node.text = start..text.len() as u32;
    }
    Tree { text, ..tree }
}
