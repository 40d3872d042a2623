//! The neutral tree that every reader feeds.
//!
//! Nodes lie in one vector in document order, so no depth of nesting can overflow the stack.

use std::borrow::Cow;
use std::ops::Range;

/// What a node is. Raw HTML has the same kinds as Markdown where they mean the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// The root.
    Document,
    /// A paragraph, also in a tight list item.
    Paragraph,
    /// A heading.
    Heading,
    /// A block quote.
    Quote,
    /// A block quote that starts with `[!NOTE]` or the like.
    Alert,
    /// A list of either sort.
    List,
    /// A list item.
    Item,
    /// The check box of a task list item.
    TaskBox,
    /// A table.
    Table,
    /// A table row. The first is the header.
    Row,
    /// A table cell.
    Cell,
    /// A fenced code block, or `<pre>`.
    Fence,
    /// An indented code block.
    IndentedCode,
    /// A thematic break.
    Rule,
    /// A footnote's definition.
    Footnote,
    /// A reference to a footnote.
    FootnoteMark,
    /// Emphasis.
    Emphasis,
    /// Strong emphasis.
    Strong,
    /// Strikethrough.
    Strike,
    /// A code span.
    Code,
    /// A link that was written as one. A bare URL stays [`Kind::Text`].
    Link,
    /// An image.
    Image,
    /// A hard line break.
    Break,
    /// An HTML element that Markdown has no syntax for.
    Element,
    /// Text on the page, decoded. A soft line break is `\n`.
    Text,
    /// Not on the page: the destination of the parent link or image.
    Destination,
    /// Not on the page: the title of the parent link or image.
    Title,
    /// Not on the page: the info string of the parent fence.
    Info,
    /// Not on the page: the name in a start or end tag.
    Tag,
    /// Not on the page: an attribute's name.
    AttributeName,
    /// Not on the page: an attribute's value.
    AttributeValue,
    /// Not on the page: an HTML comment, declaration or processing instruction.
    Comment,
}

impl Kind {
    /// Whether a node of this kind holds text that is not on the page.
    pub fn is_hidden(self) -> bool {
        self > Self::Text
    }

    pub(crate) fn is_inline(self) -> bool {
        (Self::FootnoteMark..=Self::Break).contains(&self) || self >= Self::Text
    }

    pub(crate) fn is_code(self) -> bool {
        matches!(self, Self::Code | Self::Fence | Self::IndentedCode)
    }

    /// Whether a value that starts in such a node has to end in it.
    pub(crate) fn is_container(self) -> bool {
        use Kind::{Alert, Cell, Element, Footnote, Heading, Image, Item, Link, Quote};
        self.is_hidden()
            || self.is_code()
            || matches!(
                self,
                Heading | Quote | Alert | Item | Cell | Footnote | Link | Image | Element
            )
    }

    /// The kind in words, for messages.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Document => "document",
            Self::Paragraph => "paragraph",
            Self::Heading => "heading",
            Self::Quote => "block quote",
            Self::Alert => "alert",
            Self::List => "list",
            Self::Item => "list item",
            Self::TaskBox => "check box",
            Self::Table => "table",
            Self::Row => "table row",
            Self::Cell => "table cell",
            Self::Fence => "fenced code block",
            Self::IndentedCode => "indented code block",
            Self::Rule => "thematic break",
            Self::Footnote => "footnote",
            Self::FootnoteMark => "footnote reference",
            Self::Emphasis => "emphasis",
            Self::Strong => "bold span",
            Self::Strike => "strikethrough",
            Self::Code => "code span",
            Self::Link => "link",
            Self::Image => "image",
            Self::Break => "line break",
            Self::Element => "HTML element",
            Self::Text => "text",
            Self::Destination => "link destination",
            Self::Title => "link title",
            Self::Info => "info string",
            Self::Tag => "HTML tag",
            Self::AttributeName => "HTML attribute",
            Self::AttributeValue => "attribute value",
            Self::Comment => "HTML comment",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    /// A heading's level, or a cell's column from 0.
    pub(crate) rank: u16,
    /// A fence or comment that the document's or its container's end closed.
    pub(crate) unclosed: bool,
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
    /// How many bare URLs such a renderer turned into links.
    pub(crate) autolinks: usize,
}

impl Tree {
    /// The reader's name.
    pub fn reader(&self) -> &str {
        &self.reader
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
        self.nodes().filter(|node| node.kind() >= Kind::Text)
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
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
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

    pub(crate) fn holds(self, other: Self) -> bool {
        (self.index..self.data().end).contains(&other.index)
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
