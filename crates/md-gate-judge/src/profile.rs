//! Where the Markdown will be shown.

use crate::names::named_enum;
use crate::rule::{Level, Rule};

named_enum! {
    /// The kind of page that shows the Markdown. Every profile reads tables and strikethrough.
    "profile" Profile {
        Github = "github",
        Commonmark = "commonmark",
        Mattermost = "mattermost",
    }
}

impl Profile {
    /// The level that `rule` has here unless the config says otherwise.
    pub fn level(self, rule: Rule) -> Level {
        match (self, rule) {
            (Self::Commonmark, Rule::BareUrl | Rule::Mention | Rule::Math) => Level::Off,
            (Self::Mattermost, Rule::BareUrl) => Level::Error,
            _ => rule.default_level(),
        }
    }

    pub(crate) fn has_task_lists(self) -> bool {
        self != Self::Commonmark
    }

    pub(crate) fn has_footnotes_and_alerts(self) -> bool {
        self == Self::Github
    }
}
