//! The neutral tree, as a user's own rule sees it.

use std::fmt;

use md_gate_judge::{Kind, NodeRef};

/// A node of a rendered document, given to a `Formatter::rule`.
#[derive(Clone, Copy)]
pub struct Node<'a>(pub NodeRef<'a>);

impl<'a> Node<'a> {
    /// What the node is.
    pub fn kind(self) -> Kind {
        self.0.kind()
    }

    /// The text that the node puts on the page, decoded, with `\n` between blocks. For a node
    /// that is not on the page, such as an info string, its own text.
    pub fn text(self) -> String {
        if self.kind().is_hidden() {
            self.0.literal().to_owned()
        } else {
            self.0.page_text()
        }
    }

    /// Where a link or image leads.
    pub fn destination(self) -> Option<&'a str> {
        self.0.child(Kind::Destination).map(NodeRef::literal)
    }

    /// A heading's level, from 1 to 6.
    pub fn heading_level(self) -> Option<u8> {
        u8::try_from(self.0.rank())
            .ok()
            .filter(|_| self.kind() == Kind::Heading)
    }

    /// The node that holds this one. The document has none.
    pub fn parent(self) -> Option<Self> {
        self.0.parent().map(Self)
    }

    /// The nodes directly below this one.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.0.children().map(Self)
    }

    /// Every node below this one, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.0.descendants().map(Self)
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({:?})", self.kind(), self.text())
    }
}
