//! Where a project gets md-gate from.

use std::path::{Component, Path, PathBuf};

use md_gate::__private::host::Error;
use toml_edit::InlineTable;

pub(super) enum Dependency {
    Registry,
    Git(String),
    /// The folder that holds the crates, as the user gave it.
    Checkout(PathBuf),
}

impl Dependency {
    /// `path` is the repository's root, or its `md-gate` crate.
    pub(super) fn new(path: Option<&Path>, git: Option<&str>) -> Result<Self, Error> {
        let Some(path) = path else {
            return Ok(git.map_or(Self::Registry, |url| Self::Git(url.to_owned())));
        };
        let has_crates = |folder: &PathBuf| {
            ["md-gate", "md-safe"]
                .iter()
                .all(|name| folder.join(name).join("Cargo.toml").is_file())
        };
        let folder = [
            path.join("crates"),
            path.parent().unwrap_or(path).to_owned(),
            path.to_owned(),
        ]
        .into_iter()
        .find(has_crates);
        folder.map(Self::Checkout).ok_or_else(|| {
            Error::at(
                path.display(),
                "is not a checkout of md-gate: it has no crates/md-gate",
            )
        })
    }

    /// The dependency on `package`, for the manifest in `folder`.
    pub(super) fn entry(&self, package: &str, folder: &Path) -> InlineTable {
        match self {
            Self::Registry => InlineTable::from_iter([("version", env!("CARGO_PKG_VERSION"))]),
            Self::Git(url) => InlineTable::from_iter([("git", url)]),
            Self::Checkout(crates) => {
                let up: PathBuf = folder
                    .components()
                    .filter(|part| matches!(part, Component::Normal(_)))
                    .map(|_| "..")
                    .collect();
                by_path(&up.join(crates).join(package))
            }
        }
    }

    /// The arguments of `cargo add` for `package`, quoted for a shell.
    pub(super) fn cargo_add(&self, package: &str) -> String {
        let quoted = |text: &str| match text
            .chars()
            .all(|c| c.is_alphanumeric() || "/.:_-@".contains(c))
        {
            true => text.to_owned(),
            false => format!("'{}'", text.replace('\'', r"'\''")),
        };
        match self {
            Self::Registry => package.to_owned(),
            Self::Git(url) => format!("{package} --git {}", quoted(url)),
            Self::Checkout(crates) => format!(
                "{package} --path {}",
                quoted(&crates.join(package).to_string_lossy())
            ),
        }
    }
}

pub(super) fn by_path(path: &Path) -> InlineTable {
    let path: PathBuf = path.components().collect();
    InlineTable::from_iter([(
        "path",
        path.to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/"),
    )])
}
