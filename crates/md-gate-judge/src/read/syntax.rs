//! How a site reads Markdown.

use crate::site::Site;

/// The parsers that stand for a site's own, and what the site does with their page.
#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    /// The first is the nearest to the site's.
    pub(crate) readers: &'static [Reader],
    /// Beyond tables and strikethrough, which every site has.
    pub(crate) extensions: &'static [Extension],
    /// One more character that ends a line.
    pub(crate) line_break: Option<char>,
    pub(crate) site: &'static Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reader {
    Comrak,
    Pulldown,
    Mdx,
    Mattermost,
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
    pub(crate) const PLAIN: Self = Self {
        readers: &[Reader::Comrak, Reader::Pulldown],
        extensions: &[],
        line_break: None,
        site: &Site::PLAIN,
    };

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
