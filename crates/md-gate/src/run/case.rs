//! An input that breaks a rule, and the finding that reports it.

use std::collections::BTreeSet;
use std::sync::Arc;

use md_gate_judge::{Context, Fault, Reading, Remedy, Rule, is_control};

use super::runner::Runner;
use super::target::{Input, Target};
use crate::fix::{self, Circumstances, Place};
use crate::location::Location;
use crate::probe::Probe;
use crate::report::{Evidence, Finding, Leak, Partner, Underlined};

/// A witness that shrinks to no fewer pieces than this needs its length.
const MOST_PIECES: usize = 8;

/// What tells two faults of one field apart. Each kind gets a witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FaultKind {
    pub(super) rule: Rule,
    pub(super) remedy: Remedy,
    place: Option<(Context, Place)>,
}

impl FaultKind {
    pub(super) fn of(fault: &Fault) -> Self {
        let placement =
            (fault.placement.as_ref()).filter(|_| fault.remedy != Remedy::StripControls);
        Self {
            rule: fault.rule,
            remedy: fault.remedy,
            place: placement.map(|placement| (placement.context, Place::of(placement))),
        }
    }
}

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
    pub(super) evidence: Option<Evidence>,
}

/// What `output` shows of `fault`.
pub(super) fn evidence(
    target: &Target,
    input: &Input,
    output: &Reading,
    fault: &Fault,
) -> Evidence {
    let unmark = |text: &str| target.state.requests.unmark(text, &input.text);
    let [clean, hostile] = [target.clean.reading(), output].map(|it| unmark(it.raw()));
    Evidence {
        underlined: Underlined::new(output.source(), &fault.spans, unmark),
        ..Evidence::of_change(&clean, &hostile, &input.text)
    }
}

impl Case {
    pub(super) fn new(
        target: &Arc<Target>,
        attempt: &Attempt<'_>,
        fault: Fault,
        evidence: Option<Evidence>,
    ) -> Self {
        Self {
            target: Arc::clone(target),
            source: attempt.source,
            rank: attempt.rank,
            probes: attempt.probes.to_vec(),
            inputs: attempt.inputs.clone(),
            fault,
            evidence,
        }
    }

    /// `characters` are those that other probes got through, with faults of the same kind.
    pub(super) fn finding(mut self, runner: &Runner<'_>, characters: BTreeSet<char>) -> Finding {
        let is_long = (self.probes.first()).is_some_and(|probe| probe.pieces.len() > MOST_PIECES);
        if is_long && self.fault.rule.is_about_values() && !self.is_mended_at_any_length() {
            self.fault.remedy = Remedy::CUT_FIRST;
        }
        let first_place = || self.target.clean.placements().next().cloned();
        self.fault.placement = self.fault.placement.take().or_else(first_place);
        let leak = (self.fault.rule.is_about_values()).then(|| self.leak(runner, characters));
        let Self {
            target,
            inputs,
            fault,
            ..
        } = &self;
        let partner = |part: usize| Partner {
            field: target.string(part).field.clone(),
            input: target.parts[part].value(&inputs[part]),
        };
        let observed = (target.state.requests).unmark(&fault.observed, &inputs[0].text);
        let finding = runner.finding(Some(target.field()), fault.rule, observed);
        let fix = match &leak {
            Some(leak) => leak.steps.join(" "),
            None => crash_fix(runner, &inputs[0].text, finding.fix),
        };
        Finding {
            context: fault.placement.as_ref().map(|placement| placement.context),
            input: Some(partner(0).input),
            with: (1..inputs.len()).map(partner).collect(),
            shape: target.state.requests.shape.clone(),
            fix,
            readers: self.fault.readers,
            evidence: self.evidence,
            leak,
            ..finding
        }
    }

    /// Whether the remedy holds though only a long value shows the fault.
    fn is_mended_at_any_length(&self) -> bool {
        self.fault.remedy != Remedy::Escape && self.fault.rule != Rule::OverEscaped
    }

    fn leak(&self, runner: &Runner<'_>, mut characters: BTreeSet<char>) -> Leak {
        let circumstances = Circumstances {
            language: runner.formatter.language,
            profile: runner.settings.profile,
            markup: runner.declared.markup(self.target.field()),
            is_address: self.target.parts[0].is_address,
            has_origins: !runner.declared.origins.is_empty(),
        };
        let is_in_whole_output = self.fault.remedy == Remedy::StripControls;
        characters.extend(&self.fault.characters);
        // Where no escaper is missing, no character is to blame.
        let lacks_escaper = [Remedy::Escape, Remedy::KEEP_FROM_MDX].contains(&self.fault.remedy);
        characters.retain(|c| is_in_whole_output || (lacks_escaper && !is_control(*c)));
        Leak {
            steps: fix::steps(&self.fault, &characters, circumstances),
            characters,
            is_in_whole_output,
            shown_in: self
                .target
                .clean
                .placements()
                .map(|at| at.context)
                .collect(),
            needs_witness: matches!(self.source, Source::Stored | Source::Grammar),
            sources: (self.sources(runner).filter(|_| !is_in_whole_output)).unwrap_or_default(),
        }
    }

    /// The lines of the formatter's source that seem to write the faulty showing.
    fn sources(&self, runner: &Runner<'_>) -> Option<Vec<Location>> {
        let (string, clean) = (self.target.string(0), &self.target.clean);
        let context = self.fault.placement.as_ref()?.context;
        let showing = clean.placements().position(|at| at.context == context)?;
        let source = clean.reading().source();
        let (at, marker) = source.match_indices(&string.markers.head).nth(showing)?;
        let (before, after) = (&source[..at], &source[at + marker.len()..]);
        let (before, after) = (before.rsplit('\n').next()?, after.split('\n').next()?);
        Some((runner.formatter.sources)().lines_writing(string.name()?, before, after))
    }
}

/// A crash that needs characters of several bytes comes from a cut inside one.
fn crash_fix(runner: &Runner<'_>, input: &str, usual: String) -> String {
    const CUT_WHOLE: Remedy = Remedy::with_helper(
        "If the value is cut, cut it between two characters.",
        "clip",
    );
    match input.is_ascii() {
        true => usual,
        false => format!(
            "{usual} {}",
            fix::in_words(CUT_WHOLE, runner.formatter.language)
        ),
    }
}
