//! Some strings of one state, ready to be probed together.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use md_gate_judge::{
    Clean, Fault, Judgement, Policy, Reading, Rule, Trial, Value, is_blank, twin_of,
};

use super::runner::{Answer, Runner, Stop, Values};
use super::state::State;
use crate::fill::InputString;
use crate::probe::{Position, Probe};
use crate::sync::lock;
use crate::template::Template;

pub(super) struct Target {
    pub(super) state: Arc<State>,
    pub(super) parts: Vec<Part>,
    pub(super) clean: Clean,
}

#[derive(Clone)]
pub(super) struct Part {
    pub(super) string_index: usize,
    pub(super) template: Template,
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
            self.template.holding(&input.text)
        }
    }

    /// The input that gives this part exactly `value`.
    pub(super) fn literal(&self, value: &str) -> Input {
        let content = self.template.content(value);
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
        let strings = &state.requests.strings;
        let marked = |part: &Part| {
            (
                part.string_index,
                part.template
                    .holding(&strings[part.string_index].markers.head),
            )
        };
        let values: Values = parts.iter().map(marked).collect();
        let clean = if values
            .iter()
            .all(|(string_index, value)| *value == strings[*string_index].resting)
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
            state.requests.strings[part.string_index]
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

    pub(super) fn string(&self, part: usize) -> &InputString {
        &self.state.requests.strings[self.parts[part].string_index]
    }

    /// The field of the first part.
    pub(super) fn field(&self) -> &str {
        &self.string(0).field
    }

    pub(super) fn input(&self, part: usize, probe: &Probe) -> Input {
        Input {
            text: probe.text(&self.string(part).markers),
            is_whole: probe.position == Position::Whole,
        }
    }

    /// Each part by itself, on the same clean render.
    pub(super) fn each_part(&self) -> impl Iterator<Item = Self> {
        let alone =
            |part: &Part| Self::over(&self.state, vec![part.clone()], self.clean.shared_reading());
        self.parts.iter().map(alone)
    }

    /// Whether every part's marker is what it holds anyway.
    pub(super) fn is_at_rest(&self) -> bool {
        std::ptr::eq(self.clean.reading(), &*self.state.clean)
    }

    pub(super) fn render(&self, runner: &Runner<'_>, inputs: &[Input]) -> Result<Answer, Stop> {
        runner.render(&self.state.requests, &self.values(inputs))
    }

    pub(super) fn judge(
        &self,
        runner: &Runner<'_>,
        inputs: &[Input],
        twins: &Twins,
    ) -> Result<Judged, Stop> {
        let hostile = match self.render(runner, inputs)? {
            Answer::Markdown(markdown) => runner.read(markdown)?,
            Answer::Crashed(observed) => return Ok(Judged::crash(observed)),
            Answer::Rejected(text) if runner.formatter.tool.is_some() => {
                return self.judge_refusal(runner, inputs, text);
            }
            Answer::Rejected(_) | Answer::Unfillable(_) => return Ok(Judged::default()),
        };
        let twin = || self.twin(runner, inputs, twins);
        Ok(Judged {
            judgement: self.judge_render(runner, inputs, &hostile, twin)?,
            output: Some(hostile),
        })
    }

    /// A tool's error is read as its result is. One that only a probe brings about has no clean
    /// render. But if it quotes the value as given, the marker in that place makes one.
    fn judge_refusal(
        &self,
        runner: &Runner<'_>,
        inputs: &[Input],
        text: String,
    ) -> Result<Judged, Stop> {
        let ([input], [marker]) = (inputs, self.clean.markers()) else {
            return Ok(Judged::default());
        };
        if !input.text.contains(char::is_alphabetic) || !text.contains(&input.text) {
            return Ok(Judged::default());
        }
        let twin = text.replace(&input.text, &twin_of(&input.text, marker));
        let clean = runner.read(text.replace(&input.text, marker))?;
        let quoting = Self::over(&self.state, self.parts.clone(), Arc::new(clean));
        let hostile = runner.read(text)?;
        let judgement = quoting.judge_render(runner, inputs, &hostile, || Ok(Some(twin.into())))?;
        Ok(Judged {
            // A sound refusal has not exercised the field.
            output: (!judgement.faults.is_empty()).then_some(hostile),
            judgement,
        })
    }

    /// `twin` gives the render of the inputs' twins, if that is needed.
    pub(super) fn judge_render(
        &self,
        runner: &Runner<'_>,
        inputs: &[Input],
        hostile: &Reading,
        twin: impl FnOnce() -> Result<Option<Arc<str>>, Stop>,
    ) -> Result<Judgement, Stop> {
        self.trial(runner, inputs, hostile, |trial| {
            if trial.is_faithful() {
                let judgement = trial.judge(None);
                // Only an alignment tells which of several places is at fault.
                if judgement.faults.is_empty() || self.clean.placements().nth(1).is_none() {
                    return Ok(judgement);
                }
            }
            let twin = twin()?;
            Ok(trial.judge(Some(&runner.align(&trial, twin.as_deref())?)))
        })
    }

    /// Whether `hostile` is the clean page with the inputs on it, and breaks no rule.
    pub(super) fn shows_faithfully(
        &self,
        runner: &Runner<'_>,
        inputs: &[Input],
        hostile: &Reading,
    ) -> bool {
        self.trial(runner, inputs, hostile, |trial| {
            trial.is_faithful() && trial.is_sound(None)
        })
    }

    /// How often each input shows in `hostile`, if that breaks no rule.
    pub(super) fn showings_if_sound(
        &self,
        runner: &Runner<'_>,
        inputs: &[Input],
        hostile: &Reading,
        twin: Option<Arc<str>>,
    ) -> Option<Vec<usize>> {
        self.trial(runner, inputs, hostile, |trial| {
            let alignment = runner.align(&trial, twin.as_deref()).ok()?;
            (trial.is_sound(Some(&alignment))).then(|| alignment.times_shown(inputs.len()))
        })
    }

    fn values(&self, inputs: &[Input]) -> Values {
        self.parts
            .iter()
            .zip(inputs)
            .map(|(part, input)| (part.string_index, part.value(input)))
            .collect()
    }

    /// The render of the inputs' twins. A blank value is its own twin.
    pub(super) fn twin(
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
        let known = || lock(&twins.0);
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
        hostile: &Reading,
        ask: impl FnOnce(Trial<'_>) -> T,
    ) -> T {
        let address = |(part, input): (&Part, &Input)| part.is_address.then(|| part.value(input));
        let addresses: Vec<Option<String>> = self.parts.iter().zip(inputs).map(address).collect();
        let values = inputs.iter().zip(&addresses).map(|(input, address)| Value {
            text: &input.text,
            address: address.as_deref(),
        });
        let values: Vec<Value<'_>> = values.collect();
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
