//! The sites that show Markdown. Each is a file of data, and a line in the list below.

mod commonmark;
mod definition;
mod github;
mod github_file;
mod mattermost;
mod model;

use crate::kind::Kind;
use crate::level::Level;
use crate::names::defined_enum;
use crate::read::Syntax;
use crate::rules::Rule;

defined_enum! {
    /// The kind of page that shows the Markdown. Every profile reads tables and strikethrough.
    "profile" Profile: definition::Definition {
        Github = github::PROFILE,
        Commonmark = commonmark::PROFILE,
        Mattermost = mattermost::PROFILE,
        GithubFile = github_file::PROFILE,
        Model = model::PROFILE,
    }
}

impl Profile {
    /// The level that `rule` has here unless the config says otherwise.
    pub fn level(self, rule: Rule) -> Level {
        let own = self
            .definition()
            .levels
            .iter()
            .find(|(each, _)| *each == rule);
        own.map_or(rule.default_level(), |(_, level)| *level)
    }
}

impl From<Profile> for Syntax {
    fn from(profile: Profile) -> Self {
        profile.definition().syntax
    }
}

/// The level of every rule in one run.
#[derive(Clone, Debug)]
pub struct Levels {
    levels: Vec<Level>,
    rules_on: Vec<Rule>,
    ignored_kinds: Vec<Kind>,
}

impl Levels {
    /// Those of `profile`, but for the ones that `changed` gives.
    pub fn new(profile: Profile, changed: impl IntoIterator<Item = (Rule, Level)>) -> Self {
        let mut levels: Vec<Level> = Rule::ALL.iter().map(|rule| profile.level(*rule)).collect();
        changed
            .into_iter()
            .for_each(|(rule, level)| levels[rule as usize] = level);
        let rules = Rule::ALL.iter().copied();
        let lenient = rules
            .clone()
            .filter(|rule| levels[*rule as usize] != Level::Error);
        Self {
            ignored_kinds: lenient
                .flat_map(|rule| rule.definition().subject)
                .chain(profile.definition().harmless)
                .copied()
                .collect(),
            rules_on: rules
                .filter(|rule| levels[*rule as usize] != Level::Off && rule.is_about_values())
                .collect(),
            levels,
        }
    }

    /// The level of `rule`.
    pub fn of(&self, rule: Rule) -> Level {
        self.levels[rule as usize]
    }

    /// The rules about a value that are not off.
    pub(crate) fn rules_on(&self) -> &[Rule] {
        &self.rules_on
    }

    /// The harmless nodes, and those whose rule is no error: no other rule reports them instead.
    pub(crate) fn ignored_kinds(&self) -> &[Kind] {
        &self.ignored_kinds
    }
}
