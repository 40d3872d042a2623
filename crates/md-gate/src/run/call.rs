//! One call of a formatter, and the finding if it panics or hangs.

use std::sync::Arc;
use std::time::Duration;

use md_gate_judge::{Level, Rule};

use crate::fill::Requests;
use crate::formatter::Formatter;
use crate::report::{Finding, Partner};

#[derive(Clone)]
pub(super) struct Call {
    pub(super) formatter: Arc<Formatter>,
    pub(super) requests: Arc<Requests>,
    pub(super) values: Arc<[(usize, String)]>,
}

impl Call {
    /// The fields that it probes.
    pub(super) fn fields(&self) -> Vec<String> {
        let field = |(index, _): &(usize, _)| self.requests.strings[*index].field.clone();
        self.values.iter().map(field).collect()
    }

    /// A `panic` finding that names the call's input.
    pub(super) fn failure(&self, observed: String, level: Level) -> Finding {
        let mut inputs = self.values.iter().map(|(index, value)| Partner {
            field: self.requests.strings[*index].field.clone(),
            input: value.clone(),
        });
        let (field, input) = inputs
            .next()
            .map(|first| (first.field, first.input))
            .unzip();
        Finding {
            input,
            with: inputs.collect(),
            shape: self.requests.shape.clone(),
            ..Finding::about(&self.formatter, field, Rule::Panic, level, observed)
        }
    }
}

pub(super) fn too_slow(limit: Duration) -> String {
    format!("it did not return within {limit:?} (`limits.render_ms`)")
}

/// A call that did not return in time, on a thread that cannot be stopped.
pub(crate) struct Hang {
    pub(super) call: Call,
    pub(super) observed: String,
}

impl Hang {
    /// Always an error, whatever the level of `panic`: the formatter's other probes never ran.
    pub(crate) fn finding(&self) -> Finding {
        self.call.failure(self.observed.clone(), Level::Error)
    }
}
