//! What a formatter has declared about a field.

use crate::kind::Kind;
use crate::origin::Origin;

/// What a formatter has declared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Policy<'a> {
    /// The only origins that a value may give a link or an image. Empty for no such list.
    pub origins: &'a [Origin],
    /// The syntax that the value may use.
    pub markup: Markup,
    /// The rest of the value that a probe lies in. Its `markup` may take that in too.
    pub rest: [&'a str; 2],
}

/// The syntax that a value may use on purpose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Markup {
    /// None: it is text.
    #[default]
    Text,
    /// Code spans, emphasis and issue numbers.
    Inline,
    /// Any, as long as it stays in its container and leaves the rest of the page alone.
    Markdown,
}

impl Markup {
    pub(crate) fn may_make(self, kind: Kind) -> bool {
        match self {
            Self::Text => false,
            Self::Inline => matches!(kind, Kind::Code | Kind::Emphasis | Kind::Strong),
            Self::Markdown => true,
        }
    }
}
