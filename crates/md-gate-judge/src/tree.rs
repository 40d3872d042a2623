//! The neutral tree that every reader feeds.
//!
//! Nodes lie in one vector in document order, so no depth of nesting can overflow the stack.

use std::borrow::Cow;
use std::ops::Range;

use crate::kind::Kind;
use crate::origin::is_web_scheme;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    /// A heading's level, or a cell's column from 0.
    pub(crate) rank: u16,
    /// A fence or comment that the document's or its container's end closed.
    pub(crate) unclosed: bool,
    /// A link whose address the site drops, so that only its label shows.
    pub(crate) is_dead: bool,
    pub(crate) parent: u32,
    /// The index after the last descendant.
    pub(crate) end: u32,
    /// A leaf's part of [`Tree::text`].
    pub(crate) text: Range<u32>,
    pub(crate) source: Range<u32>,
}

/// What one reader made of a document.
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) reader: Cow<'static, str>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) text: String,
    /// False for a tree that was built from a renderer's HTML.
    pub(crate) has_positions: bool,
    /// The bare URLs and e-mail addresses that the reader linked. In the tree they are text.
    pub(crate) bare_links: Vec<String>,
    /// The formulas that the reader found. In the tree they are text too.
    pub(crate) formulas: Vec<String>,
    /// Set if the reader refused the document. The tree is then what a lenient one makes of it.
    pub(crate) refusal: Option<Refusal>,
    /// The reader is a compiler, so that a refusal stops a build, and not one message.
    pub(crate) is_compiled: bool,
}

/// Why a parser gave up, and at which byte.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(crate) offset: usize,
    pub(crate) reason: String,
}

impl Tree {
    /// Whether `other` has the same nodes and text, wherever in the source it found them.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let key = |it: &Node| (it.kind, it.rank, it.unclosed, it.end, it.text.clone());
        self.text == other.text && self.nodes.iter().map(key).eq(other.nodes.iter().map(key))
    }

    /// Makes a leaf of each of `texts`, before the root's other children.
    pub(crate) fn prepend<'t>(
        &mut self,
        kind: Kind,
        texts: impl ExactSizeIterator<Item = &'t str>,
        source: Range<u32>,
    ) {
        let added = texts.len() as u32;
        for node in &mut self.nodes {
            node.end += added;
            node.parent += if node.parent > 0 { added } else { 0 };
        }
        let leaves = (2..).zip(texts).map(|(end, text)| {
            let start = self.text.len() as u32;
            self.text.push_str(text);
            Node {
                kind,
                rank: 0,
                unclosed: false,
                is_dead: false,
                parent: 0,
                end,
                text: start..self.text.len() as u32,
                source: source.clone(),
            }
        });
        self.nodes.splice(1..1, leaves);
    }

    /// The reader's name.
    pub fn reader(&self) -> &str {
        &self.reader
    }

    /// Why the reader refused the document, if it did.
    pub fn refusal(&self) -> Option<&str> {
        Some(&self.refusal.as_ref()?.reason)
    }

    /// The [`Kind::Document`] node.
    pub fn root(&self) -> NodeRef<'_> {
        self.node(0)
    }

    /// Every node below the root, in document order.
    pub fn nodes(&self) -> impl Iterator<Item = NodeRef<'_>> {
        self.root().descendants()
    }

    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = NodeRef<'_>> {
        self.nodes().filter(move |node| node.kind() == kind)
    }

    /// The nodes that hold text, on the page or not.
    pub(crate) fn leaves(&self) -> impl Iterator<Item = NodeRef<'_>> {
        self.nodes().filter(|node| node.kind().is_leaf())
    }

    fn node(&self, index: u32) -> NodeRef<'_> {
        NodeRef { tree: self, index }
    }
}

/// One node of a [`Tree`].
#[derive(Clone, Copy)]
pub struct NodeRef<'t> {
    tree: &'t Tree,
    index: u32,
}

impl<'t> NodeRef<'t> {
    /// What the node is.
    pub fn kind(self) -> Kind {
        self.data().kind
    }

    /// A heading's level, or a cell's column from 0.
    pub fn rank(self) -> u16 {
        self.data().rank
    }

    /// The text of a [`Kind::Text`] or hidden node. Empty for the others.
    pub fn literal(self) -> &'t str {
        let text = &self.data().text;
        &self.tree.text[text.start as usize..text.end as usize]
    }

    /// The text that the node and its descendants put on the page, with `\n` between blocks.
    pub fn page_text(self) -> String {
        let mut text = String::new();
        for node in std::iter::once(self).chain(self.descendants()) {
            match node.kind() {
                Kind::Text => text.push_str(node.literal()),
                _ if text.is_empty() || text.ends_with('\n') => {}
                kind if kind == Kind::Break || !kind.is_inline() => text.push('\n'),
                _ => {}
            }
        }
        text
    }

    /// Whether this is a link to a web or e-mail address, with that address as all of its label.
    pub(crate) fn is_self_link(self) -> bool {
        if self.kind() != Kind::Link {
            return false;
        }
        let mut children = self.children();
        let (Some(to), Some(label), None) = (children.next(), children.next(), children.next())
        else {
            return false;
        };
        let is_web = label.literal() == to.literal()
            && (to.literal().split_once("://")).is_some_and(|(scheme, _)| is_web_scheme(scheme));
        label.kind() == Kind::Text
            && (is_web || to.literal().strip_prefix("mailto:") == Some(label.literal()))
    }

    /// Whether this is a link whose address the site drops, so that only its label shows.
    pub fn is_dead_link(self) -> bool {
        self.data().is_dead
    }

    /// The bytes of the source that the node covers.
    pub fn source_range(self) -> Range<usize> {
        let source = &self.data().source;
        source.start as usize..source.end as usize
    }

    /// The node that holds this one. The root has none.
    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.tree.node(self.data().parent))
    }

    /// This node, then each one that holds it, up to the root.
    pub fn lineage(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Whether it is a block, a row or a cell, as opposed to a part of a line.
    pub fn is_block(self) -> bool {
        !self.kind().is_inline()
    }

    /// The innermost paragraph, heading, cell or other block that holds this node.
    pub fn block(self) -> Self {
        let is_element = |it: &Self| it.kind() == Kind::Element;
        let mut blocks = self.lineage().filter(|it| it.is_block());
        let of_markdown = blocks.clone().find(|it| !is_element(it));
        let is_in_line =
            |it: &Self| matches!(it.kind(), Kind::Paragraph | Kind::Cell | Kind::Heading);
        (of_markdown.filter(is_in_line).or_else(|| blocks.next())).unwrap_or(self)
    }

    /// The nodes directly below this one.
    pub fn children(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.descendants().next(), |child| child.next_sibling())
    }

    /// Every node below this one, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.data().end).map(move |index| self.tree.node(index))
    }

    /// The first child of the given kind.
    pub fn child(self, kind: Kind) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    pub(crate) fn next_sibling(self) -> Option<Self> {
        let next = self.data().end;
        (next < self.parent()?.data().end).then(|| self.tree.node(next))
    }

    pub(crate) fn is_within(self, wanted: impl Fn(Kind) -> bool) -> bool {
        self.lineage().any(|node| wanted(node.kind()))
    }

    pub(crate) fn is_unclosed(self) -> bool {
        self.data().unclosed
    }

    pub(crate) fn is_html(self) -> bool {
        (self.descendants().next()).is_some_and(|first| first.kind() == Kind::Tag)
    }

    pub(crate) fn index(self) -> u32 {
        self.index
    }

    fn data(self) -> &'t Node {
        &self.tree.nodes[self.index as usize]
    }
}
