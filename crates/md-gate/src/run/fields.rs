//! What was exercised: each field's contexts and status, and the `unresolved` findings.

use std::collections::BTreeSet;

use md_gate_judge::{Level, Rule};

use super::explore::Explored;
use super::runner::Runner;
use super::survey::Survey;
use super::tally::Attack;
use crate::report::{FieldReport, FieldStatus, Finding, FormatterReport, FormatterStatus};

pub(super) struct Coverage {
    /// Each has the status `pass`, `unresolved` or `trusted`: findings are not yet known.
    pub(super) fields: Vec<FieldReport>,
    /// Fields that this run left out on purpose.
    skipped: BTreeSet<String>,
    has_clean_render: bool,
}

impl Coverage {
    /// `unprobed` is why a field goes unexercised, if this run sends no probes.
    pub(super) fn of(
        runner: &Runner<'_>,
        explored: &Explored,
        survey: &Survey,
        attack: &Attack,
        unprobed: Option<&str>,
    ) -> Self {
        let is_filled_below = |gap: &str| {
            let below = |field: &String| {
                field
                    .strip_prefix(gap)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[', '{']))
            };
            explored
                .fields
                .iter()
                .any(|field| gap == "." || below(field))
        };
        let gaps = explored.gaps.iter().filter(|gap| !is_filled_below(gap));
        let mut skipped = BTreeSet::new();
        let fields = explored.fields.iter().chain(gaps).map(|path| {
            let sites = survey
                .sites
                .iter()
                .filter(|site| site.target.field() == path);
            let contexts: BTreeSet<_> = sites.flat_map(|site| site.contexts()).collect();
            let mut skip = |why: &str| {
                skipped.insert(path.clone());
                why.to_owned()
            };
            let (status, reason) = if runner.declared.one_of(path).is_some() {
                (
                    FieldStatus::Pass,
                    Some("one of its declared values".to_owned()),
                )
            } else if attack.exercised.contains(path) && !contexts.is_empty() {
                (FieldStatus::Pass, None)
            } else {
                (
                    FieldStatus::Unresolved,
                    Some(if !explored.fields.contains(path) {
                        "no sample has a value here".to_owned()
                    } else if contexts.is_empty() {
                        survey
                            .refusals
                            .get(path)
                            .map_or("it is never shown", String::as_str)
                            .to_owned()
                    } else if let Some(why) = unprobed {
                        skip(why)
                    } else if runner.settings.selects(contexts.iter().copied()) {
                        "it rejected every probe".to_owned()
                    } else {
                        skip("it is outside `--contexts`")
                    }),
                )
            };
            FieldReport {
                path: path.clone(),
                contexts: contexts.into_iter().collect(),
                status,
                reason,
            }
        });
        Self {
            fields: fields.collect(),
            skipped,
            has_clean_render: !explored.states.is_empty(),
        }
    }

    /// Whether any string reached the output.
    fn is_shown(&self) -> bool {
        let is_accounted_for = |field: &FieldReport| field.status != FieldStatus::Unresolved;
        let shows = |field: &FieldReport| {
            !field.contexts.is_empty()
                && (is_accounted_for(field) || self.skipped.contains(&field.path))
        };
        let fields = &self.fields;
        fields.iter().any(shows)
            || (!fields.is_empty() && self.has_clean_render && fields.iter().all(is_accounted_for))
    }

    pub(super) fn findings(&self, runner: &Runner<'_>, explored: &Explored) -> Vec<Finding> {
        let first_reason = || {
            self.fields
                .iter()
                .find_map(|field| Some((&field.path, field.reason.as_ref()?)))
        };
        let of_whole = match (&explored.unfillable, &explored.rejection) {
            (Some(why), _) => Some(format!("its input cannot be filled: {why}")),
            _ if self.is_shown() || (explored.states.is_empty() && explored.crash.is_some()) => {
                None
            }
            (_, Some(why)) if explored.states.is_empty() => {
                Some(format!("it rejected every plain input: {why}"))
            }
            _ => Some(match first_reason() {
                Some((field, why)) => {
                    format!("none of its strings was exercised; for `{field}`, {why}")
                }
                None => "its input has no string to probe".to_owned(),
            }),
        };
        let must_resolve = |field: &&FieldReport| {
            field.status == FieldStatus::Unresolved
                && !self.skipped.contains(&field.path)
                && runner
                    .settings
                    .must_resolve(&runner.formatter.name, &field.path)
        };
        let of_fields = self.fields.iter().filter(must_resolve).map(|field| {
            let observed = field.reason.clone().unwrap_or_default();
            Finding::about(
                &runner.formatter,
                Some(field.path.clone()),
                Rule::Unresolved,
                Level::Error,
                observed,
            )
        });
        let of_whole = of_whole.map(|observed| runner.finding(None, Rule::Unresolved, observed));
        of_whole.into_iter().chain(of_fields).collect()
    }

    pub(super) fn report(mut self, runner: &Runner<'_>, findings: &[Finding]) -> FormatterReport {
        let is_shown = self.is_shown();
        let is_fault =
            |finding: &&Finding| finding.level == Level::Error && !finding.is(Rule::Unresolved);
        let faults: Vec<&Finding> = findings.iter().filter(is_fault).collect();
        for field in &mut self.fields {
            let is_guilty = |finding: &&Finding| {
                let partners = finding.with.iter().map(|partner| &partner.field);
                !finding.is(Rule::StaleDeclaration)
                    && finding
                        .field
                        .iter()
                        .chain(partners)
                        .any(|each| *each == field.path)
            };
            if faults.iter().any(is_guilty) {
                (field.status, field.reason) = (FieldStatus::Fail, None);
            }
        }
        let is_unresolved =
            |finding: &Finding| finding.is(Rule::Unresolved) && finding.field.is_none();
        let status = if findings.iter().any(is_unresolved) {
            FormatterStatus::Unresolved
        } else if !faults.is_empty() {
            FormatterStatus::Fail
        } else if !is_shown || findings.iter().any(|finding| finding.is(Rule::Unresolved)) {
            FormatterStatus::Unresolved
        } else {
            FormatterStatus::Pass
        };
        FormatterReport {
            fields: self.fields,
            ..FormatterReport::without_fields(&runner.formatter, status)
        }
    }
}
