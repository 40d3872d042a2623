//! What a formatter is asked to render, as data that can go to another process.

use std::sync::Arc;

use arbitrary::Unstructured;
use md_gate_judge::quietly;
use serde::{Deserialize, Serialize};

use crate::declare::Declared;
use crate::fill::{Discovery, Fill, Requests};
use crate::formatter::{Formatter, Outcome};

/// Values for some strings of a state, by their index.
pub(super) type Values = Arc<[(usize, String)]>;

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// One of its author's examples, as it was written.
    Sample(usize),
    /// The first call with a shape.
    Discover {
        requests: Arc<Requests>,
        choices: Option<Vec<u8>>,
        padded: bool,
    },
    Render(Arc<Requests>, Values),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reply {
    pub(super) outcome: Outcome,
    /// What an [`Order::Discover`] asked for, unless its process was lost.
    pub(super) requests: Option<Requests>,
}

impl From<Outcome> for Reply {
    fn from(outcome: Outcome) -> Self {
        Self {
            outcome,
            requests: None,
        }
    }
}

impl Order {
    pub(super) fn carry_out(&self, formatter: &Formatter, declared: &Declared) -> Reply {
        let call = |render: &dyn Fn() -> Outcome| quietly(render).unwrap_or_else(Outcome::Crashed);
        match self {
            Self::Sample(index) => call(&*formatter.samples[*index]).into(),
            Self::Discover {
                requests,
                choices,
                padded,
            } => {
                let discovery = Discovery {
                    requests: Requests::clone(requests),
                    chooser: choices.as_deref().map(Unstructured::new),
                    padded: *padded,
                };
                let fill = Fill::discovering(declared, discovery);
                Reply {
                    outcome: call(&|| (formatter.render)(&fill)),
                    requests: Some(fill.into_requests()),
                }
            }
            Self::Render(requests, values) => {
                let fill = Fill::replaying(declared, requests, values);
                call(&|| (formatter.render)(&fill)).into()
            }
        }
    }
}
