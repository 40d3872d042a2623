//! The files that `init` writes, and what it then says.

use std::path::{Path, PathBuf};

use md_gate::__private::host::{Error, print, write_file};

use super::toml_file::TomlFile;

pub(super) const WORKFLOW: &str = ".github/workflows/md-gate.yml";

#[derive(Default)]
pub(super) struct Plan {
    files: Vec<(PathBuf, String)>,
    pub(super) notes: Vec<String>,
    pub(super) next_steps: String,
}

impl Plan {
    pub(super) fn create(&mut self, path: &str, text: String) {
        if Path::new(path).symlink_metadata().is_err() {
            self.files.push((path.into(), text));
        }
    }

    pub(super) fn write(&mut self, path: &str, text: String) {
        self.files.push((path.into(), text));
    }

    pub(super) fn save(&mut self, file: TomlFile) {
        self.files.extend(file.into_change());
    }

    pub(super) fn carry_out(self) -> Result<(), Error> {
        for (path, text) in &self.files {
            let verb = if path.exists() { "updated" } else { "created" };
            write_file(path, text)?;
            print(&format!("{verb} {}\n", path.display()))?;
        }
        if self.files.is_empty() {
            print("Nothing to change.\n")?;
        }
        for note in &self.notes {
            print(&format!("\nNote: {note}\n"))?;
        }
        print(&format!("\n{}", self.next_steps))
    }
}
