//! The commit that a report is about. It is read from `.git`, as nothing may run unasked.

use std::fs;
use std::path::{Path, PathBuf};

pub(super) fn current() -> Option<String> {
    let here = std::env::current_dir().ok()?;
    let dot_git = here
        .ancestors()
        .map(|folder| folder.join(".git"))
        .find(|path| path.exists())?;
    // In a linked work tree `.git` is a file that names the real folder.
    let own = follow(&dot_git, "gitdir:").unwrap_or(dot_git);
    let common = follow(&own.join("commondir"), "").unwrap_or_else(|| own.clone());
    let head = read(&own.join("HEAD"))?;
    let commit = match head.strip_prefix("ref: ") {
        None => head,
        Some(name) => read(&common.join(name)).or_else(|| {
            let packed = read(&common.join("packed-refs"))?;
            packed
                .lines()
                .find_map(|line| Some(line.strip_suffix(name)?.strip_suffix(' ')?.to_owned()))
        })?,
    };
    (matches!(commit.len(), 40 | 64) && commit.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then_some(commit)
}

fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    Some(
        file.parent()?
            .join(read(file)?.strip_prefix(prefix)?.trim()),
    )
}

fn read(file: &Path) -> Option<String> {
    let text = file.is_file().then(|| fs::read_to_string(file).ok())??;
    Some(text.trim().to_owned())
}
