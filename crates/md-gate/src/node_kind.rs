//! The public kinds of node. They stay as they are when the judge's own change.

use md_gate_judge::Kind;

/// What a [`Node`](crate::Node) is. Raw HTML has the same kinds as Markdown where they mean the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum NodeKind {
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
    /// A link that was written as one. A bare URL stays [`NodeKind::Text`].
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
    /// Not on the page: the JavaScript of an MDX expression, import or export.
    Expression,
    /// Not on the page: a key or a value of the front matter.
    FrontMatter,
}

impl NodeKind {
    /// Whether a node of this kind holds text that is not on the page.
    pub fn is_hidden(self) -> bool {
        matches!(
            self,
            Self::Destination
                | Self::Title
                | Self::Info
                | Self::Tag
                | Self::AttributeName
                | Self::AttributeValue
                | Self::Comment
                | Self::Expression
                | Self::FrontMatter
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
            Self::Expression => "JavaScript expression",
            Self::FrontMatter => "front matter entry",
        }
    }

    pub(crate) fn of(kind: Kind) -> Self {
        match kind {
            Kind::Document => Self::Document,
            Kind::Paragraph => Self::Paragraph,
            Kind::Heading => Self::Heading,
            Kind::Quote => Self::Quote,
            Kind::Alert => Self::Alert,
            Kind::List => Self::List,
            Kind::Item => Self::Item,
            Kind::TaskBox => Self::TaskBox,
            Kind::Table => Self::Table,
            Kind::Row => Self::Row,
            Kind::Cell => Self::Cell,
            Kind::Fence => Self::Fence,
            Kind::IndentedCode => Self::IndentedCode,
            Kind::Rule => Self::Rule,
            Kind::Footnote => Self::Footnote,
            Kind::FootnoteMark => Self::FootnoteMark,
            Kind::Emphasis => Self::Emphasis,
            Kind::Strong => Self::Strong,
            Kind::Strike => Self::Strike,
            Kind::Code => Self::Code,
            Kind::Link => Self::Link,
            Kind::Image => Self::Image,
            Kind::Break => Self::Break,
            Kind::Element => Self::Element,
            Kind::Text => Self::Text,
            Kind::Destination => Self::Destination,
            Kind::Title => Self::Title,
            Kind::Info => Self::Info,
            Kind::Tag => Self::Tag,
            Kind::AttributeName => Self::AttributeName,
            Kind::AttributeValue => Self::AttributeValue,
            Kind::Comment => Self::Comment,
            Kind::Expression => Self::Expression,
            Kind::FrontMatter => Self::FrontMatter,
        }
    }
}
