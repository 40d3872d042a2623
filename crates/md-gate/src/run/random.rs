//! One random case at a time, for proptest to drive.

use std::collections::BTreeSet;
use std::sync::Arc;

use md_gate_judge::{Level, Rule, lint};

use super::case::{Attempt, Source};
use super::explore::first_call;
use super::runner::{Answer, Runner, Stop};
use super::scout::Scout;
use super::state::State;
use super::tally::Tally;
use super::{Settings, Watch};
use crate::error::Error;
use crate::fill::{Basis, Shape};
use crate::formatter::Formatter;
use crate::probe::Probe;
use crate::report::Finding;
use crate::store::{Stored, Witness};

pub(crate) struct RandomCases<'a> {
    runner: Runner<'a>,
    /// The fields with errors that the baseline accepts. `None` stands for the clean render.
    known_faulty: BTreeSet<Option<String>>,
}

impl<'a> RandomCases<'a> {
    pub(crate) fn new(
        formatter: &Formatter,
        accepted: &[Finding],
        settings: &'a Settings,
        watch: &'a Watch,
    ) -> Result<Self, Error> {
        let errors = accepted
            .iter()
            .filter(|finding| finding.level == Level::Error);
        Ok(Self {
            runner: Runner::new(formatter, settings, watch)?,
            known_faulty: errors.map(|finding| finding.field.clone()).collect(),
        })
    }

    /// Puts `probe` in one string of the shape that `choices` picks, and gives a witness if
    /// that is an error. The caller's check replays it, and words the finding.
    pub(crate) fn witness(
        &self,
        choices: &[u8],
        pick_string: impl FnOnce(usize) -> usize,
        probe: &Probe,
    ) -> Result<Option<Stored>, Error> {
        self.try_case(choices, pick_string, probe)
            .map_err(|stop| match stop {
                Stop::Error(error) | Stop::Broken(error, _) => error,
            })
    }

    fn try_case(
        &self,
        choices: &[u8],
        pick_string: impl FnOnce(usize) -> usize,
        probe: &Probe,
    ) -> Result<Option<Stored>, Stop> {
        let runner = &self.runner;
        let (requests, answer) = first_call(runner, &Shape::new(), Some(choices))?;
        let is_error = |rule| runner.settings.level(rule) == Level::Error;
        let shape_alone = (!self.known_faulty.contains(&None)).then(|| {
            Stored::new(
                String::new(),
                Witness {
                    shape: requests.shape.clone(),
                    ..Witness::default()
                },
            )
        });
        let clean = match answer {
            Answer::Markdown(markdown) => Arc::new(runner.read(markdown)?),
            Answer::Crashed(_) => return Ok(shape_alone.filter(|_| is_error(Rule::Panic))),
            Answer::Rejected(_) | Answer::Unfillable(_) => return Ok(None),
        };
        if shape_alone.is_some() && lint(&clean).iter().any(|fault| is_error(fault.rule)) {
            return Ok(shape_alone);
        }
        if requests.strings.is_empty() {
            return Ok(None);
        }
        let string_index = pick_string(requests.strings.len());
        let field = requests.strings[string_index].field.clone();
        let is_out_of_charset = (runner.declared.charset(&field))
            .is_some_and(|charset| !charset.allows(&probe.pieces.concat()));
        if is_out_of_charset
            || runner.declared.trusted(&field).is_some()
            || self.known_faulty.contains(&Some(field.clone()))
        {
            return Ok(None);
        }

        let state = Arc::new(State {
            requests: Arc::new(requests),
            clean,
            basis: Basis::Vouched,
        });
        let (mut scout, mut tally) = (Scout::default(), Tally::default());
        let sightings = scout.look(runner, &state, string_index..string_index + 1, false)?;
        for site in scout.sites(runner, &state, sightings.iter())? {
            let Some(target) = site.target(runner)? else {
                continue;
            };
            let attempt = Attempt {
                source: Source::Grammar,
                rank: 0,
                probes: std::slice::from_ref(probe),
                inputs: vec![target.input(0, probe)],
            };
            tally.try_all(runner, &target, &[attempt])?;
        }
        let findings = tally.findings(runner)?;
        let error = findings.iter().find(|it| it.level == Level::Error);
        Ok(error
            .and_then(Witness::of)
            .map(|witness| Stored::new(field, witness)))
    }
}
