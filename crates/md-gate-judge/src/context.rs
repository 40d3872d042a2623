//! Where on the page a value lands.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::kind::Kind;
use crate::names::named_enum;
use crate::read::Reading;
use crate::tree::NodeRef;

named_enum! {
    /// The innermost construct around a value. It decides which escaper suits.
    "context" Context {
        TableCell = "table-cell",
        Heading = "heading",
        ListItem = "list-item",
        LinkLabel = "link-label",
        LinkDestination = "link-destination",
        Fence = "fence",
        CodeSpan = "code-span",
        Blockquote = "blockquote",
        Html = "html",
        Prose = "prose",
        FrontMatter = "front-matter",
    }
}

/// One place where a marker shows in a clean render.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The innermost construct.
    pub context: Context,
    /// Whether that construct lies in a table cell, or is one.
    pub in_cell: bool,
    /// Whether it is text in a fence or an HTML element, which a later line has to close.
    pub needs_closing: bool,
    /// The kinds of the nodes around it, from the innermost.
    pub(crate) lineage: Vec<Kind>,
    /// The kind of node that holds the marker: text, a destination, an info string.
    pub holder: Kind,
    /// The whole destination, if the marker is in one.
    pub destination: Option<String>,
    /// Whether the holder is an attribute of an HTML element.
    pub in_attribute: bool,
    /// The info string of the fence, if the marker is in its code.
    pub(crate) fence_info: Option<String>,
    /// Equal for two places that lie in the same kinds of node.
    pub nesting: u64,
    /// Names the paragraph, heading or row, and grows in document order.
    pub block: u32,
    /// Grows in document order too, within a block.
    pub order: (u32, usize),
}

impl Placement {
    /// The innermost construct, and the cell around it: a pipe acts there too.
    pub fn contexts(&self) -> impl Iterator<Item = Context> {
        let outer = self.in_cell && self.context != Context::TableCell;
        std::iter::once(self.context).chain(outer.then_some(Context::TableCell))
    }

    /// Whether it is an image's label, address or title.
    pub fn is_in_image(&self) -> bool {
        self.lineage.get(1) == Some(&Kind::Image)
    }

    /// The innermost list item, quote or footnote around it, in which a later line needs a prefix.
    pub fn container(&self) -> Option<Kind> {
        let mut lineage = self.lineage.iter().copied();
        lineage.find(|kind| {
            matches!(
                kind,
                Kind::Item | Kind::Quote | Kind::Alert | Kind::Footnote
            )
        })
    }

    /// The place of a marker that starts at byte `offset` of `leaf`.
    pub fn at(leaf: NodeRef<'_>, offset: usize) -> Self {
        let whole = Self::of(leaf);
        // Where a link needs a scheme, a marker in the place of its address shows as text.
        let (before, rest) = leaf.literal().split_at(offset);
        let is_address =
            before.trim_end_matches('<').ends_with("](") && !leaf.is_within(Kind::is_code);
        let shown = rest.split([')', '>']).next().filter(|_| is_address);
        Self {
            order: (leaf.index(), offset),
            destination: whole.destination.clone().or(shown.map(str::to_owned)),
            ..whole
        }
    }

    pub(crate) fn of(leaf: NodeRef<'_>) -> Self {
        let mut nesting = DefaultHasher::new();
        leaf.lineage()
            .for_each(|node| node.kind().hash(&mut nesting));
        let is_block = |node: &NodeRef<'_>| !node.kind().is_inline() && node.kind() != Kind::Cell;
        Self {
            context: leaf
                .lineage()
                .find_map(context_of)
                .unwrap_or(Context::Prose),
            in_cell: (leaf.lineage()).any(|node| node.kind() == Kind::Cell && !node.is_html()),
            needs_closing: leaf.kind() == Kind::Text
                && leaf.is_within(|kind| matches!(kind, Kind::Fence | Kind::Element)),
            lineage: leaf.lineage().map(NodeRef::kind).collect(),
            holder: leaf.kind(),
            destination: (leaf.kind() == Kind::Destination).then(|| leaf.literal().to_owned()),
            in_attribute: leaf.kind().is_hidden() && leaf.parent().is_some_and(NodeRef::is_html),
            fence_info: (leaf.parent().filter(|_| leaf.kind() == Kind::Text))
                .and_then(|parent| parent.children().next())
                .filter(|first| first.kind() == Kind::Info)
                .map(|info| info.literal().to_owned()),
            nesting: nesting.finish(),
            block: leaf.lineage().find(is_block).map_or(0, NodeRef::index),
            order: (leaf.index(), 0),
        }
    }
}

fn context_of(node: NodeRef<'_>) -> Option<Context> {
    let is_inline_element = || node.is_within(|kind| kind == Kind::Paragraph || kind == Kind::Cell);
    Some(match node.kind() {
        Kind::Tag | Kind::AttributeName | Kind::AttributeValue | Kind::Comment => Context::Html,
        Kind::FrontMatter => Context::FrontMatter,
        Kind::Destination | Kind::Title => Context::LinkDestination,
        // Markdown still acts inside an element that lies in a paragraph or a cell.
        _ if node.is_html() => {
            return (!is_inline_element() || is_html_block(node)).then_some(Context::Html);
        }
        Kind::Link | Kind::Image => Context::LinkLabel,
        Kind::Code => Context::CodeSpan,
        Kind::Fence | Kind::IndentedCode => Context::Fence,
        Kind::Cell => Context::TableCell,
        Kind::Heading => Context::Heading,
        Kind::Item => Context::ListItem,
        Kind::Quote | Kind::Alert => Context::Blockquote,
        // A Markdown paragraph between `<details>` and `</details>` is prose.
        Kind::Paragraph if node.parent().is_some_and(NodeRef::is_html) => Context::Prose,
        _ => return None,
    })
}

fn is_html_block(node: NodeRef<'_>) -> bool {
    !node.kind().is_inline() && node.kind() != Kind::Element
}

impl Reading {
    /// Each place where `marker`, a word in lower case, shows in any letter case.
    pub fn placements(&self, marker: &str) -> Vec<Placement> {
        let (tree, mut placements) = (self.reference_tree(), Vec::new());
        let finder = memchr::memmem::Finder::new(marker);
        let mut lower = String::new();
        for leaf in tree
            .leaves()
            .filter(|leaf| leaf.literal().len() >= marker.len())
        {
            leaf.literal().clone_into(&mut lower);
            lower.make_ascii_lowercase();
            placements.extend(
                finder
                    .find_iter(lower.as_bytes())
                    .map(|at| Placement::at(leaf, at)),
            );
        }
        placements
    }
}
