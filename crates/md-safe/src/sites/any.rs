//! A site that is unknown, and reads some kind of Markdown.

use md_safe_places::Chars;

use super::gitlab;
use crate::site::{Parser, Pattern::*, Site};

#[rustfmt::skip]
pub(crate) const SITE: Site = Site {
    parser: Parser::OldMarked,
    joined: &[AnyUrl, Mention, IssueNumber, Shortcode],
    escaped: &[QuickAction, Script, EndOfBlock, Admonition],
    closing: gitlab::SITE.closing,
    live_fences: &[
        "mermaid", "math", "geojson", "topojson", "stl", "suggestion", "latex", "tex", "plantuml", "glql",
        "mdx-code-block",
    ],
    // Python-Markdown knows few others. Liquid reads a brace first, and kramdown a row's backticks.
    backslashed: Some(Chars::of(b"*[]()#>+-.!")),
    has_old_readers: true,
    reads_hidden_text: true,
    ..Site::PLAIN
};
