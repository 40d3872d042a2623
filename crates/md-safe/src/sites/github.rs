//! GitHub.

use crate::site::Pattern::{Formula, IssueNumber, Mention, Shortcode, WebUrl};
use crate::site::{Closing, Parser, Site};

#[rustfmt::skip]
pub(crate) const COMMENT: Site = Site {
    joined: &[WebUrl, Mention, IssueNumber, Shortcode],
    wrapped: &[Formula],
    closing: Some(Closing {
        words: &["close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"],
        key: Some("gh"),
        reads_source: false,
    }),
    live_fences: &["mermaid", "math", "geojson", "topojson", "stl", "suggestion"],
    ..FILE
};

pub(crate) const FILE: Site = Site {
    parser: Parser::CommonMark { marks: "*_~$" },
    wrapped: &[Formula, Shortcode],
    live_fences: &["mermaid", "math", "geojson", "topojson", "stl"],
    ..Site::PLAIN
};
