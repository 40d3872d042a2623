//! What Python and JavaScript name with a string.

use md_safe::disarm::{Limit, Options};
use md_safe::{Escaper, Target};

use crate::Result;

pub(crate) fn escaper(target: &str) -> Result<Escaper> {
    let targets = [
        ("github", Target::Github),
        ("github-file", Target::GithubFile),
        ("gitlab", Target::Gitlab),
        ("mdx", Target::Mdx),
        ("commonmark", Target::Commonmark),
        ("mattermost", Target::Mattermost),
        ("model", Target::Model),
        ("any", Target::Any),
    ];
    find("target", target, &targets).map(Escaper::new)
}

/// `limits` are the input's size, its nesting and its table cells.
pub(crate) fn options(
    is_untrusted: bool,
    quiets_mentions: bool,
    origins: &[impl AsRef<str>],
    limits: [Option<usize>; 3],
) -> Result<Options> {
    let mut options = Options::new()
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

pub(crate) fn find<T: Copy>(what: &str, name: &str, known: &[(&str, T)]) -> Result<T> {
    let found = known.iter().find(|it| it.0 == name).map(|it| it.1);
    found.ok_or_else(|| {
        let names = Vec::from_iter(known.iter().map(|it| it.0)).join(", ");
        format!("unknown {what} {name:?}, expected one of: {names}").into()
    })
}
