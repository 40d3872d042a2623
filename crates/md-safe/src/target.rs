//! Where the Markdown will be shown.

pub(crate) use crate::site::{Closing, Parser, Pattern, Site};
use crate::sites::{any, discord, github, gitlab, mattermost, mdx, model, slack, telegram};

/// Where the Markdown will be shown. Each has the gate's profile of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A GitHub comment, issue or release. URLs, mentions and issue numbers get a word joiner.
    Github,
    /// A file that GitHub shows, such as a changelog.
    GithubFile,
    /// Any CommonMark reader, with tables and strikethrough.
    Commonmark,
    /// Text that a language model reads, such as a tool's result. It reads the source, so
    /// `__init__` and `*.rs` stay as they are, though a renderer may take them for emphasis.
    Model,
    /// A Mattermost post. URLs and mentions get a word joiner.
    Mattermost,
    /// A GitLab comment, issue or merge request. A backslash stops its references and quick actions.
    Gitlab,
    /// An MDX page, with or without GitHub's extensions.
    Mdx,
    /// A site that is unknown. It holds on all of those above, and in prose and cells on
    /// Python-Markdown and kramdown, so it writes every joiner and more entities.
    Any,
    /// A Telegram message with `parse_mode` set to `MarkdownV2`.
    Telegram,
    /// A Telegram message with `parse_mode` set to `Markdown`.
    TelegramLegacy,
    /// A Telegram message with `parse_mode` set to `HTML`.
    TelegramHtml,
    /// A Discord message.
    Discord,
    /// Slack's `mrkdwn`.
    Slack,
}

impl Target {
    pub(crate) const fn site(self) -> &'static Site {
        match self {
            Self::Github => &github::COMMENT,
            Self::GithubFile => &github::FILE,
            Self::Commonmark => &Site::PLAIN,
            Self::Model => &model::SITE,
            Self::Mattermost => &mattermost::SITE,
            Self::Gitlab => &gitlab::SITE,
            Self::Mdx => &mdx::SITE,
            Self::Any => &any::SITE,
            Self::Telegram => &telegram::v2::SITE,
            Self::TelegramLegacy => &telegram::legacy::SITE,
            Self::TelegramHtml => &telegram::html::SITE,
            Self::Discord => &discord::SITE,
            Self::Slack => &slack::SITE,
        }
    }
}

impl Site {
    /// For output with no target.
    pub(crate) const ANY: &'static Self = Target::Any.site();

    /// For text between `**`, which a star in it could keep from closing.
    pub(crate) fn in_bold(&'static self) -> &'static Self {
        match *self == model::SITE {
            true => &model::IN_BOLD,
            false => self,
        }
    }
}
