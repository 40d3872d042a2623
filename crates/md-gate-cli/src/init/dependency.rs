//! Where a project gets md-gate from.

use std::path::{Component, Path, PathBuf};
use std::process::Command;

use md_gate::__private::host::Error;
use toml_edit::InlineTable;

pub(super) enum Dependency {
    Git(String),
    /// The folder that holds the crates, as the user gave it.
    Checkout(PathBuf),
}

impl Dependency {
    /// `path` is the repository's root, or its `md-gate` crate.
    pub(super) fn new(path: Option<&Path>, git: Option<&str>) -> Result<Self, Error> {
        let Some(path) = path else {
            let why = "md-gate is in no registry yet; name its repository with `--git URL`, or a checkout with `--path DIR`";
            return git
                .map(|url| Self::Git(url.to_owned()))
                .ok_or_else(|| Error::new(why));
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

    /// Whether it is a checkout that is no part of the project.
    pub(super) fn lies_outside(&self) -> bool {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        matches!(self, Self::Checkout(crates) if !crates.canonicalize().is_ok_and(|it| it.starts_with(here)))
    }

    /// What a CI job needs after its checkout to get md-gate, or why no job can get it.
    pub(super) fn workflow_steps(&self) -> Result<String, &'static str> {
        let Self::Checkout(crates) = self else {
            return Ok(String::new());
        };
        let checkout = crates.parent().unwrap_or(crates);
        if !self.lies_outside() {
            return Ok("          submodules: true\n".to_owned());
        }
        let git = Command::new("git")
            .arg("-C")
            .arg(checkout)
            .args(["remote", "get-url", "origin"])
            .output();
        let remote = git
            .ok()
            .and_then(|it| String::from_utf8(it.stdout).ok())
            .unwrap_or_default();
        // A job has no key for SSH, and an address with a user may hold a token.
        let is_public = remote.starts_with("https://") && !remote.contains('@');
        let words = [remote.trim(), &checkout.to_string_lossy()]
            .map(quoted)
            .join(" ");
        match is_public && checkout.is_relative() && !words.contains("${{") {
            true => Ok(format!(
                "      - run: {}\n",
                serde_json::Value::from(format!("git clone --depth 1 {words}"))
            )),
            false => Err(
                "no workflow was written: CI cannot get the checkout that `--path` names, unless that path is relative and the checkout has an https remote.",
            ),
        }
    }

    /// The arguments of `cargo add` for `package`, quoted for a shell.
    pub(super) fn cargo_add(&self, package: &str) -> String {
        match self {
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

/// For a shell.
fn quoted(text: &str) -> String {
    match text
        .chars()
        .all(|c| c.is_alphanumeric() || "/.:_-@".contains(c))
    {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
