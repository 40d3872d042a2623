//! What was exercised: each field's contexts and status, and the `unresolved` findings.

use std::collections::{BTreeSet, HashMap};

use md_gate_judge::{Context, Level, Rule};

use super::explore::Explored;
use super::runner::Runner;
use super::scout::Obstacle;
use super::survey::Survey;
use super::tally::Tally;
use super::words::Unreached;
use crate::declare::Charset;
use crate::report::{FieldReport, FieldStatus, Finding, FormatterReport, FormatterStatus};

pub(super) struct Coverage {
    /// Each has the status `pass`, `unresolved` or `trusted`: findings are not yet known.
    pub(super) fields: Vec<FieldReport>,
    /// Fields that this run left out on purpose.
    skipped: BTreeSet<String>,
    /// Fields that were probed, but not in all that shows of them.
    partial: BTreeSet<String>,
    has_clean_render: bool,
}

impl Coverage {
    /// `unprobed` is why a field goes unexercised, if this run sends no probes.
    pub(super) fn of(
        runner: &Runner<'_>,
        explored: &Explored,
        survey: &Survey,
        tally: &Tally,
        unprobed: Option<&str>,
    ) -> Self {
        let known: BTreeSet<&str> = explored.fields.iter().map(String::as_str).collect();
        let is_filled_below = |gap: &str| {
            let below = known
                .range(gap..)
                .map_while(|field| field.strip_prefix(gap));
            let mut below =
                below.filter(|rest| rest.is_empty() || rest.starts_with(['.', '[', '{']));
            below.next().is_some() || (gap == "." && !known.is_empty())
        };
        let gaps = explored.gaps.iter().filter(|gap| !is_filled_below(gap));
        let mut all_contexts: HashMap<&str, BTreeSet<Context>> = HashMap::new();
        let mut languages: HashMap<&str, &str> = HashMap::new();
        for site in &survey.sites {
            let mut placements = site.placements.iter();
            let language = placements.find_map(|at| runner.settings.profile.unjudged_language(at));
            let is_inert = runner
                .declared
                .charset(site.field())
                .is_some_and(Charset::is_plain);
            languages.extend(language.filter(|_| !is_inert).map(|it| (site.field(), it)));
            all_contexts
                .entry(site.field())
                .or_default()
                .extend(site.contexts());
        }
        let (mut skipped, mut partial) = (BTreeSet::new(), BTreeSet::new());
        let fields = explored.fields.iter().chain(gaps).map(|path| {
            let contexts = all_contexts.remove(path.as_str()).unwrap_or_default();
            let obstacle = survey.notes.obstacles.get(path);
            // With `wrap`, the user has said what the rest of the value holds.
            let is_described = runner.declared.wrap(path).is_some();
            let unreached = survey.notes.unreached.get(path).filter(|_| !is_described);
            let passes = |why: &str| (FieldStatus::Pass, Some(why.to_owned()));
            let unresolved = |why: &str| (FieldStatus::Unresolved, Some(why.to_owned()));
            let (status, reason) = if runner.declared.one_of(path).is_some() {
                passes("one of its declared values")
            } else if !known.contains(path.as_str()) {
                unresolved(
                    "no sample has a value here; add one that has, or give a command a `schema`",
                )
            } else if let Some(unreached) = unreached {
                partial.extend(tally.exercised.get(path).cloned());
                unresolved(&why_unreached(unreached))
            } else if let Some(language) = languages.get(path.as_str()) {
                partial.insert(path.clone());
                unresolved(&format!(
                    "the site reads it as {language}, which the gate does not judge; keep it to letters, digits, spaces and `_ . -` and say so with `charset`, or declare it `trusted`"
                ))
            } else if contexts.is_empty() && obstacle == Some(&Obstacle::Numeric) {
                passes("it takes only a date, a number or an id")
            } else if contexts.is_empty() {
                unresolved(&why_hidden(obstacle))
            } else if tally.exercised.contains(path) {
                (FieldStatus::Pass, None)
            } else if unprobed.is_none() && runner.settings.selects(contexts.iter().copied()) {
                unresolved(
                    "it rejected every probe; declare what it holds with `charset` or `one_of`",
                )
            } else {
                skipped.insert(path.clone());
                unresolved(unprobed.unwrap_or("it is outside `--contexts`"))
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
            partial,
            has_clean_render: !explored.states.is_empty(),
        }
    }

    /// Whether any string reached the output.
    fn is_shown(&self) -> bool {
        let is_accounted_for = |field: &FieldReport| field.status != FieldStatus::Unresolved;
        let shows = |field: &FieldReport| {
            !field.contexts.is_empty()
                && (is_accounted_for(field)
                    || self.skipped.contains(&field.path)
                    || self.partial.contains(&field.path))
        };
        let fields = &self.fields;
        fields.iter().any(shows)
            || (!fields.is_empty() && self.has_clean_render && fields.iter().all(is_accounted_for))
    }

    pub(super) fn findings(&self, runner: &Runner<'_>, explored: &Explored) -> Vec<Finding> {
        let first_reason = || {
            (self.fields.iter())
                .filter(|field| field.status == FieldStatus::Unresolved)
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
        let of_values = faults
            .iter()
            .filter(|finding| !finding.is(Rule::StaleDeclaration));
        let guilty = of_values.flat_map(|finding| {
            let partners = finding.with.iter().map(|partner| &partner.field);
            finding.field.iter().chain(partners)
        });
        let guilty: BTreeSet<&String> = guilty.collect();
        for field in self
            .fields
            .iter_mut()
            .filter(|it| guilty.contains(&it.path))
        {
            (field.status, field.reason) = (FieldStatus::Fail, None);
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

fn why_hidden(obstacle: Option<&Obstacle>) -> String {
    const DECLARE: &str = "declare its values with `one_of`, or its form with `wrap` or `charset`";
    match obstacle {
        None | Some(Obstacle::Numeric) => {
            "it is never shown; add a sample that shows it, or declare it `trusted`".to_owned()
        }
        Some(Obstacle::Steers) => {
            format!("it changes the output, but a plain word in it does not show; {DECLARE}")
        }
        Some(Obstacle::Fixed(value)) => format!(
            "its type refuses a plain word, and takes \"{value}\"; use `from_samples`, or {DECLARE}"
        ),
        Some(Obstacle::Refused(why)) => format!("it rejected a plain word ({why}); {DECLARE}"),
    }
}

fn why_unreached(unreached: &Unreached) -> String {
    let why = match unreached {
        Unreached::Word(word) => {
            format!("only a part was probed: \"{word}\" shows, and no other word in its place does")
        }
        Unreached::Form => {
            "only a fallback was probed: the sample is parsed, and no changed form of it is"
                .to_owned()
        }
    };
    format!("{why}; declare where free text goes with `wrap`, or its values with `one_of`")
}
