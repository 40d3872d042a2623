//! What a run sets for its formatters.

use std::borrow::Cow;
use std::sync::Arc;

use md_gate_judge::{Context, Fault, Level, Levels, Limits, Profile, Rule};
use wildmatch::WildMatch;

use crate::child::Isolation;
use crate::error::Error;
use crate::probe::Probe;

/// A renderer of the user's own, which turns Markdown into HTML.
pub(crate) struct OutsideReader {
    pub(crate) name: String,
    pub(crate) to_html: Box<ToHtml>,
}

type ToHtml = dyn Fn(&str) -> Result<String, Error> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) profile: Profile,
    pub(crate) levels: Levels,
    pub(crate) limits: Limits,
    /// Only stored witnesses are tried.
    pub(crate) is_replay: bool,
    pub(crate) grammar: Vec<Probe>,
    pub(crate) exhaustive: bool,
    /// Empty for all.
    pub(crate) contexts: Vec<Context>,
    pub(crate) fail_unresolved: Vec<WildMatch>,
    pub(crate) readers: Vec<Arc<OutsideReader>>,
    pub(crate) isolation: Isolation,
}

impl Settings {
    /// For a formatter with a `profile` of its own.
    pub(crate) fn under(&self, profile: Option<Profile>) -> Cow<'_, Self> {
        profile.map_or(Cow::Borrowed(self), |profile| {
            Cow::Owned(Self {
                profile,
                levels: self.levels.under(profile),
                ..self.clone()
            })
        })
    }

    pub(crate) fn level(&self, rule: Rule) -> Level {
        self.levels.of(rule)
    }

    pub(crate) fn selects(&self, contexts: impl IntoIterator<Item = Context>) -> bool {
        self.contexts.is_empty()
            || contexts
                .into_iter()
                .any(|context| self.contexts.contains(&context))
    }

    /// Whether `fault` breaks a rule that is on, in a context that is selected.
    pub(crate) fn reports(&self, fault: &Fault) -> bool {
        self.level(fault.rule) != Level::Off
            && (fault.placement.as_ref()).is_none_or(|at| self.selects(at.contexts()))
    }

    /// Whether `--fail-unresolved` names the field.
    pub(crate) fn must_resolve(&self, formatter: &str, field: &str) -> bool {
        (self.fail_unresolved.iter()).any(|glob| matches_field(glob, formatter, field))
    }
}

/// Whether `glob` matches the formatter, the field, or the two joined by a dot.
pub(crate) fn matches_field(glob: &WildMatch, formatter: &str, field: &str) -> bool {
    [formatter, field, &format!("{formatter}.{field}")]
        .iter()
        .any(|name| glob.matches(name))
}
