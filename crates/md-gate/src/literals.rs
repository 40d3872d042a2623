//! The short string literals of a formatter's source. A branch on a string names one of them.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

const LONGEST: usize = 40;
const MOST: usize = 1000;
pub(crate) const SOURCE_BYTES: usize = 4 << 20;
/// What a line that compares a string has in it, in most languages.
const SIGNS: [&str; 20] = [
    "==", "!=", "=>", "\":", "':", "\" |", "| \"", "case ", "when ", " in ", "matches!", "const ",
    "eq ", "eq_", "equals", "with(", "contains", "includes", "strip_", "prefix",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Literal {
    pub(crate) text: String,
    /// Its line looks like a comparison.
    pub(crate) is_compared: bool,
}

/// Each once, the compared ones first, and otherwise in the order of `sources`.
pub(crate) fn literals<'s>(sources: impl Iterator<Item = &'s str>) -> Arc<[Literal]> {
    let mut all = Vec::new();
    for line in sources.flat_map(str::lines) {
        let mut texts = Vec::new();
        add_quoted(line, &mut texts);
        if !texts.is_empty() {
            let lower = line.to_ascii_lowercase();
            let is_compared = SIGNS.iter().any(|sign| lower.contains(sign));
            all.extend(texts.into_iter().map(|text| (text, is_compared)));
        }
    }
    all.sort_by_key(|(_, is_compared)| !is_compared);
    let mut seen = HashSet::new();
    let distinct = all.into_iter().filter(|(text, _)| seen.insert(*text));
    let each = distinct.take(MOST).map(|(text, is_compared)| Literal {
        text: text.to_owned(),
        is_compared,
    });
    each.collect()
}

/// No language is parsed, so an apostrophe opens a literal only if what follows looks like one.
fn add_quoted<'s>(mut rest: &'s str, found: &mut Vec<&'s str>) {
    while let Some(start) = rest.find(['"', '\'', '`']) {
        let (quote, after) = rest[start..].split_at(1);
        rest = after;
        let Some((inside, after)) = after.split_once(quote) else {
            continue;
        };
        // A template in a string has its quotes escaped.
        let text = inside.strip_suffix('\\').unwrap_or(inside);
        if is_word_like(text) {
            found.push(text);
            rest = after;
        } else if quote == "\"" && text == inside {
            add_quoted(inside, found);
            rest = after;
        }
    }
}

fn is_word_like(text: &str) -> bool {
    text.len() <= LONGEST
        && !text.starts_with([' ', ')', ']'])
        && text.contains(char::is_alphanumeric)
        && (text.chars()).all(|c| c.is_alphanumeric() || "_-./:+![]() ".contains(c))
}

/// Those of the package in `folder`, from `file` first. A binary that runs away from its source
/// finds none.
pub(crate) fn of_package(folder: &'static str, file: &'static str) -> Arc<[Literal]> {
    type ByFile = BTreeMap<(&'static str, &'static str), Arc<[Literal]>>;
    static KNOWN: Mutex<ByFile> = Mutex::new(BTreeMap::new());
    let read = || {
        let mut paths = Vec::new();
        add_rust_files(Path::new(folder), &mut paths);
        paths.sort_by_cached_key(|path| (!path.ends_with(file), path.clone()));
        let texts = paths.iter().filter_map(|path| read_source(path));
        literals(texts.collect::<Vec<_>>().iter().map(String::as_str))
    };
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    Arc::clone(known.entry((folder, file)).or_insert_with(read))
}

/// `None` for what is no source: a folder, a compiled program, or a word that is no path.
pub(crate) fn read_source(path: &Path) -> Option<String> {
    let data = fs::metadata(path).ok()?;
    (data.is_file() && data.len() <= SOURCE_BYTES as u64).then(|| fs::read_to_string(path).ok())?
}

/// Leaves out other packages, build output and hidden folders, and follows no link to a folder.
fn add_rust_files(folder: &Path, paths: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name());
        if entry.file_type().is_ok_and(|it| it.is_dir()) {
            let is_foreign = ["Cargo.toml", "CACHEDIR.TAG"]
                .iter()
                .any(|it| path.join(it).exists());
            if !is_foreign && !name.to_string_lossy().starts_with('.') && name != "node_modules" {
                add_rust_files(&path, paths);
            }
        } else if path.extension().is_some_and(|it| it == "rs") {
            paths.push(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_found_in_any_language_and_the_compared_come_first() {
        let source = r#"
            print("title", "a {} b") # it's "late"
            fn f<'a>(kind: &'a str) -> bool { kind == "team" }
            case `bot`: return x["k"] + 'feat: '
            "{% if s == \"high\" or s == 'low' %}"
        "#;
        let found = literals([source].into_iter());
        let texts: Vec<&str> = found.iter().map(|it| &*it.text).collect();
        let expected = ["team", "bot", "k", "feat: ", "high", "low", "title", "late"];
        assert_eq!(texts, expected);
    }
}
