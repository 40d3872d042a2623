//! Builds a [`Tree`] from the events of a reader.

use std::borrow::Cow;
use std::ops::Range;

use crate::kind::Kind;
use crate::limits::{LimitExceeded, Limits};
use crate::tree::{Node, Tree};

pub(crate) struct Builder {
    tree: Tree,
    /// The open nodes, outermost first. HTML elements and Markdown nodes share it.
    open: Vec<Open>,
    /// The nodes that Markdown opened. An end tag may have closed one already.
    markdown: Vec<u32>,
    deepest: usize,
    nesting_limit: usize,
}

struct Open {
    index: u32,
    by: Opener,
    cells: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Opener {
    Markdown,
    /// pulldown-cmark leaves out the paragraph of a tight list item.
    TightItem,
    /// With a hash of the element's name.
    Tag(u64),
}

impl Builder {
    pub(crate) fn new(reader: Cow<'static, str>, source_len: usize, limits: &Limits) -> Self {
        let mut builder = Self {
            tree: Tree {
                reader,
                nodes: Vec::with_capacity(source_len / 6 + 4),
                text: String::with_capacity(source_len),
                has_positions: true,
                bare_links: Vec::new(),
                formulas: Vec::new(),
                refusal: None,
                is_compiled: false,
            },
            open: Vec::with_capacity(16),
            markdown: Vec::with_capacity(16),
            deepest: 0,
            nesting_limit: limits.nesting,
        };
        builder.start(Kind::Document, Opener::Markdown, 0..source_len);
        builder
    }

    #[inline]
    pub(crate) fn open(&mut self, kind: Kind, source: Range<usize>) {
        self.prepare_for(kind, &source);
        let index = self.start(kind, Opener::Markdown, source);
        self.markdown.push(index);
    }

    /// Closes the node of the matching [`Builder::open`], and the elements left open in it.
    #[inline]
    pub(crate) fn close(&mut self) {
        if let Some(index) = self.markdown.pop() {
            while self.open.last().is_some_and(|open| open.index >= index) {
                self.end();
            }
        }
    }

    pub(crate) fn open_element(&mut self, kind: Kind, name: u64, source: Range<usize>) {
        // `<li>`, `<td>`, `<tr>` and `<p>` need no end tag before the next.
        let repeats = self
            .open
            .last()
            .is_some_and(|open| open.by == Opener::Tag(name));
        if repeats && matches!(kind, Kind::Item | Kind::Cell | Kind::Row | Kind::Paragraph) {
            self.end();
        }
        self.start(kind, Opener::Tag(name), source);
    }

    /// Closes the innermost element called `name` and, as a browser does, all inside it.
    pub(crate) fn close_element(&mut self, name: u64) {
        if let Some(depth) = (self.open.iter()).rposition(|open| open.by == Opener::Tag(name)) {
            while self.open.len() > depth {
                self.end();
            }
        }
    }

    pub(crate) fn empty(&mut self, kind: Kind, source: Range<usize>) {
        self.open(kind, source);
        self.close();
    }

    /// Adds text to the page, joined with any text straight before it.
    #[inline]
    pub(crate) fn text(&mut self, text: &str, source: Range<usize>) {
        self.prepare_for(Kind::Text, &source);
        self.raw_text(text, source);
    }

    /// As [`Builder::text`], for text that is in no Markdown paragraph.
    #[inline]
    pub(crate) fn raw_text(&mut self, text: &str, source: Range<usize>) {
        let parent = self.current();
        match self.tree.nodes.last_mut() {
            Some(last) if last.kind == Kind::Text && last.parent == parent => {
                self.tree.text.push_str(text);
                last.text.end = self.tree.text.len() as u32;
                last.source.end = last.source.end.max(source.end as u32);
            }
            _ => self.leaf(Kind::Text, text, source),
        }
    }

    #[inline]
    pub(crate) fn leaf(&mut self, kind: Kind, text: &str, source: Range<usize>) {
        let start = self.tree.text.len() as u32;
        self.tree.text.push_str(text);
        self.push(kind, start..self.tree.text.len() as u32, source);
    }

    /// Notes that the reader linked an address which was written as text.
    pub(crate) fn bare_link(&mut self, url: &str) {
        self.tree.bare_links.push(url.to_owned());
    }

    /// Adds a formula, as the text that was written for it.
    pub(crate) fn formula(&mut self, written: &str, source: Range<usize>) {
        self.tree.formulas.push(written.to_owned());
        self.text(written, source);
    }

    /// Opens a link or an image.
    pub(crate) fn open_link(&mut self, kind: Kind, url: &str, title: &str, source: Range<usize>) {
        self.open(kind, source.clone());
        self.leaf(Kind::Destination, url, source.clone());
        if !title.is_empty() {
            self.leaf(Kind::Title, title, source);
        }
    }

    pub(crate) fn open_fence(&mut self, info: &str, closed: bool, source: Range<usize>) {
        self.open(Kind::Fence, source.clone());
        self.last().unclosed = !closed;
        self.leaf(Kind::Info, info, source);
    }

    pub(crate) fn code_span(&mut self, code: &str, source: Range<usize>) {
        self.open(Kind::Code, source.clone());
        self.text(code, source);
        self.close();
    }

    /// The node that was added last.
    pub(crate) fn last(&mut self) -> &mut Node {
        let last = self.tree.nodes.len() - 1;
        &mut self.tree.nodes[last]
    }

    #[inline]
    pub(crate) fn is_in(&self, kind: Kind) -> bool {
        self.tree.nodes[self.current() as usize].kind == kind
    }

    #[inline]
    pub(crate) fn is_too_deep(&self) -> bool {
        self.deepest > self.nesting_limit
    }

    /// Opens or closes the paragraph of a tight list item, as a node of `kind` needs.
    #[inline]
    pub(crate) fn prepare_for(&mut self, kind: Kind, source: &Range<usize>) {
        let tight = (self.open.last()).is_some_and(|open| open.by == Opener::TightItem);
        if tight && kind.is_inline() {
            let paragraph = self.current() as usize;
            self.tree.nodes[paragraph].source.end = source.end as u32;
        } else if tight {
            self.end();
        } else if kind.is_inline() && self.is_in(Kind::Item) {
            self.start(Kind::Paragraph, Opener::TightItem, source.clone());
        }
    }

    pub(crate) fn finish(mut self) -> Result<Tree, LimitExceeded> {
        if self.is_too_deep() {
            return Err(LimitExceeded::Nesting(self.nesting_limit));
        }
        while !self.open.is_empty() {
            self.end();
        }
        Ok(self.tree)
    }

    #[inline]
    fn current(&self) -> u32 {
        self.open.last().map_or(0, |open| open.index)
    }

    #[inline]
    fn start(&mut self, kind: Kind, by: Opener, source: Range<usize>) -> u32 {
        let index = self.push(kind, 0..0, source);
        if let (Kind::Cell, Some(row)) = (kind, self.open.last_mut()) {
            self.tree.nodes[index as usize].rank = row.cells;
            row.cells = row.cells.saturating_add(1);
        }
        self.open.push(Open {
            index,
            by,
            cells: 0,
        });
        self.deepest = self.deepest.max(self.open.len() - 1);
        index
    }

    #[inline]
    fn end(&mut self) {
        if let Some(open) = self.open.pop() {
            self.tree.nodes[open.index as usize].end = self.tree.nodes.len() as u32;
        }
    }

    #[inline]
    fn push(&mut self, kind: Kind, text: Range<u32>, source: Range<usize>) -> u32 {
        let index = self.tree.nodes.len() as u32;
        self.tree.nodes.push(Node {
            kind,
            rank: 0,
            unclosed: false,
            is_dead: false,
            parent: self.current(),
            end: index + 1,
            text,
            source: source.start as u32..source.end as u32,
        });
        index
    }
}
