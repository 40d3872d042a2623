//! An input that breaks a rule, and the finding that reports it.

use std::sync::Arc;

use md_gate_judge::{Fault, Rule};

use super::fix::{CLIP_FIRST, fix_for};
use super::runner::Runner;
use super::target::{Input, Target};
use crate::probe::Probe;
use crate::report::{Evidence, Finding, Partner};

/// Where an input came from. The earlier sources give the plainer witnesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Catalogue,
    Pair,
    Stored,
    Grammar,
}

/// One input for each part of a target.
pub(super) struct Attempt<'p> {
    pub(super) source: Source,
    /// Orders witnesses of one source: the lowest is the plainest.
    pub(super) rank: usize,
    /// What the inputs were made of, unless they are literal.
    pub(super) probes: &'p [Probe],
    pub(super) inputs: Vec<Input>,
}

#[derive(Clone)]
pub(super) struct Case {
    pub(super) target: Arc<Target>,
    pub(super) source: Source,
    pub(super) rank: usize,
    pub(super) probes: Vec<Probe>,
    pub(super) inputs: Vec<Input>,
    pub(super) fault: Fault,
    pub(super) output: Option<String>,
}

impl Case {
    pub(super) fn new(
        target: &Arc<Target>,
        attempt: &Attempt<'_>,
        fault: Fault,
        output: Option<String>,
    ) -> Self {
        Self {
            target: Arc::clone(target),
            source: attempt.source,
            rank: attempt.rank,
            probes: attempt.probes.to_vec(),
            inputs: attempt.inputs.clone(),
            fault,
            output,
        }
    }

    pub(super) fn finding(self, runner: &Runner<'_>) -> Finding {
        let Self {
            target,
            probes,
            inputs,
            fault,
            output,
            ..
        } = self;
        // If shrinking could not make it short, its length is the cause.
        let is_too_long = fault.rule == Rule::Structure
            && probes.first().is_some_and(|probe| probe.pieces.len() > 8);
        let clean = target.clean.reading();
        let marker = target.slot(0).markers.head.to_ascii_lowercase();
        let placement = fault
            .placement
            .or_else(|| clean.placements(&marker).into_iter().next());
        let partner = |part: usize| Partner {
            field: target.slot(part).field.clone(),
            input: target.parts[part].value(&inputs[part]),
        };
        let unmark = |text: &str| target.state.requests.unmark(text, &inputs[0].text);
        Finding {
            context: placement.as_ref().map(|placement| placement.context),
            input: Some(partner(0).input),
            with: (1..inputs.len()).map(partner).collect(),
            shape: target.state.requests.shape.clone(),
            fix: if is_too_long {
                CLIP_FIRST.to_owned()
            } else {
                fix_for(fault.rule, placement.as_ref(), target.parts[0].is_address)
            },
            readers: fault.readers,
            evidence: output.map(|output| {
                Evidence::of_change(&unmark(clean.raw()), &unmark(&output), &inputs[0].text)
            }),
            ..runner.finding(Some(target.field()), fault.rule, unmark(&fault.observed))
        }
    }
}
