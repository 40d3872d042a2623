//! One random case at a time, for proptest to drive.

use std::collections::BTreeSet;
use std::sync::Arc;

use md_gate_judge::{Level, Rule, lint};

use crate::catalogue::Probe;
use crate::classes::forms::Forms;
use crate::classes::showings::Habits;
use crate::error::Error;
use crate::formatter::Formatter;
use crate::input::{Basis, Shape};
use crate::meter::Meter;
use crate::page::Page;
use crate::report::Finding;
use crate::run::{Answer, Run, Stop};
use crate::settings::Settings;
use crate::shapes::discover;
use crate::stage::Stage;
use crate::stored::{Stored, Witness};
use crate::witness::{Attempt, Source, Witnesses};

pub struct RandomCases<'a> {
    run: Run<'a>,
    /// The fields with errors that the baseline accepts. `None` stands for the clean render.
    known_faulty: BTreeSet<Option<String>>,
}

impl<'a> RandomCases<'a> {
    pub fn new(
        formatter: &'a Formatter,
        accepted: &[Finding],
        settings: &'a Settings,
        meter: &'a Meter,
    ) -> Result<Self, Error> {
        let errors = accepted
            .iter()
            .filter(|finding| finding.level == Level::Error);
        Ok(Self {
            run: Run::new(formatter, settings, meter)?,
            known_faulty: errors.map(|finding| finding.field.clone()).collect(),
        })
    }

    /// Puts `probe` in one string of the shape that `choices` picks, and gives a witness if
    /// that is an error. The caller's check replays it, and words the finding.
    pub fn witness(
        &self,
        choices: &[u8],
        pick_string: impl FnOnce(usize) -> usize,
        probe: &Probe,
    ) -> Result<Option<Stored>, Error> {
        (self.try_case(choices, pick_string, probe)).map_err(|stop| stop.into_error().0)
    }

    fn try_case(
        &self,
        choices: &[u8],
        pick_string: impl FnOnce(usize) -> usize,
        probe: &Probe,
    ) -> Result<Option<Stored>, Stop> {
        let run = &self.run;
        let (requests, answer) = discover(run, &Shape::new(), Some(choices))?;
        let is_error = |rule| run.settings.level(rule) == Level::Error;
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
            Answer::Markdown(markdown) => run.read(markdown)?,
            Answer::Crashed(_) => return Ok(shape_alone.filter(|_| is_error(Rule::Panic))),
            Answer::Rejected(_) | Answer::Refused(_) | Answer::Unfillable(_) => return Ok(None),
        };
        if shape_alone.is_some() && lint(&clean).iter().any(|fault| is_error(fault.rule)) {
            return Ok(shape_alone);
        }
        if requests.strings.is_empty() {
            return Ok(None);
        }
        let string_index = pick_string(requests.strings.len());
        let field = requests.strings[string_index].field.clone();
        let is_out_of_charset = (run.declared.charset(&field))
            .is_some_and(|charset| !charset.allows(&probe.pieces.concat()));
        if is_out_of_charset
            || run.declared.trusted(&field).is_some()
            || self.known_faulty.contains(&Some(field.clone()))
        {
            return Ok(None);
        }

        let page = Page::new(requests, clean, Basis::Vouched);
        let (mut forms, mut habits) = (Forms::default(), Habits::default());
        let own = forms.own(run, &page, [string_index].into_iter(), &mut habits)?;
        let mut witnesses = Witnesses::default();
        for showing in forms.layers(run, &page, &own, &mut habits)?.concat() {
            let Some(stage) = Stage::of(run, &page, &[showing.slot])? else {
                continue;
            };
            let attempt = Attempt {
                source: Source::Grammar,
                rank: 0,
                probes: std::slice::from_ref(probe),
                inputs: vec![stage.input(0, probe)],
            };
            witnesses.try_all(run, &Arc::new(stage), &[attempt])?;
        }
        let findings = witnesses.findings(run, &Default::default());
        let error = findings.iter().find(|it| it.level == Level::Error);
        Ok(error
            .and_then(Witness::of)
            .map(|witness| Stored::new(field, witness)))
    }
}
