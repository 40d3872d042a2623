//! Examines one formatter: explore its shapes, survey where its strings land, probe them,
//! shrink what fails, and sum up.

mod attack;
mod call;
mod case;
mod clean;
mod declarations;
mod explore;
mod fields;
mod fix;
mod forecast;
mod frame;
mod independence;
mod ordered;
mod pairs;
mod panics;
mod pool;
#[cfg(feature = "property")]
mod random;
mod replay;
mod runner;
mod settings;
mod shrink;
mod survey;
mod tally;
mod target;
mod treatment;
mod trusted;
mod watchdog;

use md_gate_judge::Level;
pub(crate) use ordered::map_until;
#[cfg(feature = "property")]
pub(crate) use random::RandomCases;
pub(crate) use replay::Replayed;
use runner::{Runner, Stop};
pub(crate) use settings::{OutsideReader, Settings};
pub(crate) use watchdog::{Watch, supervise};

use crate::error::Error;
use crate::formatter::Formatter;
use crate::report::{Finding, FormatterReport, FormatterStatus};
use crate::store::Stored;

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
    let mut explored = explore::explore(runner, shapes)?;
    let survey = survey::survey(runner, &explored)?;
    let (mut replayed, from_store) = replay::replay(runner, &explored, &survey, stored)?;
    let mut attack = tally::Attack::default();
    let mut findings = Vec::new();
    let mut unprobed = None;
    if runner.settings.is_replay {
        unprobed = Some("the corpus has no entry for it");
        // A crash of a clean render is not a replay's to report.
        explored.crash = None;
    } else {
        attack = attack::attack(runner, &survey.sites)?;
        findings = clean::findings(runner, &explored);
        findings.extend(survey.crashes.iter().cloned());
    }
    attack.merge(from_store);
    for case in attack.witnesses(runner) {
        findings.push(shrink::shrink(runner, case.clone())?.finding(runner));
    }

    let mut coverage = fields::Coverage::of(runner, &explored, &survey, &attack, unprobed);
    let excused = trusted::excuse(
        &runner.declared,
        &mut findings,
        &mut coverage,
        stored,
        &mut replayed,
    );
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
