//! Reads Markdown with every reader.

mod builder;
mod comrak;
mod html;
mod pulldown;

use std::borrow::Cow;

pub(crate) use html::decode_entity;

use crate::limits::{LimitExceeded, Limits};
use crate::profile::Profile;
use crate::tree::{NodeRef, Tree};

/// The built-in readers' names and versions.
pub fn readers() -> [(&'static str, &'static str); 2] {
    [
        (comrak::NAME, comrak::version()),
        (pulldown::NAME, pulldown::VERSION),
    ]
}

/// A document and what each reader made of it.
#[derive(Clone, Debug)]
pub struct Reading {
    raw: String,
    /// The text that was parsed, if it differs from `raw`.
    normalised: Option<String>,
    trees: Vec<Tree>,
}

impl Reading {
    /// Parses `markdown` with the built-in readers.
    pub fn new(markdown: String, profile: Profile, limits: &Limits) -> Result<Self, LimitExceeded> {
        // Offsets are 32 bits wide, and a NUL grows to three bytes.
        let most = limits.output_bytes.min(u32::MAX as usize / 4);
        if markdown.len() > most {
            return Err(LimitExceeded::OutputBytes(most));
        }
        let source = normalise(&markdown, profile);
        limits.check_table_cells(&source)?;
        // comrak goes first, as it is the one that honours a deadline.
        let trees = vec![
            comrak::read(&source, profile, limits)?,
            pulldown::read(&source, profile, limits)?,
        ];
        let normalised = match source {
            Cow::Borrowed(_) => None,
            Cow::Owned(changed) => Some(changed),
        };
        Ok(Self {
            raw: markdown,
            normalised,
            trees,
        })
    }

    /// Adds what the renderer called `reader` made of the document.
    pub fn add_html(
        &mut self,
        reader: &str,
        html: &str,
        limits: &Limits,
    ) -> Result<(), LimitExceeded> {
        let tree = html::read_page(reader, html, self.source(), limits)?;
        self.trees.push(tree);
        Ok(())
    }

    /// The document as the formatter wrote it.
    pub fn raw(&self) -> &str {
        &self.raw
    }

    /// The document as it was parsed: lines end in LF, and NUL is U+FFFD.
    pub fn source(&self) -> &str {
        self.normalised.as_deref().unwrap_or(&self.raw)
    }

    /// comrak's tree, which is the nearest to GitHub's.
    pub fn reference_tree(&self) -> &Tree {
        &self.trees[0]
    }

    /// The line, from 1, of a byte of [`Reading::source`].
    pub fn line_of(&self, offset: usize) -> usize {
        let source = self.source().as_bytes();
        memchr::memchr_iter(b'\n', &source[..offset.min(source.len())]).count() + 1
    }

    pub(crate) fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// The source that `node` covers.
    pub(crate) fn source_of(&self, node: NodeRef<'_>) -> &str {
        self.source().get(node.source_range()).unwrap_or_default()
    }
}

/// Runs both parsers and keeps nothing: the yardstick of the benchmark.
pub fn parse_only(markdown: &str, profile: Profile) {
    comrak::parse_only(markdown, profile);
    pulldown::parse_only(markdown, profile);
}

/// pulldown-cmark misses a fence that a lone CR closes, and keeps NUL.
fn normalise(markdown: &str, profile: Profile) -> Cow<'_, str> {
    let mut source = Cow::Borrowed(markdown);
    if memchr::memchr2(b'\r', 0, markdown.as_bytes()).is_some() {
        let lines = markdown.replace("\r\n", "\n").replace('\r', "\n");
        source = Cow::Owned(lines.replace('\0', "\u{fffd}"));
    }
    if profile == Profile::Mattermost && source.contains('\u{2424}') {
        source = Cow::Owned(source.replace('\u{2424}', "\n"));
    }
    source
}
