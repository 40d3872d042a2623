//! The Rust files that an audit reads.

use std::collections::BTreeSet;
use std::path::Path;

use md_gate::__private::host::{Error, Session};
use md_gate_audit::SourceFile;
use walkdir::{DirEntry, WalkDir};
use wildmatch::WildMatch;

use crate::input;

const TEMPLATE_ENGINES: [&str; 10] = [
    "askama",
    "handlebars",
    "liquid",
    "minijinja",
    "ramhorns",
    "rinja",
    "sailfish",
    "tera",
    "tinytemplate",
    "upon",
];
/// Each file in one of these, or each `main.rs` one folder down, is a crate.
const TARGET_FOLDERS: [&str; 4] = ["bin", "examples", "tests", "benches"];

pub(super) fn sources(
    root: &Path,
    session: &Session,
    unread: &mut BTreeSet<String>,
    errors: &mut Vec<Error>,
) -> Vec<SourceFile> {
    let excluded: Vec<WildMatch> = session
        .audit()
        .exclude
        .iter()
        .map(|glob| WildMatch::new(glob))
        .collect();
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_build_output = name == "node_modules"
            || (name == "target" && entry.path().with_file_name("Cargo.toml").exists());
        entry.depth() == 0
            || !(name.starts_with('.')
                || is_build_output
                || entry.path().join("CACHEDIR.TAG").exists())
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_source)
    {
        let Ok(entry) = entry.map_err(|why| errors.push(Error::new(why))) else {
            continue;
        };
        let file = entry.path().strip_prefix(".").unwrap_or(entry.path());
        let path = file
            .display()
            .to_string()
            .replace(std::path::MAIN_SEPARATOR, "/");
        if file.extension().is_some_and(|it| it == "rs")
            && file.is_file()
            && !excluded.iter().any(|glob| glob.matches(&path))
        {
            match input::read(file, None) {
                Ok(text) => files.push(SourceFile { path, text }),
                Err(error) => {
                    errors.push(error);
                    unread.insert(path);
                }
            }
        }
    }
    if files.is_empty() && errors.is_empty() {
        errors.push(Error::at(root.display(), "has no Rust file to audit"));
    }
    files
}

/// The template engines that `files` use.
pub(super) fn template_engines(files: &[SourceFile]) -> Vec<String> {
    let is_used = |name: &&str| {
        let path = format!("{name}::");
        files.iter().any(|SourceFile { text, .. }| {
            let mut starts = text.match_indices(&path);
            starts.any(|(at, _)| {
                !text[..at].ends_with(|c: char| c.is_alphanumeric() || "_:".contains(c))
            })
        })
    };
    TEMPLATE_ENGINES
        .into_iter()
        .filter(is_used)
        .map(str::to_owned)
        .collect()
}

/// Takes out the files that are no crate and that no module includes, such as templates for code.
///
/// It goes by names in the text, as a macro may hold the `mod`, and so errs towards keeping a file.
pub(super) fn take_strays(files: &mut Vec<SourceFile>) -> Vec<String> {
    let mut included = BTreeSet::new();
    for line in files.iter().flat_map(|file| file.text.lines()) {
        let declared = line
            .split("mod ")
            .skip(1)
            .filter_map(|rest| rest.split_once(';'));
        included.extend(declared.map(|(name, _)| name.trim().trim_start_matches("r#").to_owned()));
        if line.contains("include!") || line.contains("path") {
            let named = line.split('"').filter(|part| part.ends_with(".rs"));
            included.extend(named.filter_map(module_name).map(str::to_owned));
        }
    }
    // A part of a crate has no root to start from, and `automod` declares whole folders.
    let has_root = files
        .iter()
        .any(|file| matches!(stem(&file.path), Some("lib" | "main")));
    if !has_root || files.iter().any(|file| file.text.contains("automod::dir!")) {
        return Vec::new();
    }
    let is_stray = |file: &mut SourceFile| {
        !is_crate(file) && module_name(&file.path).is_none_or(|name| !included.contains(name))
    };
    files
        .extract_if(.., is_stray)
        .map(|file| file.path)
        .collect()
}

fn is_crate(file: &SourceFile) -> bool {
    let folders = Vec::from_iter(file.path.rsplit('/').skip(1).take(2));
    let is_in_target = |depth: usize| {
        folders
            .get(depth)
            .is_some_and(|it| TARGET_FOLDERS.contains(it))
    };
    let is_in_package = folders.first().is_none_or(|it| *it == "src")
        || Path::new(&file.path).with_file_name("Cargo.toml").is_file();
    match stem(&file.path) {
        _ if is_in_target(0) => true,
        Some("main") if is_in_target(1) => true,
        Some("lib" | "main" | "build") => is_in_package,
        // Its manifest may name it.
        _ => (is_in_package || is_in_target(1)) && file.text.contains("fn main("),
    }
}

fn stem(path: &str) -> Option<&str> {
    path.rsplit('/').next()?.strip_suffix(".rs")
}

fn module_name(path: &str) -> Option<&str> {
    match stem(path)? {
        "mod" => path.rsplit('/').nth(1),
        name => Some(name),
    }
}
