//! One finding, as it is reported and stored.

use std::cmp::Ordering;
use std::collections::HashSet;

use md_gate_judge::{Context, Level, Rule, Severity};
use serde::{Deserialize, Serialize};

use super::{Evidence, Leak, RuleId};
use crate::fix::in_words;
use crate::formatter::Formatter;
use crate::hash::stable_hash;
use crate::host::Order;
use crate::input::Shape;
use crate::location::Location;

/// A broken rule, with its witness.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the schema describes the fields")]
pub struct Finding {
    pub id: String,
    pub formatter: String,
    pub field: Option<String>,
    pub context: Option<Context>,
    pub rule: RuleId,
    pub level: Level,
    pub severity: Severity,
    pub input: Option<String>,
    pub with: Vec<Partner>,
    pub shape: Shape,
    pub observed: String,
    pub expected: String,
    pub fix: String,
    pub readers: Vec<String>,
    pub location: Location,
    pub evidence: Option<Evidence>,
    /// Set if a value did it. Such a finding is made for each place, and the JSON has the first.
    #[serde(skip)]
    pub leak: Option<Leak>,
    /// Set by the audit.
    #[serde(skip)]
    pub shared_cause: Option<SharedCause>,
    /// What tells code that never ran from other such code.
    #[serde(skip)]
    pub code: Option<String>,
}

/// What a finding in source tells its cause.
#[derive(Clone, Debug)]
pub struct SharedCause {
    /// The findings of one function that have the same name here are one cause.
    pub name: Option<String>,
    /// The other lines that write the value.
    pub sources: Vec<Location>,
}

/// Another field that a fault needs, and its value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Partner {
    pub field: String,
    pub input: String,
}

pub fn finding_id(formatter: &str, field: Option<&str>, rule: &str) -> String {
    format!(
        "{:016x}",
        stable_hash(&[formatter, field.unwrap_or_default(), rule])
    )
}

/// `findings`, which are in order, with one for each formatter, field and rule that values break.
pub fn distinct(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    let mut seen = HashSet::new();
    (findings.iter()).filter(move |finding| seen.insert(&finding.id) || finding.leak.is_none())
}

impl Finding {
    /// A finding with the rule's own words, and no witness.
    pub fn new(
        formatter: &str,
        field: Option<String>,
        rule: Rule,
        level: Level,
        observed: String,
        location: Location,
    ) -> Self {
        // The cause of a crash may come before its stack trace or after it.
        const START_CHARS: usize = 600;
        const END_CHARS: usize = 300;
        Self {
            id: finding_id(formatter, field.as_deref(), rule.name()),
            formatter: formatter.to_owned(),
            field,
            context: None,
            rule: RuleId::BuiltIn(rule),
            level,
            severity: rule.severity(level),
            input: None,
            with: Vec::new(),
            shape: Shape::new(),
            observed: super::printable::clip_middle(&observed, START_CHARS, END_CHARS),
            expected: rule.expected().to_owned(),
            fix: rule.remedy().text().to_owned(),
            readers: Vec::new(),
            location,
            evidence: None,
            leak: None,
            shared_cause: None,
            code: None,
        }
    }

    /// Gives one of several findings of a rule in a file an id of its own.
    pub fn told_apart_by(self, detail: &str) -> Self {
        Self {
            id: finding_id(&self.formatter, Some(detail), self.rule.name()),
            ..self
        }
    }

    pub fn about(
        formatter: &Formatter,
        field: Option<String>,
        rule: Rule,
        level: Level,
        observed: String,
    ) -> Self {
        let location = formatter.location.clone();
        Self {
            fix: in_words(rule.remedy(), formatter.language),
            ..Self::new(&formatter.name, field, rule, level, observed, location)
        }
    }

    /// A `panic` finding that names the input of `order`.
    pub fn of_crash(formatter: &Formatter, order: &Order, level: Level, observed: String) -> Self {
        let mut inputs = order.values().into_iter().map(|(field, input)| Partner {
            field: field.to_owned(),
            input: input.to_owned(),
        });
        let (field, input) = inputs.next().map(|it| (it.field, it.input)).unzip();
        let shape = match order {
            Order::Sample(_) => Shape::new(),
            Order::Discover { requests, .. } | Order::Render(requests, _) => requests.shape.clone(),
        };
        Self {
            input,
            with: inputs.collect(),
            shape,
            ..Self::about(formatter, field, Rule::Panic, level, observed)
        }
    }

    pub(crate) fn of_own_rule(formatter: &Formatter, rule: &str, observed: String) -> Self {
        Self {
            id: finding_id(&formatter.name, None, rule),
            rule: RuleId::Own(rule.to_owned()),
            expected: "the rule accepts every page made from harmless values".to_owned(),
            fix: "Change the formatter so that the rule holds.".to_owned(),
            ..Self::about(formatter, None, Rule::Structure, Level::Error, observed)
        }
    }

    /// For a fault on an input that nothing vouches for.
    pub(crate) fn at_most_a_warning(mut self) -> Self {
        if let (Level::Error, Some(rule)) = (self.level, self.rule.built_in()) {
            (self.level, self.severity) = (Level::Warning, rule.severity(Level::Warning));
        }
        self
    }

    pub fn is(&self, rule: Rule) -> bool {
        self.rule.built_in() == Some(rule)
    }

    /// Whether one change to the finished output mends it for every field.
    pub fn is_in_whole_output(&self) -> bool {
        self.leak
            .as_ref()
            .is_some_and(|leak| leak.is_in_whole_output)
    }

    /// Whether the baseline can hold it. The other two are mended by editing the gate itself.
    pub fn can_be_accepted(&self) -> bool {
        !self.is(Rule::StaleDeclaration) && !self.is(Rule::DuplicateName)
    }

    pub fn summary(&self) -> &'static str {
        self.rule
            .built_in()
            .map_or("a rule of this project is broken", Rule::summary)
    }

    pub fn order(&self, other: &Self) -> Ordering {
        let key = |it: &'_ Self| (it.severity, it.level);
        (key(self).cmp(&key(other)))
            .then_with(|| {
                (&self.formatter, &self.field, &self.location).cmp(&(
                    &other.formatter,
                    &other.field,
                    &other.location,
                ))
            })
            .then_with(|| self.rule.cmp(&other.rule))
    }
}
