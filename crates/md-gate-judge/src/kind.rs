//! The kinds of node in the neutral tree.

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
    /// Underlined text.
    Underline,
    /// Text that is blurred until it is clicked.
    Spoiler,
    /// A line in small print.
    Subtext,
    /// Syntax that pings someone. It holds what was written for it, as text.
    Mention,
    /// A time, a channel, a command or a custom emoji that a chat draws. It holds text too.
    Widget,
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
    /// Not on the page: the JavaScript of an MDX expression, import or export.
    Expression,
    /// Not on the page: a key or a value of the front matter.
    FrontMatter,
}

impl Kind {
    /// Whether a node of this kind holds text that is not on the page.
    pub fn is_hidden(self) -> bool {
        use Kind::{Destination, Expression, FrontMatter, Info, Title};
        matches!(self, Destination | Title | Info | Expression | FrontMatter) || self.is_html()
    }

    /// Whether a node of this kind is a part of a tag, or a comment.
    pub(crate) fn is_html(self) -> bool {
        matches!(
            self,
            Self::Tag | Self::AttributeName | Self::AttributeValue | Self::Comment
        )
    }

    /// Whether a node of this kind holds text, on the page or not.
    pub(crate) fn is_leaf(self) -> bool {
        self == Self::Text || self.is_hidden()
    }

    /// Whether one more or fewer of this kind is a change. Text and its lines come with any value.
    pub(crate) fn is_counted(self) -> bool {
        use Kind::{Break, FrontMatter, Paragraph, Text};
        !matches!(self, Paragraph | Break | Text | FrontMatter)
    }

    pub(crate) fn is_inline(self) -> bool {
        use Kind::{Break, Code, Emphasis, FootnoteMark, Image, Link, Strike, Strong};
        use Kind::{Mention, Spoiler, Underline, Widget};
        self.is_leaf()
            || matches!(self, Underline | Spoiler | Mention | Widget)
            || matches!(
                self,
                FootnoteMark | Emphasis | Strong | Strike | Code | Link | Image | Break
            )
    }

    pub(crate) fn is_code(self) -> bool {
        matches!(self, Self::Code | Self::Fence | Self::IndentedCode)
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
            Self::Underline => "underlined span",
            Self::Spoiler => "spoiler",
            Self::Subtext => "line of small print",
            Self::Mention => "mention",
            Self::Widget => "time, channel, command or custom emoji",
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
}
