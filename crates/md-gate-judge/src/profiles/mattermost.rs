//! A Mattermost post. The server fetches the first URL in one for a preview.

use super::definition::Definition;
use crate::level::Level;
use crate::read::Syntax;
use crate::rules::Rule;

pub(super) const PROFILE: Definition = Definition {
    name: "mattermost",
    syntax: Syntax {
        has_task_lists: true,
        line_break: Some('\u{2424}'),
        links_issue_numbers: false,
        ..Syntax::PLAIN
    },
    levels: &[(Rule::BareUrl, Level::Error)],
    harmless: &[],
};
