//! What runs a formatter: Rust code, a command, a test in another language, or a server.

use std::sync::Arc;

use arbitrary::Unstructured;
use md_gate_judge::quietly;
use serde::{Deserialize, Serialize};

use crate::Location;
use crate::declare::Declared;
use crate::error::Error;
use crate::input::{Discovery, Fill, Requests};
use crate::trace::{Trace, Tracing};

/// Runs one formatter. The engine treats all hosts alike.
pub trait Host: Send + Sync {
    /// Makes one call, as a rule through [`Order::carry_out`].
    fn call(&self, order: &Order, declared: &Declared) -> Reply;

    /// How many examples the formatter's author gave.
    fn samples(&self) -> usize {
        0
    }

    /// How many processes take turns at the calls. `None` if they are made on the caller's
    /// thread, which nothing can stop.
    fn processes(&self) -> Option<usize>;

    /// Follows the last call.
    fn finish(&self) -> Ending {
        Ending::default()
    }

    /// Follows the last formatter of the run. Of hosts that share a program, the first to be
    /// asked speaks for all.
    fn take_notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// As [`Host::take_notes`], for what the config gives the program and no call has used.
    fn take_unused(&self) -> Vec<(Location, Blocker)> {
        Vec::new()
    }
}

/// Values for some strings of an input, by their index and in that order.
pub(crate) type Values = Arc<[(usize, String)]>;

/// One call, as data that can go to another process.
#[derive(Clone, Serialize, Deserialize)]
pub enum Order {
    /// One of the author's examples, as it was written.
    Sample(usize),
    /// The first call with a shape.
    Discover {
        requests: Arc<Requests>,
        /// Takes the branches that the shape leaves open.
        choices: Option<Vec<u8>>,
        padded: bool,
    },
    Render(Arc<Requests>, Values),
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub outcome: Outcome,
    /// What an [`Order::Discover`] asked for, unless its process was lost.
    pub requests: Option<Requests>,
    /// What [`Order::tracing`] asked for.
    pub trace: Option<Trace>,
}

/// What came of one call.
#[derive(Debug, Serialize, Deserialize)]
pub enum Outcome {
    Markdown(String),
    Rejected(String),
    /// A rejection whose text is shown as the Markdown would have been.
    Refused(String),
    Crashed(String),
    Hung(String),
    /// The output was past the limit, and was not kept.
    TooLong,
    /// No input could be made.
    Unfillable(String),
    CannotRun(Error),
}

/// What a host knows of its calls beyond their outcomes.
#[derive(Default)]
pub struct Ending {
    pub blockers: Vec<Blocker>,
    /// No plain input gave a result, so no field has passed.
    pub has_only_failed: bool,
    /// Why some results were not judged.
    pub unjudged: Option<&'static str>,
}

/// Why a formatter was not exercised in full.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Blocker {
    pub observed: String,
    pub fix: String,
}

impl From<Outcome> for Reply {
    fn from(outcome: Outcome) -> Self {
        Self {
            outcome,
            requests: None,
            trace: None,
        }
    }
}

impl Order {
    /// Calls `render` with the input that is ordered, or `sample` with an example's index.
    pub fn carry_out(
        &self,
        declared: &Declared,
        render: impl Fn(&Fill<'_>) -> Outcome,
        sample: impl Fn(usize) -> Outcome,
    ) -> Reply {
        let call = |render: &dyn Fn() -> Outcome| quietly(render).unwrap_or_else(Outcome::Crashed);
        match self {
            Self::Sample(index) => call(&|| sample(*index)).into(),
            Self::Discover {
                requests,
                choices,
                padded,
            } => {
                let discovery = Discovery {
                    requests: Requests {
                        is_padded: *padded,
                        ..Requests::clone(requests)
                    },
                    chooser: choices.as_deref().map(Unstructured::new),
                    padded: *padded,
                };
                let fill = Fill::discovering(declared, discovery);
                Reply {
                    outcome: call(&|| render(&fill)),
                    requests: Some(fill.into_requests()),
                    trace: None,
                }
            }
            Self::Render(requests, values) => {
                let fill = Fill::replaying(declared, requests, values);
                call(&|| render(&fill)).into()
            }
        }
    }

    /// What the host is to tell of the code that runs.
    pub fn tracing(&self) -> Option<Tracing> {
        match self {
            Self::Discover { requests, .. } => requests.scouting.as_ref()?.tracing,
            _ => None,
        }
    }

    /// The field and the value of each string that it changes.
    pub fn values(&self) -> Vec<(&str, &str)> {
        let Self::Render(requests, values) = self else {
            return Vec::new();
        };
        let each = values.iter();
        each.map(|(index, value)| (&*requests.strings[*index].field, &**value))
            .collect()
    }
}

type Render = dyn Fn(&Fill<'_>) -> Outcome + Send + Sync;

/// A Rust function.
pub struct Function {
    pub render: Box<Render>,
    pub samples: Vec<Box<dyn Fn() -> Outcome + Send + Sync>>,
}

impl Function {
    pub fn of(render: impl Fn(&Fill<'_>) -> Outcome + Send + Sync + 'static) -> Self {
        Self {
            render: Box::new(render),
            samples: Vec::new(),
        }
    }
}

impl Host for Function {
    fn call(&self, order: &Order, declared: &Declared) -> Reply {
        order.carry_out(declared, &self.render, |index| self.samples[index]())
    }

    fn samples(&self) -> usize {
        self.samples.len()
    }

    fn processes(&self) -> Option<usize> {
        None
    }
}
