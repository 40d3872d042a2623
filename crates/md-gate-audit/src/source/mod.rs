//! Turns files into syntax trees.

mod allow;
mod layout;
mod nesting;

pub(crate) use allow::Allow;
pub(crate) use layout::{Layout, UNNAMED_CRATE, beside};

use crate::{ParseError, SourceFile};
use proc_macro2::TokenStream;

pub(crate) struct Parsed<'a> {
    pub(crate) path: &'a str,
    pub(crate) lines: Vec<&'a str>,
    pub(crate) syntax: syn::File,
    pub(crate) allows: Vec<Allow>,
}

/// Parses every file, in the order of their paths.
pub(crate) fn parse_all(files: &[SourceFile]) -> (Vec<Parsed<'_>>, Vec<ParseError>) {
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_key(|file| &file.path);
    let (mut parsed, mut errors) = (Vec::new(), Vec::new());
    for file in files {
        match parse(file) {
            Ok(file) => parsed.push(file),
            Err(error) => errors.push(ParseError {
                path: file.path.clone(),
                line: line_of(&error, &file.text),
                message: error.to_string(),
            }),
        }
    }
    (parsed, errors)
}

fn parse(file: &SourceFile) -> syn::Result<Parsed<'_>> {
    let text = file.text.strip_prefix('\u{feff}').unwrap_or(&file.text);
    let code = without_shebang(text).replace("\r\n", "\n");
    let tokens: TokenStream = code.parse().map_err(|error: proc_macro2::LexError| {
        syn::Error::new(
            error.span(),
            "unbalanced delimiter, or unfinished string or comment",
        )
    })?;
    nesting::check(tokens.clone())?;
    Ok(Parsed {
        path: &file.path,
        lines: text.lines().collect(),
        allows: allow::find(&code, tokens.clone()),
        syntax: syn::parse2(tokens)?,
    })
}

/// Keeps the shebang's line ending, so that lines keep their numbers.
fn without_shebang(text: &str) -> &str {
    match text.strip_prefix("#!") {
        Some(rest) if !rest.trim_start().starts_with('[') => {
            &rest[rest.find('\n').unwrap_or(rest.len())..]
        }
        _ => text,
    }
}

fn line_of(error: &syn::Error, text: &str) -> usize {
    // An error at the end of the input has a span in no file.
    match error.span().source_text() {
        Some(_) => error.span().start().line,
        None => text.lines().count().max(1),
    }
}
