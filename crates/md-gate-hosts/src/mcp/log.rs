//! What a tool's calls have shown beyond their text, and so what kept it from being exercised.

use std::collections::BTreeSet;

use md_gate_engine::report::listed;
use md_gate_engine::{Blocker, Ending};

use super::upstream::OtherKey;

#[derive(Default)]
pub(super) struct Log {
    pub(super) blockers: BTreeSet<Blocker>,
    /// Whether a plain input gave Markdown that was no error.
    pub(super) has_succeeded: bool,
    /// The first error that a plain input gave.
    pub(super) refusal: Option<String>,
    /// Why a result was not judged.
    pub(super) unjudged: Option<&'static str>,
    /// The answers that it was not probed with, each after the reason.
    pub(super) spared: BTreeSet<(String, OtherKey)>,
}

impl Log {
    pub(super) fn take_notes(&mut self, tool: &str, server: &str) -> Vec<String> {
        let spared = Vec::from_iter(std::mem::take(&mut self.spared));
        let alike = spared.chunk_by(|a, b| (&a.0, &a.1.0) == (&b.0, &b.1.0));
        let note = |all: &[(String, OtherKey)]| {
            let (why, (route, _)) = &all[0];
            let arms = listed(&Vec::from_iter(all.iter().map(|it| it.1.1.clone())));
            format!(
                "{server}: `{tool}` was not probed with {arms} from `{route}`, as {why}. A route with such an answer is always tried."
            )
        };
        alike.map(note).collect()
    }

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
