//! Keeps a report from taking the place of a file that the run reads.

use std::path::{Component, Path, PathBuf};

use md_gate_engine::Error;
use same_file::Handle;
use wildmatch::WildMatch;

use crate::output::is_step_summary;

#[derive(Default)]
pub struct Inputs {
    /// `-` is stdin. One need not exist yet, as a first baseline does not.
    pub files: Vec<PathBuf>,
    /// Each with the names that are read below it.
    pub folders: Vec<(PathBuf, WildMatch)>,
}

impl Inputs {
    /// Fails if a report in `output` would replace an input, or be read as one.
    pub fn admit(&self, output: &Path) -> Result<(), Error> {
        let path = resolved(output);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // Opening a named pipe would wait for ever.
        let handle = |path: &Path| {
            path.is_file()
                .then(|| Handle::from_path(path).ok())
                .flatten()
        };
        let own = handle(&path);
        let is_it = |file: &PathBuf| match file == Path::new("-") {
            true => own.is_some() && Handle::stdin().ok() == own,
            false => resolved(file) == path || (own.is_some() && handle(file) == own),
        };
        let holds_it = |(folder, names): &(PathBuf, WildMatch)| {
            names.matches(&name.to_ascii_lowercase()) && path.starts_with(resolved(folder))
        };
        // `audit` and a Rust formatter's search for literals read whichever they find.
        let is_input = name.ends_with(".rs")
            || self.files.iter().any(is_it)
            || self.folders.iter().any(holds_it);
        let is_added_to = is_step_summary(output) || (path.exists() && !path.is_file());
        match is_input && !is_added_to {
            true => Err(Error::at(
                output.display(),
                "is an input of md-gate, or would be read as one; write the report to another file",
            )),
            false => Ok(()),
        }
    }
}

/// Where `path` leads once its missing folders are made.
pub fn resolved(path: &Path) -> PathBuf {
    let mut whole = Path::new(".").canonicalize().unwrap_or_default();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(whole.pop()),
            _ => whole.push(part),
        }
        whole = whole.canonicalize().unwrap_or(whole);
    }
    whole
}
