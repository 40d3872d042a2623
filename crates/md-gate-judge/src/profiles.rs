//! The sites that show Markdown. Each is a line in the list below and a file of data, with a
//! folder if it has a reader of its own.

mod any;
mod commonmark;
mod definition;
mod discord;
mod github;
mod github_file;
mod gitlab;
mod mattermost;
mod mdx;
mod model;
mod slack;
mod telegram;

pub use definition::{Probes, Recipe};

use crate::context::Placement;
use crate::kind::Kind;
use crate::level::Level;
use crate::names::defined_enum;
use crate::read::Syntax;
use crate::rules::Rule;

defined_enum! {
    /// The kind of page that shows the Markdown.
    "profile" Profile: definition::Definition {
        Github = github::PROFILE,
        Commonmark = commonmark::PROFILE,
        Mattermost = mattermost::PROFILE,
        GithubFile = github_file::PROFILE,
        Model = model::PROFILE,
        Gitlab = gitlab::PROFILE,
        Mdx = mdx::PROFILE,
        Telegram = telegram::MARKDOWN,
        TelegramLegacy = telegram::LEGACY,
        TelegramHtml = telegram::HTML,
        Discord = discord::PROFILE,
        Slack = slack::PROFILE,
        Any = any::PROFILE,
    }
}

impl Profile {
    /// The level that `rule` has here unless the config says otherwise.
    pub fn level(self, rule: Rule) -> Level {
        let definition = self.definition();
        let of_chat = definition::CHAT_LEVELS.iter();
        let of_chat = of_chat.filter(|_| self.is_chat());
        let own = (definition.levels.iter().chain(of_chat)).find(|(each, _)| *each == rule);
        own.map_or(rule.default_level(), |(_, level)| *level)
    }

    /// What acts here and not everywhere.
    pub fn probes(self) -> Probes {
        self.definition().probes
    }

    /// How to escape for it by hand.
    pub fn recipe(self) -> Recipe {
        self.definition().recipe
    }

    /// The names and versions of the parsers that judge for it.
    pub fn readers(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let readers = self.definition().syntax.readers;
        readers
            .iter()
            .map(|reader| (reader.name, (reader.version)()))
    }

    /// The languages whose fence is run or drawn here.
    pub fn live_fences(self) -> &'static [&'static str] {
        self.definition().syntax.site.live_fences
    }

    /// Whether its page is one message, in a syntax that is not CommonMark's.
    pub fn is_chat(self) -> bool {
        self.definition().syntax.site.is_chat()
    }

    /// Whether a single line break shows as one.
    pub fn keeps_line_breaks(self) -> bool {
        self.definition().syntax.site.keeps_line_breaks
    }

    /// The language that the site reads a value in at `placement`, if that is one which no reader
    /// here judges.
    pub fn unjudged_language(self, placement: &Placement) -> Option<&'static str> {
        match placement.holder {
            Kind::Expression => Some("JavaScript"),
            _ => (self.definition().syntax.site).live_language(placement.fence_info.as_deref()?),
        }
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
    changed: Vec<(Rule, Level)>,
    levels: Vec<Level>,
    rules_on: Vec<Rule>,
    ignored_kinds: Vec<Kind>,
}

impl Levels {
    /// Those of `profile`, but for the ones that `changed` gives.
    pub fn new(profile: Profile, changed: impl IntoIterator<Item = (Rule, Level)>) -> Self {
        let mut levels: Vec<Level> = Rule::ALL.iter().map(|rule| profile.level(*rule)).collect();
        let changed = Vec::from_iter(changed);
        (changed.iter()).for_each(|(rule, level)| levels[*rule as usize] = *level);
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
            changed,
        }
    }

    /// The same changes, made to another profile.
    pub fn under(&self, profile: Profile) -> Self {
        Self::new(profile, self.changed.clone())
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
