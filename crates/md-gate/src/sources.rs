//! The source files of a formatter.

mod search;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::literals::{Literal, literals};

pub(crate) const SOURCE_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(crate) struct Sources {
    files: Vec<SourceFile>,
    pub(crate) literals: Arc<[Literal]>,
}

pub(crate) struct SourceFile {
    /// As a report shows it.
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Sources {
    pub(crate) fn new(files: Vec<SourceFile>) -> Self {
        Self {
            literals: literals(files.iter().map(|file| file.text.as_str())),
            files,
        }
    }

    /// Those of the package in `folder`, with `file` first. A binary that runs away from its
    /// source finds none.
    pub(crate) fn of_package(folder: &'static str, file: &'static str) -> Arc<Self> {
        type ByFile = BTreeMap<(&'static str, &'static str), Arc<Sources>>;
        static KNOWN: Mutex<ByFile> = Mutex::new(BTreeMap::new());
        let read = || {
            let mut paths = Vec::new();
            add_rust_files(Path::new(folder), &mut paths);
            paths.sort_by_cached_key(|path| (!path.ends_with(file), path.clone()));
            // `file!()` starts at the workspace, and so do the other names.
            let mut folders = Path::new(folder).ancestors();
            let workspace = folders.find(|each| each.join(file).is_file());
            let files = paths.iter().filter_map(|path| {
                let name = workspace.and_then(|it| path.strip_prefix(it).ok());
                SourceFile::read(path, name.unwrap_or(path))
            });
            Arc::new(Self::new(files.collect()))
        };
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(known.entry((folder, file)).or_insert_with(read))
    }
}

impl SourceFile {
    /// `None` for what is no source: a folder, a compiled program, or a word that is no path.
    pub(crate) fn read(path: &Path, name: &Path) -> Option<Self> {
        let data = fs::metadata(path).ok()?;
        let is_source = data.is_file() && data.len() <= SOURCE_BYTES as u64;
        Some(Self {
            name: name.display().to_string(),
            text: is_source.then(|| fs::read_to_string(path).ok())??,
        })
    }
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
