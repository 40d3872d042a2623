//! What a run sets for its formatters.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use md_gate_judge::{Context, Fault, Level, Levels, Limits, Profile, Rule};
use wildmatch::WildMatch;

use crate::budget::Budget;
use crate::catalogue::Probe;
use crate::error::Error;

/// A renderer of the user's own, which turns Markdown into HTML.
pub struct OutsideReader {
    pub name: String,
    /// It takes the place of the built-in readers.
    pub replaces: bool,
    pub render: Box<Render>,
}

type Render = dyn Fn(&str) -> Result<Rendered, Error> + Send + Sync;

/// What an outside reader makes of a document.
pub enum Rendered {
    Html(String),
    /// With the reason.
    Refused(String),
}

#[derive(Clone)]
pub struct Settings {
    pub profile: Profile,
    pub levels: Levels,
    pub limits: Limits,
    /// Only stored witnesses are tried.
    pub is_replay: bool,
    pub grammar: Vec<Probe>,
    pub exhaustive: bool,
    /// Empty for all.
    pub contexts: Vec<Context>,
    pub fail_unresolved: Vec<WildMatch>,
    pub readers: Vec<Arc<OutsideReader>>,
    /// What this run was asked for, which counts before a formatter's own budget.
    pub budget: Budget,
    /// For a formatter that has none.
    pub usual_budget: Budget,
    /// Once it is set, each formatter's examination ends with what is known.
    pub interrupt: &'static AtomicBool,
}

impl Settings {
    /// For a formatter with a `profile` of its own.
    pub fn under(&self, profile: Option<Profile>) -> Cow<'_, Self> {
        profile.map_or(Cow::Borrowed(self), |profile| {
            Cow::Owned(Self {
                profile,
                levels: self.levels.under(profile),
                ..self.clone()
            })
        })
    }

    /// Whether the outside readers are the only judges.
    pub fn is_replaced(&self) -> bool {
        self.readers.iter().any(|reader| reader.replaces)
    }

    pub fn level(&self, rule: Rule) -> Level {
        self.levels.of(rule)
    }

    pub fn selects(&self, contexts: impl IntoIterator<Item = Context>) -> bool {
        self.contexts.is_empty()
            || contexts
                .into_iter()
                .any(|context| self.contexts.contains(&context))
    }

    /// Whether `fault` breaks a rule that is on, in a context that is selected.
    pub fn reports(&self, fault: &Fault) -> bool {
        self.level(fault.rule) != Level::Off
            && (fault.placement.as_ref()).is_none_or(|at| self.selects(at.contexts()))
    }

    /// Whether `--fail-unresolved` names the field.
    pub fn must_resolve(&self, formatter: &str, field: &str) -> bool {
        (self.fail_unresolved.iter()).any(|glob| matches_field(glob, formatter, field))
    }
}

/// Whether `glob` matches the formatter, the field, or the two joined by a dot.
pub fn matches_field(glob: &WildMatch, formatter: &str, field: &str) -> bool {
    [formatter, field, &format!("{formatter}.{field}")]
        .iter()
        .any(|name| glob.matches(name))
}
