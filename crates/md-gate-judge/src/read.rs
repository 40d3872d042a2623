//! Reads Markdown with every reader.

mod builder;
mod comrak;
mod html;
mod mdx;
mod message;
mod pipes;
mod pulldown;
mod syntax;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

pub(crate) use builder::Builder;
pub(crate) use comrak::READER as COMRAK;
use line_index::{LineIndex, TextSize};
pub(crate) use mdx::READER as MDX;
pub(crate) use message::Message;
pub(crate) use pulldown::READER as PULLDOWN;
pub use syntax::Syntax;
pub(crate) use syntax::{Extension, Reader};

use crate::chars::boundary_before;
use crate::front_matter::FrontMatter;
use crate::kind::Kind;
use crate::limits::{LimitExceeded, Limits};
use crate::site::Cr;
use crate::tree::{NodeRef, Refusal, Tree};

/// A document and what each reader made of it.
#[derive(Clone, Debug)]
pub struct Reading {
    raw: String,
    /// The text that was parsed, if it differs from `raw`.
    normalised: Option<String>,
    front_matter: Option<FrontMatter>,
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
        let front_matter = FrontMatter::of(&source).filter(|_| !syntax.site.is_chat());
        let trees = trees(&source, front_matter.as_ref(), syntax, limits)?;
        let normalised = match source {
            Cow::Borrowed(_) => None,
            Cow::Owned(changed) => Some(changed),
        };
        Ok(Self {
            raw: markdown,
            normalised,
            front_matter,
            is_unanimous: trees.iter().skip(1).all(|tree| tree.is_like(&trees[0])),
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
        self.add(tree);
        Ok(())
    }

    fn add(&mut self, mut tree: Tree) {
        // A site takes the front matter off the page, and the reference is asked where a value is.
        if let Some(block) = self.front_matter.as_ref().filter(|_| self.trees.is_empty()) {
            tree.prepend(Kind::FrontMatter, block.texts(), 0..0);
        }
        self.is_unanimous = false;
        self.trees.push(tree);
    }

    /// Adds that the renderer called `reader` refuses the document.
    pub fn add_refusal(&mut self, reader: &str, reason: &str) -> Result<(), LimitExceeded> {
        let mut tree = html::plain_page(reader, self.source())?;
        tree.refusal = Some(Refusal {
            offset: 0,
            reason: reason.to_owned(),
        });
        self.add(tree);
        Ok(())
    }

    /// The document as the formatter wrote it.
    pub fn raw(&self) -> &str {
        &self.raw
    }

    /// The document as it was parsed: NUL is U+FFFD and, outside chat, lines end in LF.
    pub fn source(&self) -> &str {
        self.normalised.as_deref().unwrap_or(&self.raw)
    }

    /// The tree of the reader that is nearest to the site's.
    pub fn reference_tree(&self) -> &Tree {
        &self.trees[0]
    }

    /// The line, from 1, of a byte of [`Reading::source`].
    pub fn line_of(&self, offset: usize) -> usize {
        let offset = boundary_before(self.source(), offset);
        let lines = self.lines.get_or_init(|| LineIndex::new(self.source()));
        lines.line_col(TextSize::new(offset as u32)).line as usize + 1
    }

    /// Whether a block would be judged the same without those that are far from it. A definition
    /// acts on brackets anywhere, and a message is refused and measured as a whole.
    pub fn is_local(&self) -> bool {
        !self.syntax.site.is_chat() && !self.source().contains("]:")
    }

    /// The labels that the document defines links for.
    pub fn defined_labels(&self) -> Vec<String> {
        match self.source().contains("]:") && !self.syntax.site.is_chat() {
            true => pulldown::defined_labels(self.source(), self.syntax),
            false => Vec::new(),
        }
    }

    /// The source and the text of each paragraph that no Markdown block holds, as comrak reads
    /// them with no regard to HTML elements or front matter.
    pub(crate) fn outer_paragraphs(&self) -> Vec<(Range<usize>, String)> {
        comrak::outer_paragraphs(self.source(), self.syntax)
    }

    pub(crate) fn by_built_in_readers(&self) -> Self {
        let mut reading = self.clone();
        reading.trees.truncate(self.syntax.readers.len());
        reading
    }

    /// How many of the readers have to be asked about this and `other`, from the first on.
    pub(crate) fn distinct_readers(&self, other: &Self) -> usize {
        match self.is_unanimous && other.is_unanimous {
            true => 1,
            false => self.trees.len(),
        }
    }

    pub(crate) fn front_matter(&self) -> Option<&FrontMatter> {
        self.front_matter.as_ref()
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

/// One for each built-in reader of `syntax`.
fn trees(
    source: &str,
    front_matter: Option<&FrontMatter>,
    syntax: Syntax,
    limits: &Limits,
) -> Result<Vec<Tree>, LimitExceeded> {
    if syntax.readers.is_empty() {
        return Ok(Vec::new());
    }
    // Empty lines take the front matter's place, so that no position moves.
    let body = front_matter.map_or(Cow::Borrowed(source), |block| {
        Cow::Owned("\n".repeat(block.end) + &source[block.end..])
    });
    if !syntax.site.is_chat() {
        limits.check_table_cells(&body)?;
    }
    // The first reader goes first, as it is the one that honours a deadline.
    let trees = syntax
        .readers
        .iter()
        .map(|it| (it.read)(&body, syntax, limits));
    let mut trees = trees.collect::<Result<Vec<Tree>, _>>()?;
    if let ([reference, second], true) = (&mut trees[..], syntax.has(Extension::EscapesEveryPipe))
        && let Some(hidden) = pipes::hide(&body, second)
    {
        *reference = pipes::restore(comrak::read(&hidden, syntax, limits)?);
    }
    if let Some(block) = front_matter {
        for tree in &mut trees {
            tree.prepend(Kind::FrontMatter, block.texts(), 0..block.end as u32);
        }
    }
    Ok(trees)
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
        let lines = match syntax.site.cr {
            Cr::EndsLine => markdown.replace("\r\n", "\n").replace('\r', "\n"),
            Cr::Deleted => markdown.replace('\r', ""),
            Cr::Kept => markdown.to_owned(),
        };
        source = Cow::Owned(lines.replace('\0', "\u{fffd}"));
    }
    match syntax.line_break {
        Some(line_break) if source.contains(line_break) => source.replace(line_break, "\n").into(),
        _ => source,
    }
}
