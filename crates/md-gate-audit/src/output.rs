//! What an audit returns.

use crate::Context;
use std::collections::BTreeSet;

/// The result of an audit. Each list is sorted by file and position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Audit {
    /// No two share a file, function, expression and rule.
    pub findings: Vec<Finding>,
    /// The files that could not be read. The others were audited without them.
    pub parse_errors: Vec<ParseError>,
    /// The functions that write Markdown with a runtime value.
    pub functions: Vec<Function>,
    /// The entries of [`crate::Options::trusted`] that excuse something.
    pub used_trusted: BTreeSet<String>,
}

/// Something to change in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The rule that it breaks.
    pub rule: Rule,
    /// The path of its file, as given.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// The text of that line, without its ending.
    pub source_line: String,
    /// The function's path within its crate. Empty for [`Rule::StaleDeclaration`].
    pub function: String,
    /// What an `allow` comment must name: the value, or for [`Rule::Unregistered`] the function.
    pub expression: String,
    /// Where the value lands, for the rules about a value.
    pub context: Option<Context>,
    /// What the audit saw.
    pub observed: String,
    /// What to do about it.
    pub fix: String,
    /// Where the value comes from, if that is known.
    pub origin: Option<Origin>,
    /// The file and line in each helper that goes on to write the value.
    pub written_at: Vec<(String, usize)>,
}

/// A field or a parameter that a value comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// Such as `Issue::title`, or a parameter's name.
    pub name: String,
    /// What it holds, going by its name.
    pub freedom: Freedom,
}

/// How freely a string is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freedom {
    /// Such as a title, a description, a message or a person's name.
    FreeText,
    /// Any other.
    Name,
    /// A hash, an id, a login or a URL, which a server makes or checks.
    Token,
}

/// The rules that an audit applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rule {
    /// A raw value reaches a construct.
    UnescapedValue,
    /// A value reaches a construct and could not be followed to its origin.
    UnresolvedValue,
    /// A function writes Markdown and no registration reaches it.
    Unregistered,
    /// An `allow` comment excuses nothing.
    StaleDeclaration,
    /// House style: a function lays out the fields of one object by hand.
    CardShape,
    /// House style: a flag is written as `true` or `false`.
    RawBool,
    /// House style: an instant is written in the form that machines read.
    RawTime,
}

impl Rule {
    /// The name used in reports and in the config.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnescapedValue => "unescaped-value",
            Self::UnresolvedValue => "unresolved-value",
            Self::Unregistered => "unregistered",
            Self::StaleDeclaration => "stale-declaration",
            Self::CardShape => "card-shape",
            Self::RawBool => "raw-bool",
            Self::RawTime => "raw-time",
        }
    }
}

/// A file that is not Rust, or nests too deeply to read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}:{line}: {message}")]
pub struct ParseError {
    /// The path of the file, as given.
    pub path: String,
    /// Counted from 1.
    pub line: usize,
    /// What the parser expected.
    pub message: String,
}

/// A function that writes Markdown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// The path of its file, as given.
    pub file: String,
    /// The line of its name, counted from 1.
    pub line: usize,
    /// Its path within its crate.
    pub name: String,
    /// Whether a `register!` reaches it.
    pub registered: bool,
    /// Its holes in the contexts that were asked for.
    pub holes: Vec<Hole>,
}

/// A place where a value is written into a construct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hole {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// The value, as the source spells it.
    pub expression: String,
    /// Where it lands.
    pub context: Context,
    /// The worst that can be said of what flows into it.
    pub safety: Safety,
}

/// What the audit makes of a hole, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Safety {
    /// A constant, number, flag or time, or escaped to suit its context.
    Safe,
    /// Not safe, but excused by an `allow` comment.
    Allowed,
    /// Could not be followed.
    Unresolved,
    /// Raw, or escaped for another context.
    Unescaped,
}

impl Safety {
    /// The name used in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Allowed => "allowed",
            Self::Unresolved => "unresolved",
            Self::Unescaped => "unescaped",
        }
    }
}
