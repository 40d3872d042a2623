//! The language that a formatter is written in, for the wording of its fixes.

use std::path::Path;

/// Those that are named have md-safe. The others get the recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    Python,
    JavaScript,
    Other,
}

impl Language {
    pub fn named(name: &str) -> Self {
        match &*name.to_ascii_lowercase() {
            "rust" => Self::Rust,
            "python" => Self::Python,
            "javascript" | "typescript" => Self::JavaScript,
            _ => Self::Other,
        }
    }

    pub(crate) fn of_file(name: &str) -> Self {
        match name.rsplit('.').next() {
            Some("rs") => Self::Rust,
            Some("py") => Self::Python,
            Some("js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx") => Self::JavaScript,
            _ => Self::Other,
        }
    }

    /// That of a command: the one that it names, or else a guess from what it runs.
    pub fn of_command(named: Option<&str>, run: &[String]) -> Self {
        let program = Path::new(run.first().map_or("", String::as_str));
        let name = program.file_stem().unwrap_or_default().to_string_lossy();
        let guess = match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "python" | "pypy" | "py" | "uv" | "poetry" => Self::Python,
            "node" | "npx" | "tsx" | "deno" | "bun" => Self::JavaScript,
            "cargo" => Self::Rust,
            _ if program.iter().any(|folder| folder == "target") => Self::Rust,
            _ => Self::Other,
        };
        named.map_or(guess, Self::named)
    }
}
