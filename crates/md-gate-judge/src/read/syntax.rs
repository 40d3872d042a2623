//! How a site reads Markdown.

use crate::limits::{LimitExceeded, Limits};
use crate::site::Site;
use crate::tree::Tree;

/// The parsers that stand for a site's own, and what the site does with their page.
#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    /// The first is the nearest to the site's.
    pub(crate) readers: &'static [Reader],
    /// Beyond tables and strikethrough, which every site but a chat has.
    pub(crate) extensions: &'static [Extension],
    /// One more character that ends a line.
    pub(crate) line_break: Option<char>,
    pub(crate) site: &'static Site,
}

/// A parser.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader {
    pub(crate) name: &'static str,
    pub(crate) version: fn() -> &'static str,
    pub(crate) read: Read,
}

type Read = fn(&str, Syntax, &Limits) -> Result<Tree, LimitExceeded>;

impl Reader {
    /// One that is a part of this crate.
    pub(crate) const fn own(name: &'static str, read: Read) -> Self {
        Self {
            name,
            version: || env!("CARGO_PKG_VERSION"),
            read,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extension {
    TaskLists,
    /// A task's box may hold any character, or fill a cell.
    LooseTasks,
    Footnotes,
    Alerts,
    /// A bare URL is found in the source, where it takes the backslashes after it. Without this,
    /// it is looked for in the decoded text.
    Autolinks,
    /// With any scheme, and in brackets too.
    LooseAutolinks,
    /// A pipe after a backslash never ends a cell, even if that backslash is itself escaped.
    EscapesEveryPipe,
    Math,
    /// `>>>` around a quote.
    FencedQuotes,
    WikiLinks,
    DescriptionLists,
    CjkEmphasis,
}

impl Syntax {
    /// For a page that only outside readers read. It has no tree until one of them has.
    #[must_use]
    pub fn without_readers(self) -> Self {
        Self {
            readers: &[],
            ..self
        }
    }

    pub(crate) fn has(self, extension: Extension) -> bool {
        self.extensions.contains(&extension)
    }
}
