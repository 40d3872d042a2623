//! A language model, which reads the source.

use crate::site::{Parser, Site};

pub(crate) const SITE: Site = Site {
    parser: Parser::CommonMark { marks: "" },
    reads_hidden_text: true,
    ..Site::PLAIN
};

pub(crate) const IN_BOLD: Site = Site {
    parser: Parser::CommonMark { marks: "*" },
    ..SITE
};
