//! One thing to fix, and the findings that it explains.

use std::collections::{BTreeMap, BTreeSet};

use md_gate_engine::report::{Finding, RuleId, finding_id, printable};
use md_gate_engine::{Location, calls_escaper, shows_line};
use md_gate_judge::{Context, Level, Rule, Severity};
use serde::Serialize;

/// All that values do in one field, the control characters of a formatter's fields that lack no
/// escaper, the fields that can make its message too long, or one other finding.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Cause {
    pub(crate) id: String,
    pub(crate) formatter: String,
    pub(crate) field: Option<String>,
    pub(crate) contexts: Vec<Context>,
    pub(crate) level: Level,
    pub(crate) severity: Severity,
    /// The worst first.
    pub(crate) rules: Vec<RuleId>,
    pub(crate) characters: BTreeSet<char>,
    input: Option<String>,
    pub(crate) fix: String,
    pub(crate) location: Location,
    pub(crate) sources: BTreeSet<Location>,
    #[serde(rename = "findings")]
    finding_ids: Vec<String>,
    /// The worst first, and never empty.
    #[serde(skip)]
    pub(crate) findings: Vec<Finding>,
}

/// Whether the findings of `rule` in one field are one cause.
pub(crate) fn is_fields_rule(rule: &RuleId) -> bool {
    rule.built_in().is_some_and(Rule::is_about_values)
}

/// The causes of `findings`, the worst first.
pub(crate) fn causes(findings: &[Finding]) -> Vec<Cause> {
    let mut groups: BTreeMap<(String, Option<&Location>), Vec<Finding>> = BTreeMap::new();
    let raw_fields = findings.iter().filter(|it| lacks_escaper(it));
    let raw_fields = BTreeSet::from_iter(raw_fields.map(|it| (&it.formatter, &it.field)));
    for finding in findings {
        let is_raw = raw_fields.contains(&(&finding.formatter, &finding.field));
        let shared = finding
            .shared_cause
            .as_ref()
            .and_then(|it| it.name.as_deref());
        let group = groups.entry(match shared {
            Some(name) => (finding_id(&finding.formatter, Some(name), ""), None),
            None => (cause_id(finding, is_raw), Some(&finding.location)),
        });
        group.or_default().push(finding.clone());
    }
    let each = groups.into_iter().map(|((id, _), all)| Cause::new(id, all));
    let mut causes: Vec<Cause> = each.collect();
    causes.sort_by(|a, b| (a.level.cmp(&b.level)).then_with(|| a.worst().order(b.worst())));
    causes
}

/// Only then is a character to blame.
fn lacks_escaper(finding: &Finding) -> bool {
    (finding.leak.as_ref()).is_some_and(|it| !it.is_in_whole_output && !it.characters.is_empty())
}

fn cause_id(finding: &Finding, is_in_raw_field: bool) -> String {
    match finding.field.as_deref() {
        _ if finding.is(Rule::TooLong) || finding.is_in_whole_output() && !is_in_raw_field => {
            finding_id(&finding.formatter, None, finding.rule.name())
        }
        Some(field) if is_fields_rule(&finding.rule) => {
            finding_id(&finding.formatter, Some(field), "")
        }
        _ => finding.id.clone(),
    }
}

impl Cause {
    fn new(id: String, mut findings: Vec<Finding>) -> Self {
        findings.sort_by(|a, b| a.level.cmp(&b.level).then_with(|| a.order(b)));
        let worst = &findings[0];
        let in_place = || findings.iter().filter(|it| !it.is_in_whole_output());
        let leaks = || findings.iter().filter_map(|finding| finding.leak.as_ref());
        let escaped = in_place().filter(|it| calls_escaper(&it.fix));
        let escaped = BTreeSet::from_iter(escaped.filter_map(|it| it.context));
        let is_escaped = |all: &BTreeSet<Context>| !all.is_empty() && all.is_subset(&escaped);
        let steps = findings.iter().flat_map(|finding| match &finding.leak {
            // An escaper leaves no control character either.
            Some(leak)
                if finding.is(Rule::ControlChar)
                    && leak.is_in_whole_output
                    && is_escaped(&leak.shown_in) =>
            {
                &[]
            }
            Some(leak) => leak.steps.as_slice(),
            None => std::slice::from_ref(&finding.fix),
        });
        let all = once_each(steps);
        let is_part = |step: &String| all.iter().any(|it| it != step && it.starts_with(step));
        let mut steps = Vec::from_iter(all.iter().filter(|it| !is_part(it)).cloned());
        steps.sort_by_key(|step| shows_line(step));
        let in_source = findings
            .iter()
            .filter_map(|it| Some((it, it.shared_cause.as_ref()?)));
        let in_source =
            in_source.flat_map(|(it, shared)| shared.sources.iter().chain([&it.location]));
        let in_source = in_source.filter(|location| **location != worst.location);
        Self {
            id,
            formatter: worst.formatter.clone(),
            field: (in_place().find(|it| !it.is(Rule::TooLong))).and_then(|it| it.field.clone()),
            contexts: Vec::from_iter(BTreeSet::from_iter(in_place().filter_map(|it| it.context))),
            level: worst.level,
            severity: worst.severity,
            rules: once_each(findings.iter().map(|finding| &finding.rule)),
            characters: leaks().flat_map(|leak| &leak.characters).copied().collect(),
            input: witness_of(&findings).input.clone(),
            fix: steps.join(if worst.shared_cause.is_some() {
                "; elsewhere "
            } else {
                " "
            }),
            location: worst.location.clone(),
            sources: leaks()
                .flat_map(|leak| &leak.sources)
                .chain(in_source)
                .cloned()
                .collect(),
            finding_ids: once_each(findings.iter().map(|finding| &finding.id)),
            findings,
        }
    }

    pub(crate) fn worst(&self) -> &Finding {
        &self.findings[0]
    }

    /// The finding that shows its worst rule most plainly.
    pub(crate) fn witness(&self) -> &Finding {
        witness_of(&self.findings)
    }

    /// The finding with the plainest input, whatever its rule: the likeliest to come back.
    pub(crate) fn plainest(&self) -> &Finding {
        let plainest = self.findings.iter().min_by_key(|it| plainness(it));
        plainest.unwrap_or(self.worst())
    }

    /// The fields that it is about.
    pub(crate) fn fields(&self) -> Vec<String> {
        once_each(self.findings.iter().filter_map(|it| it.field.as_ref()))
    }

    /// What went wrong, in one line.
    pub(crate) fn summary(&self) -> &'static str {
        match self.rules.len() {
            2.. if self.level == Level::Error => "a value is read as Markdown",
            _ => self.worst().summary(),
        }
    }

    /// A route to add keeps its lines, each of which starts with words of ours.
    pub(crate) fn printable_fix(&self) -> String {
        match self.worst().is(Rule::Unresolved) {
            true => Vec::from_iter(self.fix.split('\n').map(printable)).join("\n"),
            false => printable(&self.fix),
        }
    }

    /// The one line to annotate.
    #[cfg(feature = "cli")]
    pub(crate) fn line(&self) -> &Location {
        let is_registration = self.worst().shared_cause.is_none();
        self.sources
            .first()
            .filter(|_| is_registration)
            .unwrap_or(&self.location)
    }
}

/// The title names the rule of the first of `findings`, so the witness has to show that one.
fn witness_of(findings: &[Finding]) -> &Finding {
    let of_rule = findings.iter().filter(|it| it.rule == findings[0].rule);
    of_rule
        .min_by_key(|it| plainness(it))
        .unwrap_or(&findings[0])
}

/// An error before a warning, and a short value with a word at each end before others.
fn plainness(finding: &Finding) -> (Level, bool, usize) {
    let input = finding.input.as_deref().unwrap_or_default();
    let is_between_words =
        input.starts_with(char::is_alphabetic) && input.ends_with(char::is_alphabetic);
    (
        finding.level,
        !is_between_words,
        input.len() + input.matches(char::is_control).count(),
    )
}

fn once_each<'a, T: Clone + Ord + 'a>(items: impl Iterator<Item = &'a T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    items.filter(|item| seen.insert(*item)).cloned().collect()
}
