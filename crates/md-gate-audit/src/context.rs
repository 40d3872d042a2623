//! The places in a Markdown document where a value can land.

use std::{fmt, str::FromStr};

/// The construct around a hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Context {
    /// `| {} |`
    TableCell,
    /// `## {}`
    Heading,
    /// `- {}`
    ListItem,
    /// `[{}](…)`
    LinkLabel,
    /// `[…]({})`
    LinkDestination,
    /// A fenced code block, or its opening line.
    Fence,
    /// Between backticks.
    CodeSpan,
    /// `> {}`
    Blockquote,
    /// `<summary>{}</summary>`
    Html,
    /// Anywhere else.
    Prose,
}

impl Context {
    /// Every context.
    pub const ALL: [Self; 10] = [
        Self::TableCell,
        Self::Heading,
        Self::ListItem,
        Self::LinkLabel,
        Self::LinkDestination,
        Self::Fence,
        Self::CodeSpan,
        Self::Blockquote,
        Self::Html,
        Self::Prose,
    ];

    /// The name used in reports, in the config and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::TableCell => "table-cell",
            Self::Heading => "heading",
            Self::ListItem => "list-item",
            Self::LinkLabel => "link-label",
            Self::LinkDestination => "link-destination",
            Self::Fence => "fence",
            Self::CodeSpan => "code-span",
            Self::Blockquote => "blockquote",
            Self::Html => "html",
            Self::Prose => "prose",
        }
    }
}

impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Context {
    type Err = UnknownContext;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|context| context.name() == name)
            .ok_or_else(|| UnknownContext(name.to_owned()))
    }
}

/// A name that is not one of a [`Context`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown context {0:?}; expected one of {names}", names = Context::ALL.map(Context::name).join(", "))]
pub struct UnknownContext(String);

/// Where a hole is: in a block, and perhaps in an inline construct of that block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Placement {
    pub(crate) block: Context,
    pub(crate) inline: Option<Context>,
}

impl Placement {
    pub(crate) fn innermost(self) -> Context {
        self.inline.unwrap_or(self.block)
    }

    pub(crate) fn is_code(self) -> bool {
        matches!(self.innermost(), Context::Fence | Context::CodeSpan)
    }

    /// The innermost of its contexts that is among `wanted`.
    pub(crate) fn among(self, wanted: &[Context]) -> Option<Context> {
        let block = Some(self.block).filter(|block| *block != Context::Prose);
        [self.innermost()]
            .into_iter()
            .chain(block)
            .find(|context| wanted.contains(context))
    }
}
