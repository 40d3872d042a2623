//! Some slots of one state, ready to be probed together.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use md_gate_judge::{
    Clean, Fault, Judgement, Policy, Reading, Rule, Trial, Value, is_blank, twin_of,
};

use super::explore::State;
use super::runner::{Answer, Runner, Stop, Values};
use crate::fill::InputString;
use crate::probe::{Position, Probe};
use crate::template::Template;

pub(super) struct Target {
    pub(super) state: Arc<State>,
    pub(super) parts: Vec<Part>,
    pub(super) clean: Clean,
}

#[derive(Clone)]
pub(super) struct Part {
    pub(super) slot: usize,
    pub(super) form: Template,
    pub(super) is_address: bool,
}

/// What one part is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Input {
    pub(super) text: String,
    /// `text` is the whole value, whatever the part's form.
    pub(super) is_whole: bool,
}

/// Twins that were rendered already. Many probes share one.
#[derive(Default)]
pub(super) struct Twins(Mutex<HashMap<Values, Option<Arc<str>>>>);

/// What came of one hostile call.
#[derive(Default)]
pub(super) struct Judged {
    pub(super) judgement: Judgement,
    /// Set unless the formatter rejected the input or crashed.
    pub(super) output: Option<Reading>,
}

impl Part {
    pub(super) fn value(&self, input: &Input) -> String {
        if input.is_whole {
            input.text.clone()
        } else {
            self.form.holding(&input.text)
        }
    }

    /// The input that gives this part exactly `value`.
    pub(super) fn literal(&self, value: &str) -> Input {
        let content = self.form.content(value);
        Input {
            text: content.unwrap_or(value).to_owned(),
            is_whole: content.is_none(),
        }
    }
}

impl Target {
    /// Renders the parts with their markers. Fails with the answer if that is no Markdown.
    pub(super) fn new(
        runner: &Runner<'_>,
        state: &Arc<State>,
        parts: Vec<Part>,
    ) -> Result<Result<Self, Answer>, Stop> {
        let slots = &state.requests.strings;
        let marked = |part: &Part| (part.slot, part.form.holding(&slots[part.slot].markers.head));
        let values: Values = parts.iter().map(marked).collect();
        let clean = if values
            .iter()
            .all(|(slot, value)| *value == slots[*slot].resting)
        {
            Arc::clone(&state.clean)
        } else {
            match runner.render(&state.requests, &values)? {
                Answer::Markdown(markdown) => Arc::new(runner.read(markdown)?),
                other => return Ok(Err(other)),
            }
        };
        Ok(Ok(Self::over(state, parts, clean)))
    }

    pub(super) fn over(state: &Arc<State>, parts: Vec<Part>, clean: Arc<Reading>) -> Self {
        let marker = |part: &Part| {
            state.requests.strings[part.slot]
                .markers
                .head
                .to_ascii_lowercase()
        };
        Self {
            clean: Clean::new(clean, parts.iter().map(marker).collect()),
            state: Arc::clone(state),
            parts,
        }
    }

    pub(super) fn slot(&self, part: usize) -> &InputString {
        &self.state.requests.strings[self.parts[part].slot]
    }

    /// The field of the first part.
    pub(super) fn field(&self) -> &str {
        &self.slot(0).field
    }

    pub(super) fn input(&self, part: usize, probe: &Probe) -> Input {
        Input {
            text: probe.text(&self.slot(part).markers),
            is_whole: probe.position == Position::Whole,
        }
    }

    /// Whether every part shows `probe` faithfully when all of them hold it at once.
    pub(super) fn shows_faithfully(
        &self,
        runner: &Runner<'_>,
        probe: &Probe,
    ) -> Result<bool, Stop> {
        let inputs: Vec<Input> = (0..self.parts.len())
            .map(|part| self.input(part, probe))
            .collect();
        let values = self.values(&inputs);
        let reading = match runner.render(&self.state.requests, &values) {
            Ok(Answer::Markdown(markdown)) => runner.read(markdown),
            Ok(_) | Err(Stop::Hung(_)) => return Ok(false),
            Err(stop) => return Err(stop),
        };
        // All at once, the values may pass a limit that none passes alone.
        Ok(reading.is_ok_and(|hostile| {
            self.trial(runner, &inputs, &values, &hostile, |trial| {
                trial.is_faithful() && trial.judge(None).faults.is_empty()
            })
        }))
    }

    pub(super) fn judge(
        &self,
        runner: &Runner<'_>,
        inputs: &[Input],
        twins: &Twins,
    ) -> Result<Judged, Stop> {
        let values = self.values(inputs);
        let hostile = match runner.render(&self.state.requests, &values)? {
            Answer::Markdown(markdown) => runner.read(markdown)?,
            Answer::Crashed(observed) => return Ok(Judged::crash(observed)),
            Answer::Rejected(_) | Answer::Unfillable(_) => return Ok(Judged::default()),
        };
        let judgement = self.trial(runner, inputs, &values, &hostile, |trial| {
            if trial.is_faithful() {
                return Ok(trial.judge(None));
            }
            let twin = self.twin(runner, inputs, twins)?;
            let mut alignment = (trial.align(twin.as_deref(), &runner.settings.limits))
                .map_err(|limit| runner.error(limit))?;
            runner.ask_outside_readers(alignment.inert.reading_mut())?;
            Ok(trial.judge(Some(&alignment)))
        })?;
        Ok(Judged {
            judgement,
            output: Some(hostile),
        })
    }

    fn values(&self, inputs: &[Input]) -> Values {
        self.parts
            .iter()
            .zip(inputs)
            .map(|(part, input)| (part.slot, part.value(input)))
            .collect()
    }

    fn twin(
        &self,
        runner: &Runner<'_>,
        inputs: &[Input],
        twins: &Twins,
    ) -> Result<Option<Arc<str>>, Stop> {
        if inputs.iter().all(|input| is_blank(&input.text)) {
            return Ok(None);
        }
        let twin = |(input, marker): (&Input, &String)| Input {
            text: twin_of(&input.text, marker),
            ..*input
        };
        let values = self.values(
            &inputs
                .iter()
                .zip(self.clean.markers())
                .map(twin)
                .collect::<Vec<_>>(),
        );
        let known = || twins.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(markdown) = known().get(&values) {
            return Ok(markdown.clone());
        }
        let markdown = runner.render(&self.state.requests, &values)?.markdown();
        let markdown = markdown.map(Arc::from);
        known().insert(values, markdown.clone());
        Ok(markdown)
    }

    fn trial<T>(
        &self,
        runner: &Runner<'_>,
        inputs: &[Input],
        values: &Values,
        hostile: &Reading,
        ask: impl FnOnce(Trial<'_>) -> T,
    ) -> T {
        let each = self.parts.iter().zip(inputs).zip(values.iter());
        let values: Vec<Value<'_>> = (each.map(|((part, input), (_, whole))| Value {
            text: &input.text,
            address: part.is_address.then_some(whole),
        }))
        .collect();
        ask(Trial {
            clean: &self.clean,
            values: &values,
            hostile,
            policy: Policy {
                origins: &runner.declared.origins,
                markup: runner.declared.markup(self.field()),
            },
            levels: &runner.settings.levels,
        })
    }
}

impl Judged {
    fn crash(observed: String) -> Self {
        let mut judged = Self::default();
        judged
            .judgement
            .faults
            .push(Fault::new(Rule::Panic, observed));
        judged
    }
}
