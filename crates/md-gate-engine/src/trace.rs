//! What a host can tell of the code that a call ran.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::location::Location;
use crate::sources::SourceFile;
use crate::sync::lock;

/// What a traced call is to tell. Its output is never judged.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tracing {
    Branches,
    /// The strings that were built, too.
    Writes,
}

/// The user's own functions that a formatter has entered so far.
#[derive(Default)]
pub struct Code(Mutex<Known>);

#[derive(Default)]
pub struct Known {
    /// A trace names each by its index.
    pub points: Vec<Point>,
    /// The writes that need not run, as their values get to the page only through md-safe.
    pub shielded: HashSet<usize>,
    /// What ran, and could not be traced.
    pub unfollowed: Vec<SourceFile>,
    /// Those by which a program chooses this formatter among others, such as a tool's name.
    pub fixed_words: Vec<String>,
}

/// A place in the user's own source.
#[derive(Clone, PartialEq, Eq)]
pub struct Point {
    pub location: Location,
    /// The arm or the function that it lies in, which comes before it.
    pub parent: Option<usize>,
    pub kind: PointKind,
    /// A function's name, an arm's or a test's condition, or a write's line.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PointKind {
    Function,
    /// Runs only under a condition.
    Arm,
    /// One condition, with no `and`, `or` or `not` in it.
    Test,
    /// Would write a value into text.
    Write,
    /// Builds a string, but need not run.
    Quiet,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    pub(crate) ran: Vec<usize>,
    pub(crate) tests: Vec<Test>,
    pub(crate) asked: Vec<Asked>,
    /// Each string that a point built, the innermost first.
    pub(crate) written: Vec<(usize, String)>,
    /// In a server, the functions that held nothing which it fetched.
    bystanders: Vec<usize>,
}

/// What a test saw. A list or an object has only its first level.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Test {
    pub(crate) at: usize,
    pub(crate) outcome: bool,
    pub(crate) op: Operation,
    #[serde(default)]
    pub(crate) left: Value,
    #[serde(default)]
    pub(crate) right: Value,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Operation {
    Compare,
    /// `left` is sought in `right`.
    In,
    Starts,
    Ends,
    /// `right` is a pattern.
    Matches,
    /// `right` are the keys of a table.
    Lookup,
    Null,
    Type,
    Truth,
    /// `left` are the arguments of a function whose answer is tested.
    Call,
}

/// A key that the code looked for in an object which lacks it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Asked {
    pub(crate) of: Value,
    pub(crate) key: String,
    #[serde(default)]
    pub(crate) default: Value,
}

impl Trace {
    /// Names each point by what `indexes` has at its number.
    pub fn renumbered(mut self, indexes: &[usize]) -> Self {
        let renumber = |at: &mut usize| indexes.get(*at).map(|index| *at = *index).is_some();
        self.ran.retain_mut(renumber);
        self.tests.retain_mut(|it| renumber(&mut it.at));
        self.written.retain_mut(|it| renumber(&mut it.0));
        self.bystanders.retain_mut(renumber);
        self
    }

    /// Most of a server's functions carry messages, and are no part of a formatter. They count as
    /// not entered, unless they built some of `output`.
    pub fn drop_bystanders(&mut self, code: &Known, arguments: &str, output: &str) {
        const SHORTEST_TEXT: usize = 4;
        // A word such as "error" shows by chance.
        let is_word = |text: &str| text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let shows = |text: &str| {
            let is_telling = !is_word(text) || arguments.contains(text);
            text.len() >= SHORTEST_TEXT && is_telling && output.contains(text)
        };
        let shown = self.written.iter().filter(|(_, text)| shows(text.trim()));
        let builders = Vec::from_iter(shown.filter_map(|(at, _)| code.lineage(*at).last()));
        let is_idle = |at: &usize| self.bystanders.contains(at) && !builders.contains(at);
        (self.ran).retain(|at| code.points[*at].parent.is_some() || !is_idle(at));
    }
}

impl Code {
    pub fn lock(&self) -> MutexGuard<'_, Known> {
        lock(&self.0)
    }
}

impl Known {
    pub fn add_unfollowed(&mut self, file: SourceFile) {
        let is_known = |it: &SourceFile| (&it.name, &it.text) == (&file.name, &file.text);
        if !self.unfollowed.iter().any(is_known) {
            self.unfollowed.push(file);
        }
    }

    /// `index`, and then each arm around it, up to its function.
    pub(crate) fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |it| {
            self.points[*it].parent.filter(|up| up < it)
        })
    }
}
