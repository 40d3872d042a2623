//! Works out a file's crate and module from its path, by Cargo's conventions.

/// Stands for the package at the top of the audited folder, whose name no path gives.
pub(crate) const UNNAMED_CRATE: &str = "$lib";

pub(crate) struct Layout {
    /// The crate, then the modules, joined by `::`. A library's crate is its package's folder;
    /// any other target's is its own path after a `$`.
    pub(crate) module: String,
    pub(crate) is_test: bool,
}

impl Layout {
    /// `exists` says whether a path is among the audited files.
    pub(crate) fn of(path: &str, exists: impl Fn(&str) -> bool) -> Self {
        let parts: Vec<&str> = path
            .strip_suffix(".rs")
            .unwrap_or(path)
            .split('/')
            .collect();
        let folders = &parts[..parts.len() - 1];
        let is_target = |part: &&str| matches!(*part, "tests" | "benches" | "examples");
        let src = folders.iter().rposition(|part| *part == "src");
        let is_test = folders[..src.unwrap_or(folders.len())]
            .iter()
            .any(|part| matches!(*part, "tests" | "benches"));

        let own_crate = |length: usize| (format!("${}", parts[..length].join("/")), length);
        let (name, start) = match (src, folders.iter().rposition(is_target)) {
            (Some(src), _) if folders.get(src + 1) == Some(&"bin") => own_crate(src + 3),
            (Some(src), _)
                if parts[src + 1..] == ["main"]
                    && exists(&format!("{}/lib.rs", folders.join("/"))) =>
            {
                own_crate(src + 2)
            }
            (Some(0), _) => (UNNAMED_CRATE.to_owned(), 1),
            (Some(src), _) => (library_name(&folders[..src]), src + 1),
            (None, Some(target)) => own_crate(target + 2),
            (None, None) if parts.last() == Some(&"build") => own_crate(parts.len()),
            (None, None) => (UNNAMED_CRATE.to_owned(), 0),
        };
        let modules = match &parts[start..] {
            ["lib" | "main"] => &[],
            [modules @ .., "mod"] | modules => modules,
        };
        Self {
            module: [&[name.as_str()], modules].concat().join("::"),
            is_test,
        }
    }
}

/// The package's folder, kept whole so that `a/core` and `b/core` stay two crates.
fn library_name(folders: &[&str]) -> String {
    folders.join("/").replace('-', "_")
}

/// The path that `relative` names from the folder of `file`.
pub(crate) fn beside(file: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
