//! What Python and JavaScript name with a string.

use md_safe::disarm::{Limit, Options};
use md_safe::{Escaper, Target};

use crate::Result;

const TARGETS: [(&str, Target); 8] = [
    ("github", Target::Github),
    ("github-file", Target::GithubFile),
    ("gitlab", Target::Gitlab),
    ("mdx", Target::Mdx),
    ("commonmark", Target::Commonmark),
    ("mattermost", Target::Mattermost),
    ("model", Target::Model),
    ("any", Target::Any),
];

/// These read no CommonMark.
pub(crate) const CHAT_TARGETS: [(&str, Target); 5] = [
    ("telegram", Target::Telegram),
    ("telegram-legacy", Target::TelegramLegacy),
    ("telegram-html", Target::TelegramHtml),
    ("discord", Target::Discord),
    ("slack", Target::Slack),
];

fn target(name: &str) -> Result<Target> {
    find("target", name, TARGETS.iter().chain(&CHAT_TARGETS))
}

pub(crate) fn escaper(name: &str) -> Result<Escaper> {
    target(name).map(Escaper::new)
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn name(md: Escaper) -> &'static str {
    let mut all = TARGETS.iter().chain(&CHAT_TARGETS);
    all.find(|it| Escaper::new(it.1) == md)
        .map_or("any", |it| it.0)
}

/// `limits` are the input's size, its nesting and its table cells.
pub(crate) fn options(
    target: &str,
    is_untrusted: bool,
    quiets_mentions: bool,
    origins: &[impl AsRef<str>],
    limits: [Option<usize>; 3],
) -> Result<Options> {
    let mut options = Options::new()
        .target(self::target(target)?)
        .untrusted(is_untrusted)
        .quiet_mentions(quiets_mentions);
    for origin in origins {
        options = options.allow_origin(origin.as_ref())?;
    }
    let names = [Limit::InputSize, Limit::Nesting, Limit::TableCells];
    for (limit, max) in names.into_iter().zip(limits) {
        options = options.limit(limit, max.unwrap_or(limit.default_max()));
    }
    Ok(options)
}

pub(crate) fn find<'a, T: Copy + 'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a (&'a str, T)> + Clone,
) -> Result<T> {
    let found = known.clone().find(|it| it.0 == name).map(|it| it.1);
    found.ok_or_else(|| {
        let names = Vec::from_iter(known.map(|it| it.0)).join(", ");
        format!("unknown {what} {name:?}, expected one of: {names}").into()
    })
}
