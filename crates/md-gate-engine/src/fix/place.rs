//! Where a value lands, as far as its fix depends on that.

use md_gate_judge::{Context, Kind, Markup, Placement, Profile};

use crate::language::Language;

/// What decides the words, beside the fault.
#[derive(Clone, Copy)]
pub(crate) struct Circumstances {
    pub language: Language,
    pub profile: Profile,
    pub(crate) markup: Markup,
    pub(crate) is_address: bool,
    pub(crate) has_origins: bool,
}

/// A place that has an escaper of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    Text,
    Quote,
    Cell,
    Heading,
    Label,
    Destination,
    ImageAddress,
    HtmlAddress,
    LinkTitle,
    Code,
    CodeInCell,
    Fence,
    FenceLanguage,
    Html,
    FrontMatter,
}

impl Place {
    pub(crate) fn of(placement: &Placement) -> Self {
        match placement.context {
            Context::LinkDestination if placement.holder == Kind::Title => Self::LinkTitle,
            Context::LinkDestination if placement.in_attribute => Self::HtmlAddress,
            Context::LinkDestination if placement.is_in_image() => Self::ImageAddress,
            Context::LinkDestination => Self::Destination,
            Context::TableCell => Self::Cell,
            Context::Heading => Self::Heading,
            Context::LinkLabel => Self::Label,
            Context::Fence if placement.holder == Kind::Info => Self::FenceLanguage,
            Context::Fence => Self::Fence,
            Context::CodeSpan if placement.in_cell => Self::CodeInCell,
            Context::CodeSpan => Self::Code,
            Context::Blockquote => Self::Quote,
            Context::Html => Self::Html,
            Context::FrontMatter => Self::FrontMatter,
            Context::ListItem | Context::Prose => Self::Text,
        }
    }

    pub(super) fn is_url(self) -> bool {
        matches!(
            self,
            Self::Destination | Self::ImageAddress | Self::HtmlAddress
        )
    }

    /// How a sentence about it starts.
    pub(super) fn lead(self) -> &'static str {
        match self {
            Self::Text => "In text",
            Self::Quote => "In the quote",
            Self::Cell => "In the cell",
            Self::Heading => "In the heading",
            Self::Label => "In the link's label",
            Self::Destination => "In the link's address",
            Self::ImageAddress => "In the image's address",
            Self::HtmlAddress => "In the HTML attribute's address",
            Self::LinkTitle => "In the link's title",
            Self::Code => "For the code span",
            Self::CodeInCell => "For the code span in the cell",
            Self::Fence => "For the code block",
            Self::FenceLanguage => "For the code block's language",
            Self::Html => "In HTML",
            Self::FrontMatter => "In the front matter",
        }
    }
}
