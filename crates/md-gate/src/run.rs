//! Examines one formatter: explore its shapes, survey where its strings land, probe them,
//! shrink what fails, and sum up.

mod attack;
mod call;
mod case;
mod clean;
mod cleared;
mod cover;
mod declarations;
mod explore;
mod fields;
mod forecast;
mod frame;
mod hangs;
mod health;
mod independence;
mod locate;
mod order;
mod ordered;
mod outgrown;
mod pairs;
mod pending;
mod pool;
#[cfg(feature = "property")]
mod random;
mod renderers;
mod replay;
mod resting;
mod runner;
mod scout;
mod serve;
mod settings;
mod shrink;
mod site;
mod state;
mod steering;
mod survey;
mod tally;
mod target;
mod tool_verdict;
mod treatment;
mod trusted;
mod watchdog;
mod words;

use md_gate_judge::{Level, Rule};
pub(crate) use ordered::map_until;
#[cfg(feature = "property")]
pub(crate) use random::RandomCases;
pub(crate) use replay::Replayed;
use runner::{Runner, Stop};
pub(crate) use serve::serve;
pub(crate) use settings::{OutsideReader, Settings, matches_field};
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
    if let Some(reason) = formatter.tool.as_ref().and_then(|it| it.not_run.clone()) {
        return Examined {
            report: FormatterReport {
                reason: Some(reason),
                ..FormatterReport::without_fields(formatter, FormatterStatus::Skipped)
            },
            findings: Vec::new(),
            replayed: None,
            error: None,
        };
    }
    let outcome = Runner::new(formatter, settings, watch)
        .map_err(Stop::Error)
        .and_then(|runner| run(&runner, stored));
    if let Some(processes) = &formatter.processes {
        processes.shut_down();
    }
    let cut_short = |findings, error| Examined {
        report: FormatterReport::without_fields(formatter, FormatterStatus::Error),
        findings,
        replayed: None,
        error: Some(error),
    };
    match outcome {
        Ok(examined) => examined,
        Err(Stop::Broken(error, finding)) => cut_short(vec![*finding], error),
        Err(Stop::Error(error)) => cut_short(Vec::new(), error),
    }
}

/// A finding for each field that hung too often to get all of its probes.
fn given_up(runner: &Runner<'_>) -> impl Iterator<Item = Finding> {
    runner.hangs.reset().into_iter().map(|field| {
        let observed = format!(
            "it hung on {} inputs, and the rest were not tried",
            runner.hangs.allowed
        );
        Finding {
            fix: "Mend the hang. A lower `limits.render_ms` lets more inputs be tried.".to_owned(),
            ..Finding::about(
                &runner.formatter,
                field,
                Rule::Unresolved,
                Level::Error,
                observed,
            )
        }
    })
}

fn run(runner: &Runner<'_>, stored: &[Stored]) -> Result<Examined, Stop> {
    health::render_samples(runner)?;
    let shapes = stored.iter().map(|each| each.witness.shape.clone());
    let (mut explored, survey) = survey::survey(runner, shapes.collect())?;
    let first_state = explored.states.first().cloned();
    if let (None, Some(crash)) = (&first_state, &explored.crash) {
        return Err(health::renders_nothing(runner, crash.clone()));
    }
    let first_render = (first_state.as_ref())
        .map(|state| health::FirstRender::new(runner, &state.requests, state.clean.raw()))
        .transpose()?;
    explored.crash = (explored.crash).or_else(|| runner.crash_of_unknown_shape.get().cloned());
    let (mut replayed, from_store) = replay::replay(runner, &explored, &survey, stored)?;
    let mut tally = tally::Tally::default();
    let mut findings = Vec::new();
    let mut unprobed = None;
    if runner.settings.is_replay {
        unprobed = Some("the corpus has no entry for it");
        // A crash of a clean render is not a replay's to report.
        explored.crash = None;
    } else {
        tally = attack::attack(runner, &survey.sites)?;
        findings.extend(explored.crash.iter().chain(&survey.findings).cloned());
        findings.extend(survey.notes.crashes.values().cloned());
    }
    tally.merge(from_store);
    findings.extend(given_up(runner));
    findings.extend(tally.findings(runner)?);

    first_render.map_or(Ok(()), |first| first.compare(runner))?;

    let mut coverage = fields::Coverage::of(runner, &explored, &survey, &tally, unprobed);
    let excused = trusted::excuse(
        &runner.declared,
        &mut findings,
        &mut coverage,
        stored,
        &mut replayed,
    );
    findings.extend(coverage.findings(runner, &explored));
    findings.extend(declarations::stale(
        runner, &survey, &tally, &coverage, &excused,
    )?);
    findings.retain(|finding| finding.level != Level::Off);
    let (mut report, mut replayed) = (coverage.report(runner, &findings), Some(replayed));
    if let Some(tool) = &runner.formatter.tool {
        let shows_a_field = survey.sites.iter().any(|it| !it.state.requests.is_refused);
        let (log, level) = (tool.log(), runner.settings.level(Rule::Unresolved));
        tool_verdict::amend(
            &runner.formatter,
            &log,
            shows_a_field,
            level,
            &mut report,
            &mut findings,
        );
        // What was cut off cannot tell that a stored fault is gone.
        replayed.take_if(|_| log.is_cut_off);
    }
    Ok(Examined {
        report,
        findings,
        replayed,
        error: None,
    })
}
