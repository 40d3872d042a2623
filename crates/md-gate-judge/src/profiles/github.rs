//! A comment on GitHub, which cmark-gfm reads.

use super::definition::Definition;
use crate::read::Syntax;

pub(super) const PROFILE: Definition = Definition {
    name: "github",
    syntax: Syntax {
        has_task_lists: true,
        has_footnotes: true,
        has_alerts: true,
        links_while_parsing: true,
        escapes_every_pipe: true,
        ..Syntax::PLAIN
    },
    levels: &[],
    harmless: &[],
};
