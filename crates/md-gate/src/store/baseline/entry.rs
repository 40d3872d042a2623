//! One accepted cause in one context.

use md_gate_engine::input::Shape;
use md_gate_engine::{Stored, Witness};
use md_gate_io::CheckId;
use md_gate_judge::{Context, Level, Levels, Rule, Severity};
use serde::{Deserialize, Serialize};

use crate::report::{Finding, Partner, RuleId, is_fields_rule};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub(crate) formatter: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) check: Option<CheckId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) field: Option<String>,
    /// `None` for every context.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) context: Option<Context>,
    /// The worst rule that the cause may break.
    pub(crate) rule: RuleId,
    /// The function, the condition and the line of code that never ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) code: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    input: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    with: Vec<Partner>,
    #[serde(default, skip_serializing_if = "Shape::is_empty")]
    shape: Shape,
}

impl Entry {
    pub(super) fn of(finding: &Finding) -> Self {
        let is_of_field = !finding.is_in_whole_output();
        // The fixed probes show the others again in every run.
        let needs_witness = (finding.leak.as_ref()).is_none_or(|leak| leak.needs_witness);
        let witness = Witness::of(finding).filter(|_| needs_witness);
        Self {
            formatter: finding.formatter.clone(),
            check: None,
            field: (finding.field.clone()).filter(|_| is_of_field || needs_witness),
            context: finding
                .context
                .filter(|_| is_of_field && !finding.is(Rule::Panic)),
            rule: finding.rule.clone(),
            code: finding.code.clone(),
            input: witness.as_ref().map(|it| it.input.clone()),
            with: witness
                .as_ref()
                .map(|it| it.with.clone())
                .unwrap_or_default(),
            shape: witness.map(|it| it.shape).unwrap_or_default(),
        }
    }

    /// Whether `finding` has this entry's cause and context, and is no worse.
    pub(super) fn accepts(&self, finding: &Finding, levels: &Levels) -> bool {
        let is_in_context = |context| finding.context.is_none_or(|its| its == context);
        let is_same_rule = self.rule == finding.rule;
        // Control characters can be mended apart, and so have an entry of their own.
        let is_shared =
            |rule: &RuleId| is_fields_rule(rule) && rule.built_in() != Some(Rule::ControlChar);
        let is_no_worse = || {
            let (severity, level) = self.weight(levels);
            is_shared(&self.rule)
                && is_fields_rule(&finding.rule)
                && severity <= finding.severity
                && level <= finding.level
        };
        finding.can_be_accepted()
            && self.formatter == finding.formatter
            && self.code == finding.code
            && match (&self.field, finding.is_in_whole_output()) {
                (None, true) => is_same_rule,
                (field, true) => *field == finding.field && is_same_rule,
                (field, false) => {
                    *field == finding.field
                        && self.context.is_none_or(is_in_context)
                        && (is_same_rule || (field.is_some() && is_no_worse()))
                }
            }
    }

    /// The earliest version of the file that can hold it.
    pub(super) fn least_version(&self) -> u64 {
        match (&self.code, &self.check) {
            (Some(_), _) => 4,
            (_, Some(_)) => 3,
            _ => 2,
        }
    }

    /// A rule that is off now keeps the weight that it has by default.
    pub(super) fn weight(&self, levels: &Levels) -> (Severity, Level) {
        let rule = self.rule.built_in().unwrap_or(Rule::Structure);
        let level = Some(levels.of(rule)).filter(|level| *level != Level::Off);
        let level = level.unwrap_or(rule.default_level());
        (rule.severity(level), level)
    }

    /// The house-style rules are both the gate's and the audit's, whose functions are named by file.
    pub(crate) fn is_from_audit(&self) -> bool {
        self.rule.built_in().is_some_and(|rule| {
            !rule.is_in_check() || (rule.is_in_audit() && self.formatter.contains(".rs::"))
        })
    }

    pub(crate) fn stored(&self) -> Option<Stored> {
        let witness = Witness {
            input: self.input.clone()?,
            with: self.with.clone(),
            shape: self.shape.clone(),
        };
        Some(Stored {
            field: self.field.clone()?,
            witness,
            only_rule: self.rule.built_in(),
        })
    }
}
