//! What a run is asked to do.

use std::sync::Arc;

use md_gate_engine::{Budget, Error, OutsideReader, Settings, Stored, seeded};
use md_gate_io::config::Config;
use md_gate_io::{INTERRUPT, Owner};
use md_gate_judge::{Context, Levels, Profile};
use wildmatch::WildMatch;

use super::Selection;
use crate::isolation::Isolation;
use crate::progress::{OnProgress, Progress};
use crate::report::{Check, Job};
use crate::store::Baseline;

pub(crate) const DEFAULT_CASES: usize = 32;

/// What the command line, or a test, asks for.
#[derive(Clone, Default)]
pub(crate) struct Options {
    pub(crate) job: Job,
    pub(crate) selection: Selection,
    pub(crate) contexts: Vec<Context>,
    pub(crate) profile: Option<Profile>,
    pub(crate) seed: u64,
    pub(crate) cases: usize,
    /// 0 for one thread per core.
    pub(crate) threads: usize,
    pub(crate) budget: Budget,
    pub(crate) exhaustive: bool,
    pub(crate) record: bool,
    pub(crate) update_baseline: bool,
    pub(crate) no_baseline: bool,
    pub(crate) fail_unresolved: Vec<WildMatch>,
    /// As `fail_unresolved`, but what these match may be in another test.
    pub(crate) fail_unresolved_anywhere: Vec<WildMatch>,
    pub(crate) continue_on_error: bool,
    pub(crate) readers: Vec<Arc<OutsideReader>>,
    /// Inputs to try besides the stored ones.
    pub(crate) extra_inputs: Vec<Stored>,
    /// Set for a check in Python or JavaScript.
    pub(crate) owner: Option<Owner>,
    pub(crate) on_progress: Option<OnProgress>,
    pub(crate) isolation: Isolation,
    /// Set for a check in a gate binary: its counters, or why it has none.
    #[cfg(feature = "coverage")]
    pub(crate) counters: Option<Result<crate::coverage::Counters, String>>,
}

impl Options {
    pub(crate) fn settings(&self, config: &Config) -> Settings {
        let profile = match self.readers.iter().any(|reader| reader.replaces) {
            true => Profile::Any,
            false => self.profile.unwrap_or(config.profile),
        };
        // The first is asked where a value lands.
        let mut readers = self.readers.clone();
        readers.sort_by_key(|reader| !reader.replaces);
        Settings {
            profile,
            levels: Levels::new(profile, config.levels.clone()),
            limits: config.limits,
            is_replay: self.job == Job::Replay,
            grammar: seeded(self.seed, self.cases),
            exhaustive: self.exhaustive,
            contexts: self.contexts.clone(),
            fail_unresolved: [&self.fail_unresolved[..], &self.fail_unresolved_anywhere].concat(),
            readers,
            budget: self.budget,
            usual_budget: config.budget,
            interrupt: &INTERRUPT,
        }
    }

    pub(crate) fn tell(&self, progress: Progress) {
        if let Some(tell) = &self.on_progress {
            tell(progress);
        }
    }

    pub(crate) fn load_baseline(&self, config: &Config) -> Result<Baseline, Error> {
        match self.no_baseline {
            true => Ok(Baseline::empty(&config.baseline)),
            false => Baseline::load(&config.baseline, self.owner.as_ref()),
        }
    }

    pub(crate) fn baseline_check(&self, baseline: &Baseline) -> Check {
        let reason = if self.no_baseline {
            "`--no-baseline` was given"
        } else {
            "it has no entry"
        };
        Check::source("baseline", baseline.entries.is_empty().then_some(reason))
    }
}
