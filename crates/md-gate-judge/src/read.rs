//! Reads Markdown with every reader.

mod builder;
mod comrak;
mod html;
mod pipes;
mod pulldown;
mod syntax;

use std::borrow::Cow;
use std::sync::OnceLock;

use line_index::{LineIndex, TextSize};
pub use syntax::Syntax;

use crate::kind::Kind;
use crate::limits::{LimitExceeded, Limits};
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
    lines: OnceLock<LineIndex>,
    syntax: Syntax,
    /// Every tree is like the first.
    is_unanimous: bool,
}

impl Reading {
    /// Parses `markdown` with the built-in readers.
    pub fn new(
        markdown: String,
        syntax: impl Into<Syntax>,
        limits: &Limits,
    ) -> Result<Self, LimitExceeded> {
        let syntax = syntax.into();
        // Offsets are 32 bits wide, and a NUL grows to three bytes.
        let most = limits.output_bytes.min(u32::MAX as usize / 4);
        if markdown.len() > most {
            return Err(LimitExceeded::OutputBytes(most));
        }
        let source = normalise(&markdown, syntax);
        limits.check_table_cells(&source)?;
        // comrak goes first, as it is the one that honours a deadline.
        let mut trees = vec![
            comrak::read(&source, syntax, limits)?,
            pulldown::read(&source, syntax, limits)?,
        ];
        if syntax.escapes_every_pipe
            && let Some(hidden) = pipes::hide(&source, &trees[1])
        {
            trees[0] = pipes::restore(comrak::read(&hidden, syntax, limits)?);
        }
        let normalised = match source {
            Cow::Borrowed(_) => None,
            Cow::Owned(changed) => Some(changed),
        };
        Ok(Self {
            raw: markdown,
            normalised,
            is_unanimous: trees[0].is_like(&trees[1]),
            trees,
            lines: OnceLock::new(),
            syntax,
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
        self.is_unanimous = false;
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
        let offset = self.source().floor_char_boundary(offset);
        let lines = self.lines.get_or_init(|| LineIndex::new(self.source()));
        lines.line_col(TextSize::new(offset as u32)).line as usize + 1
    }

    /// The labels that the document defines links for.
    pub fn defined_labels(&self) -> Vec<String> {
        match self.source().contains("]:") {
            true => pulldown::defined_labels(self.source(), self.syntax),
            false => Vec::new(),
        }
    }

    pub(crate) fn by_built_in_readers(&self) -> Self {
        let mut reading = self.clone();
        reading.trees.truncate(readers().len());
        reading
    }

    /// How many of the readers have to be asked about this and `other`, from the first on.
    pub(crate) fn distinct_readers(&self, other: &Self) -> usize {
        match self.is_unanimous && other.is_unanimous {
            true => 1,
            false => self.trees.len(),
        }
    }

    pub(crate) fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// One for each reader. The first is the reference.
    pub(crate) fn views(&self) -> impl ExactSizeIterator<Item = View<'_>> {
        self.trees.iter().map(|tree| View {
            reading: self,
            tree,
        })
    }

    /// The source that `node` covers.
    pub(crate) fn source_of(&self, node: NodeRef<'_>) -> &str {
        self.source().get(node.source_range()).unwrap_or_default()
    }
}

/// A document under one reader.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) reading: &'a Reading,
    pub(crate) tree: &'a Tree,
}

impl View<'_> {
    pub(crate) fn is_reference(self) -> bool {
        std::ptr::eq(self.tree, self.reading.reference_tree())
    }

    /// The anchor of each heading, in order.
    pub(crate) fn heading_anchors(self) -> impl Iterator<Item = String> {
        comrak::anchors(self.tree.of_kind(Kind::Heading).map(NodeRef::page_text))
    }
}

/// Runs both parsers and keeps nothing: the yardstick of the benchmark.
pub fn parse_only(markdown: &str, syntax: impl Into<Syntax>) {
    let syntax = syntax.into();
    comrak::parse_only(markdown, syntax);
    pulldown::parse_only(markdown, syntax);
}

/// pulldown-cmark misses a fence that a lone CR closes, and keeps NUL.
pub(crate) fn normalise(markdown: &str, syntax: Syntax) -> Cow<'_, str> {
    let mut source = Cow::Borrowed(markdown);
    if memchr::memchr2(b'\r', 0, markdown.as_bytes()).is_some() {
        let lines = markdown.replace("\r\n", "\n").replace('\r', "\n");
        source = Cow::Owned(lines.replace('\0', "\u{fffd}"));
    }
    match syntax.line_break {
        Some(line_break) if source.contains(line_break) => source.replace(line_break, "\n").into(),
        _ => source,
    }
}
