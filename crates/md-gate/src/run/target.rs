//! Some slots of one state, ready to be probed together.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use md_gate_judge::{Fault, Policy, Reading, Rule, Stencil, Trial, Value, Verdict, twin_of};

use super::explore::State;
use super::runner::{Answer, Runner, Stop, Values};
use crate::fill::InputString;
use crate::probe::{Position, Probe};
use crate::template::Template;

pub(super) struct Target {
    pub(super) state: Arc<State>,
    pub(super) parts: Vec<Part>,
    pub(super) stencil: Stencil,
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
pub(super) struct Twins(Mutex<HashMap<Values, Option<Arc<Reading>>>>);

/// What came of one hostile call.
#[derive(Default)]
pub(super) struct Judged {
    pub(super) verdict: Verdict,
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
            stencil: Stencil::new(clean, parts.iter().map(marker).collect()),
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
            Ok(_) => return Ok(false),
            Err(stop) => return Err(stop),
        };
        // All at once, the values may pass a limit that none passes alone.
        Ok(reading.is_ok_and(|hostile| {
            self.trial(runner, &inputs, &values, &hostile, |trial| {
                trial.is_faithful()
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
        let mut stop = None;
        let twin = || {
            self.twin(runner, inputs, twins)
                .map_err(|why| stop = Some(why))
                .ok()
                .flatten()
        };
        let verdict = self.trial(runner, inputs, &values, &hostile, |trial| trial.judge(twin));
        stop.map_or(
            Ok(Judged {
                verdict,
                output: Some(hostile),
            }),
            Err,
        )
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
    ) -> Result<Option<Arc<Reading>>, Stop> {
        let twin = |input: &Input| Input {
            text: twin_of(&input.text),
            ..*input
        };
        let values = self.values(&inputs.iter().map(twin).collect::<Vec<_>>());
        let known = || twins.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(reading) = known().get(&values) {
            return Ok(reading.clone());
        }
        let markdown = runner.render(&self.state.requests, &values)?.markdown();
        let reading = markdown
            .map(|markdown| runner.read(markdown))
            .transpose()?
            .map(Arc::new);
        known().insert(values, reading.clone());
        Ok(reading)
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
            stencil: &self.stencil,
            values: &values,
            hostile,
            policy: Policy {
                origins: &runner.declared.origins,
                is_markdown: runner.declared.is_markdown(self.field()),
            },
        })
    }
}

impl Judged {
    fn crash(observed: String) -> Self {
        let mut judged = Self::default();
        judged.verdict.faults.push(Fault {
            rule: Rule::Panic,
            observed,
            readers: Vec::new(),
            placement: None,
            by_twin: false,
        });
        judged
    }
}
