//! Names a file as a CI service wants it: from the repository's root.

use std::path::{Path, PathBuf};

/// Where `file` is. Rust names one from its workspace, which may lie above the working directory.
pub(super) fn find(file: &str) -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let found = here
        .ancestors()
        .map(|folder| folder.join(file))
        .find(|path| path.is_file())?;
    found.canonicalize().ok()
}

/// Outside a repository, it is named from the working directory.
pub(super) fn path_from_root(file: &str) -> String {
    let from_root = || {
        let (path, here) = (
            find(file)?,
            std::env::current_dir().ok()?.canonicalize().ok()?,
        );
        let root: &Path = here
            .ancestors()
            .find(|it| it.join(".git").exists())
            .unwrap_or(&here);
        let relative = path.strip_prefix(root).ok()?.to_str()?;
        Some(relative.replace(std::path::MAIN_SEPARATOR, "/"))
    };
    from_root().unwrap_or_else(|| file.trim_start_matches("./").to_owned())
}
