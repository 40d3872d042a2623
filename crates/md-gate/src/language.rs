//! The language that a formatter is written in, for the wording of its fixes.

use std::path::Path;

/// Only Rust has md-safe. The others get the recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Rust,
    Other,
}

impl Language {
    /// That of a command: the one that it names, or else a guess from what it runs.
    pub(crate) fn of_command(named: Option<&str>, run: &[String]) -> Self {
        let is_rust = match (named, run.first().map(Path::new)) {
            (Some(name), _) => name.eq_ignore_ascii_case("rust"),
            (None, Some(program)) => {
                program.file_stem().is_some_and(|name| name == "cargo")
                    || program.iter().any(|folder| folder == "target")
            }
            (None, None) => false,
        };
        if is_rust { Self::Rust } else { Self::Other }
    }
}
