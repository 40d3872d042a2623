//! How a site's Markdown differs from CommonMark with tables and strikethrough.

/// The syntax that a site reads.
#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    pub(crate) has_task_lists: bool,
    pub(crate) has_footnotes: bool,
    pub(crate) has_alerts: bool,
    /// A bare URL is found in the source, where it takes the backslashes after it. Otherwise it
    /// is looked for in the decoded text.
    pub(crate) links_while_parsing: bool,
    /// `#123` and `GH-123`, after parsing.
    pub(crate) links_issue_numbers: bool,
    /// A pipe after a backslash never ends a cell, even if that backslash is itself escaped.
    pub(crate) escapes_every_pipe: bool,
    /// One more character that ends a line.
    pub(crate) line_break: Option<char>,
}

impl Syntax {
    pub(crate) const PLAIN: Self = Self {
        has_task_lists: false,
        has_footnotes: false,
        has_alerts: false,
        links_while_parsing: false,
        links_issue_numbers: true,
        escapes_every_pipe: false,
        line_break: None,
    };
}
