//! Examines one formatter: explore its shapes, survey where its strings land, probe them,
//! shrink what fails, and sum up.

mod attack;
mod case;
mod clean;
mod declarations;
mod explore;
mod fields;
mod fix;
mod ordered;
#[cfg(feature = "property")]
mod random;
mod replay;
mod runner;
mod screen;
mod shrink;
mod survey;
mod target;
mod treatment;
mod watchdog;

use std::collections::BTreeMap;
use std::sync::Arc;

use md_gate_judge::{Context, Level, Limits, Profile, Rule};
pub(crate) use ordered::map_until;
#[cfg(feature = "property")]
pub(crate) use random::RandomCases;
pub(crate) use replay::{Replayed, Stored};
use runner::{Runner, Stop};
pub(crate) use watchdog::{Watch, supervise};
use wildmatch::WildMatch;

use crate::error::Error;
use crate::formatter::Formatter;
use crate::probe::Probe;
use crate::report::{Finding, FormatterReport, FormatterStatus};

/// A renderer of the user's own, which turns Markdown into HTML.
pub(crate) struct OutsideReader {
    pub(crate) name: String,
    pub(crate) to_html: Box<ToHtml>,
}

type ToHtml = dyn Fn(&str) -> Result<String, Error> + Send + Sync;

/// What is the same for every formatter of a run.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) profile: Profile,
    /// The levels that differ from the profile's.
    pub(crate) levels: BTreeMap<Rule, Level>,
    pub(crate) limits: Limits,
    /// Only stored witnesses are tried.
    pub(crate) is_replay: bool,
    pub(crate) grammar: Vec<Probe>,
    pub(crate) exhaustive: bool,
    /// Empty for all.
    pub(crate) contexts: Vec<Context>,
    pub(crate) fail_unresolved: Vec<WildMatch>,
    pub(crate) readers: Vec<Arc<OutsideReader>>,
}

impl Settings {
    pub(crate) fn level(&self, rule: Rule) -> Level {
        self.levels
            .get(&rule)
            .copied()
            .unwrap_or_else(|| self.profile.level(rule))
    }

    pub(crate) fn selects(&self, contexts: impl IntoIterator<Item = Context>) -> bool {
        self.contexts.is_empty()
            || contexts
                .into_iter()
                .any(|context| self.contexts.contains(&context))
    }

    /// Whether `--fail-unresolved` names the formatter, the field, or the two joined by a dot.
    pub(crate) fn must_resolve(&self, formatter: &str, field: &str) -> bool {
        let names = [formatter, field, &format!("{formatter}.{field}")].map(str::to_owned);
        (self.fail_unresolved.iter()).any(|glob| names.iter().any(|name| glob.matches(name)))
    }
}

/// What came of one formatter.
pub(crate) struct Examined {
    pub(crate) report: FormatterReport,
    pub(crate) findings: Vec<Finding>,
    /// One for each stored witness, or none if the examination did not reach its end.
    pub(crate) replayed: Option<Vec<Replayed>>,
    pub(crate) error: Option<Error>,
}

pub(crate) fn examine(
    formatter: &Formatter,
    stored: &[Stored],
    settings: &Settings,
    watch: &Watch,
) -> Examined {
    let outcome = Runner::new(formatter, settings, watch)
        .map_err(Stop::Error)
        .and_then(|runner| run(&runner, stored));
    if let Some(shut_down) = &formatter.shut_down {
        shut_down();
    }
    let cut_short = |status, findings, error| Examined {
        report: FormatterReport::without_fields(formatter, status),
        findings,
        replayed: None,
        error,
    };
    match outcome {
        Ok(examined) => examined,
        Err(Stop::Hung(hang)) => cut_short(FormatterStatus::Fail, vec![hang.finding()], None),
        Err(Stop::Error(error)) => cut_short(FormatterStatus::Error, Vec::new(), Some(error)),
    }
}

fn run(runner: &Runner<'_>, stored: &[Stored]) -> Result<Examined, Stop> {
    let shapes = stored.iter().map(|each| &each.witness.shape);
    let explored = explore::explore(runner, shapes)?;
    let survey = survey::survey(runner, &explored)?;
    let (replayed, from_store) = replay::replay(runner, &explored, &survey, stored)?;
    let mut attack = attack::Attack::default();
    let mut findings = Vec::new();
    if !runner.settings.is_replay {
        attack = attack::attack(runner, &survey.sites)?;
        findings = clean::findings(runner, &explored);
        findings.extend(survey.crashes.iter().cloned());
    }
    attack.merge(from_store);
    for case in attack.witnesses(runner) {
        findings.push(shrink::shrink(runner, case.clone())?.finding(runner));
    }

    // A trusted field is probed like any other, to learn whether it needs the declaration.
    let is_trusted = |finding: &Finding| {
        (finding.field.as_ref()).is_some_and(|field| runner.declared.trusted.contains_key(field))
    };
    let (excused, mut findings): (Vec<_>, Vec<_>) = findings.into_iter().partition(is_trusted);
    let coverage = fields::Coverage::of(runner, &explored, &survey, &attack);
    findings.extend(coverage.findings(runner, &explored));
    findings.extend(declarations::stale(
        runner, &survey, &attack, &coverage, &excused,
    )?);
    findings.retain(|finding| finding.level != Level::Off);
    Ok(Examined {
        report: coverage.report(runner, &findings),
        findings,
        replayed: Some(replayed),
        error: None,
    })
}
