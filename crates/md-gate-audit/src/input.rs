//! What an audit is given.

use crate::Context;

/// One file of Rust source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Relative, with forward slashes. It decides the file's crate and module.
    pub path: String,
    /// The file's content.
    pub text: String,
}

/// How to audit. The default reports every context and knows only md-safe's escapers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The contexts to report.
    pub contexts: Vec<Context>,
    /// Escapers to trust besides those of md-safe.
    pub escapers: Vec<Escaper>,
    /// The name of the profile that a fix is for.
    pub profile: String,
    /// Whether to apply the house-style rules.
    pub house_style: bool,
    /// Globs for the fields that are excused everywhere, such as `Issue::html_url` or `*::sha`.
    pub trusted: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            contexts: Context::ALL.to_vec(),
            escapers: Vec::new(),
            profile: "github".to_owned(),
            house_style: false,
            trusted: Vec::new(),
        }
    }
}

/// A function that the user vouches for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Escaper {
    /// Its path, or the end of its path: `my::escape_cell`.
    pub function: String,
    /// The contexts that it suits. None means all.
    pub contexts: Vec<Context>,
}
