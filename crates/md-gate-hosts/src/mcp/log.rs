//! What a tool's calls have shown beyond their text, and so what kept it from being exercised.

use std::collections::BTreeSet;

use md_gate_engine::{Blocker, Ending};

#[derive(Default)]
pub(super) struct Log {
    pub(super) blockers: BTreeSet<Blocker>,
    /// Whether a plain input gave Markdown that was no error.
    pub(super) has_succeeded: bool,
    /// The first error that a plain input gave.
    pub(super) refusal: Option<String>,
    /// Why a result was not judged.
    pub(super) unjudged: Option<&'static str>,
}

impl Log {
    pub(super) fn ending(&self) -> Ending {
        const MOST: usize = 8;
        let mut blockers = Vec::from_iter(self.blockers.iter().take(MOST).cloned());
        let only_refuses = blockers.is_empty() && !self.has_succeeded && self.unjudged.is_none();
        blockers.extend(self.refusal.iter().filter(|_| only_refuses).map(|why| Blocker {
            observed: format!("it refused every plain input: {why}"),
            fix: "Give it `arguments` that it takes in an `[[mcp.call]]`, or an answer that it can read in an `[[mcp.route]]`.".to_owned(),
        }));
        Ending {
            blockers,
            has_only_failed: !self.has_succeeded,
            unjudged: self.unjudged,
        }
    }
}
