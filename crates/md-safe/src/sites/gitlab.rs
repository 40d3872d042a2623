//! GitLab.

use crate::site::{Closing, Parser, Pattern::*, Site};

#[rustfmt::skip]
pub(crate) const SITE: Site = Site {
    parser: Parser::CommonMark { marks: "*_~$" },
    joined: &[InlineDiff],
    escaped: &[
        WebUrl, AnyScheme, Mention, IssueNumber, MergeRequest, GitlabReference, Shortcode, Bracket, QuickAction,
    ],
    // The default pattern, which takes in GitHub's.
    closing: Some(Closing {
        words: &[
            "close", "closes", "closed", "closing", "fix", "fixes", "fixed", "fixing", "resolve", "resolves",
            "resolved", "resolving", "implement", "implements", "implemented", "implementing",
        ],
        key: None,
        reads_source: true,
    }),
    live_fences: &["mermaid", "plantuml", "math", "suggestion", "glql"],
    ..Site::PLAIN
};
