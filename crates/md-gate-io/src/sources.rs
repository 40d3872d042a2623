//! Reads the source files of a formatter.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use md_gate_engine::{SourceFile, Sources, lock};

pub const SOURCE_BYTES: usize = 4 << 20;

/// Those of the package in `folder`, with `file` first. A binary that runs away from its
/// source finds none.
pub fn package_sources(folder: &'static str, file: &'static str) -> Arc<Sources> {
    type ByFile = BTreeMap<(&'static str, &'static str), Arc<Sources>>;
    static KNOWN: Mutex<ByFile> = Mutex::new(BTreeMap::new());
    let read = || {
        let mut paths = Vec::new();
        add_rust_files(Path::new(folder), &mut paths);
        paths.sort_by_cached_key(|path| (!path.ends_with(file), path.clone()));
        let workspace = workspace(folder, file);
        let name = |path: &Path| shown(path, workspace.filter(|_| Path::new(file).is_relative()));
        let files = (paths.iter()).filter_map(|path| read_source(path, &name(path)));
        Arc::new(Sources::new(files.collect()))
    };
    let mut known = lock(&KNOWN);
    Arc::clone(known.entry((folder, file)).or_insert_with(read))
}

/// `None` for what is no source: a folder, a compiled program, or a word that is no path.
pub fn read_source(path: &Path, name: &Path) -> Option<SourceFile> {
    let data = fs::metadata(path).ok()?;
    let is_source = data.is_file() && data.len() <= SOURCE_BYTES as u64;
    Some(SourceFile {
        name: name.display().to_string(),
        text: is_source.then(|| fs::read_to_string(path).ok())??,
    })
}

/// How reports name the `file!()` of the package in `folder`.
pub fn shown_file(folder: &str, file: &str) -> String {
    let path = workspace(folder, file)
        .map(|it| shown(&it.join(file), Path::new(file).is_relative().then_some(it)));
    path.map_or(file.to_owned(), |path| path.display().to_string())
}

/// Where `file!()` starts. It is absolute in a package that another workspace builds.
fn workspace<'f>(folder: &'f str, file: &str) -> Option<&'f Path> {
    Path::new(folder)
        .ancestors()
        .find(|each| each.join(file).is_file())
}

/// From the working directory or the workspace, whichever lies higher, if `path` is below it.
fn shown(path: &Path, workspace: Option<&Path>) -> PathBuf {
    let here = std::env::current_dir().ok();
    let below = [here.as_deref(), workspace]
        .into_iter()
        .flatten()
        .filter_map(|it| path.strip_prefix(it).ok());
    below
        .max_by_key(|it| it.components().count())
        .unwrap_or(path)
        .to_owned()
}

/// Leaves out other packages, build output and hidden folders, and follows no link to a folder.
pub fn add_rust_files(folder: &Path, paths: &mut Vec<PathBuf>) {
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
