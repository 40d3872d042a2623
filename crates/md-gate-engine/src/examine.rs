//! Examines one formatter: finds its shapes, sorts its strings into classes, reports what is
//! plainly raw, and tries the catalogue once on each class.

use std::collections::BTreeMap;

use md_gate_judge::Level;

use crate::budget::Cut;
use crate::error::Error;
use crate::formatter::Formatter;
use crate::meter::Meter;
use crate::probes::relations;
use crate::report::{Finding, FormatterReport, FormatterStatus};
use crate::run::{Run, Stop};
use crate::settings::Settings;
use crate::stored::Stored;
use crate::survey::Survey;
use crate::verdict::fields::Coverage;
use crate::verdict::unreached::Writes;
use crate::verdict::{self, declarations, health, trusted};
use crate::witness::replay::{Replayed, replay};

/// What came of one formatter.
pub struct Examined {
    pub report: FormatterReport,
    pub findings: Vec<Finding>,
    pub writes: Writes,
    /// One for each stored witness, or none if the examination did not reach its end.
    pub replayed: Option<Vec<Replayed>>,
    pub error: Option<Error>,
}

/// `stored` are the witnesses of the corpus and the baseline. Another thread may read `meter`.
pub fn examine(
    formatter: &Formatter,
    stored: &[Stored],
    settings: &Settings,
    meter: &Meter,
) -> Examined {
    let unexamined = |status, findings, error| Examined {
        report: FormatterReport::without_fields(formatter, status),
        findings,
        writes: Writes::default(),
        replayed: None,
        error,
    };
    if let Some(reason) = &formatter.skipped {
        let mut skipped = unexamined(FormatterStatus::Skipped, Vec::new(), None);
        skipped.report.reason = Some(reason.clone());
        return skipped;
    }
    let run = Run::new(formatter, settings, meter).map_err(Stop::Error);
    let mut examined = match run.and_then(|run| examine_in(&run, stored)) {
        Ok(examined) => examined,
        Err(stop) => {
            formatter.host.finish();
            let (error, finding) = stop.into_error();
            unexamined(FormatterStatus::Error, Vec::from_iter(finding), Some(error))
        }
    };
    examined.report.renders = Some(meter.calls());
    examined
}

fn examine_in(run: &Run<'_>, stored: &[Stored]) -> Result<Examined, Stop> {
    let shapes = stored.iter().map(|each| each.witness.shape.clone());
    let mut survey = Survey::new((run.formatter.sources)(), shapes.collect());
    let mut replayed = Vec::new();
    let mut cut = None;
    let mut note_cut = |stop: Stop| match stop {
        Stop::Cut(why) => Ok(_ = cut.get_or_insert(why)),
        other => Err(other),
    };
    let is_done = take_steps(run, &mut survey, stored, &mut replayed).map(|()| true);
    let is_done = is_done.or_else(|stop| note_cut(stop).map(|()| false))?;

    let mut findings = Vec::new();
    if !run.settings.is_replay {
        let crash = survey.shapes.crash.as_ref().map(|(_, crash)| crash);
        findings.extend(crash.or(run.crash_of_unknown_shape.get()).cloned());
        findings.extend(
            survey
                .shapes
                .findings
                .iter()
                .chain(survey.forms.crashes.values())
                .cloned(),
        );
    }
    findings.extend(verdict::given_up(run));
    let pruned = survey.witnesses.prune_arms(run);
    let (reach, habits) = (&survey.feedback.reach, &survey.habits);
    // Whatever stops this, the faults stand: with needless arms, and without their lines.
    let (lines, error) = match pruned.and_then(|()| survey.witnesses.lines(run, reach, habits)) {
        Ok(lines) => (lines, None),
        Err(Stop::Cut(_)) => (BTreeMap::new(), None),
        Err(stop) => (BTreeMap::new(), Some(stop.into_error().0)),
    };
    findings.extend(survey.witnesses.findings(run, &lines));
    let mut coverage = Coverage::of(run, &survey);
    let excused = trusted::excuse(
        &run.declared,
        &mut findings,
        &mut coverage,
        stored,
        &mut replayed,
    );
    if is_done {
        findings.extend(coverage.findings(run, &survey.shapes));
        findings.extend(survey.feedback.unfinished(run));
        let stale = declarations::stale(run, &survey, &coverage, &excused);
        findings.extend(stale.or_else(|stop| note_cut(stop).map(|()| Vec::new()))?);
    }
    findings.retain(|finding| finding.level != Level::Off);

    let mut report = coverage.report(run, &findings);
    let code = run.code().map(|it| it.lock());
    let code = code.filter(|it| is_done && it.unfollowed.is_empty());
    report.branches = code.map(|it| survey.feedback.reach.branches(&it));
    let is_shown = survey
        .classes
        .all
        .iter()
        .any(|it| !it.page.requests.is_refused);
    let (ending, blocker) = (run.formatter.host.finish(), cut.map(Cut::blocker));
    let is_whole = is_done && ending.blockers.is_empty() && run.settings.contexts.is_empty();
    verdict::amend(run, ending, blocker, is_shown, &mut report, &mut findings);
    let is_whole = is_whole && report.status != FormatterStatus::Skipped;
    let code = run.code().filter(|_| is_whole);
    let writes = code.map(|it| Writes::of(run, &it.lock(), &survey.feedback.reach));
    report.branches.take_if(|_| !is_whole);
    Ok(Examined {
        report,
        findings,
        writes: writes.unwrap_or_default(),
        // What was cut off cannot tell that a stored fault is gone.
        replayed: cut.is_none().then_some(replayed),
        error,
    })
}

fn take_steps(
    run: &Run<'_>,
    survey: &mut Survey,
    stored: &[Stored],
    replayed: &mut Vec<Replayed>,
) -> Result<(), Stop> {
    // Some code runs only in the first call, such as that which fills a cache.
    if run.code().is_some() {
        survey.start_feedback(run)?;
    }
    health::render_samples(run, 0..1)?;
    survey.step(run)?;
    health::render_samples(run, 1..usize::MAX)?;
    let mut first = None;
    loop {
        if let (None, Some(page)) = (&first, survey.shapes.pages.first()) {
            first = Some(health::FirstRender::new(run, page)?);
        }
        if !survey.step(run)? {
            break;
        }
    }
    if let (None, Some((_, crash))) = (&first, &survey.shapes.crash) {
        return Err(health::renders_nothing(run, crash.clone()));
    }
    for each in stored {
        let Survey {
            shapes,
            classes,
            witnesses,
            ..
        } = survey;
        replayed.push(replay(run, shapes, classes, each, witnesses)?);
    }
    if !run.settings.is_replay {
        survey.probe(run, |class| run.settings.selects(class.showing.contexts()))?;
        for (page, pairs) in &survey.classes.neighbours {
            relations::side_by_side(run, page, pairs, &mut survey.witnesses)?;
        }
        if let Some(page) = survey
            .shapes
            .pages
            .first()
            .filter(|_| run.settings.contexts.is_empty())
        {
            relations::one_value(run, page, &mut survey.witnesses)?;
            relations::long_together(run, page, &mut survey.witnesses)?;
        }
        survey.shapes.cross_size_cap(run)?;
    }
    first.map_or(Ok(()), |first| first.compare(run))
}
