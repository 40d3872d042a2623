//! Mattermost, whose clients read a post with a fork of marked 0.3.

use crate::site::Pattern::{AnyUrl, Mention, OpenScheme, Shortcode};
use crate::site::{Parser, Site};

pub(crate) const SITE: Site = Site {
    parser: Parser::OldMarked,
    joined: &[AnyUrl, OpenScheme, Mention, Shortcode],
    reads_tags: false,
    live_fences: &["latex", "tex"],
    ..Site::PLAIN
};
