//! What became of a program that the config names.

use serde::Serialize;

/// What became of a `[[command]]`, a `[[reader]]` or an `[[mcp]]`.
#[derive(Clone, Debug, Serialize)]
pub struct CommandOutcome {
    pub name: String,
    pub role: &'static str,
    pub run: Vec<String>,
    pub outcome: CommandEnd,
    pub message: Option<String>,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommandEnd {
    NotRun,
    Ok,
    Crashed,
    Nonsense,
    Flooded,
    Hung,
    CannotStart,
}

impl CommandOutcome {
    pub fn not_run(name: &str, role: &'static str, run: &[String]) -> Self {
        Self {
            name: name.to_owned(),
            role,
            run: run.to_vec(),
            outcome: CommandEnd::NotRun,
            message: None,
        }
    }

    /// Keeps the worse of its outcome and `end`.
    pub fn worsen(&mut self, end: CommandEnd, why: &str) {
        if end > self.outcome {
            self.outcome = end;
            // Of many crashes the first depends on the threads, and each has its finding.
            self.message = (end >= CommandEnd::Flooded).then(|| why.to_owned());
        }
    }
}
