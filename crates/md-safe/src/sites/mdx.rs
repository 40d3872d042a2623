//! MDX.

use crate::site::{Pattern, Site};

pub(crate) const SITE: Site = Site {
    escaped: &[Pattern::Script],
    closes_urls: false,
    is_mdx: true,
    live_fences: &["mermaid", "math", "mdx-code-block"],
    ..Site::PLAIN
};
