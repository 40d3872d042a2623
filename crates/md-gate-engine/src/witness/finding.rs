//! An input that breaks a rule, and the finding that reports it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use md_gate_judge::{Context, Fault, Remedy, Rule, is_control};

use super::{Attempt, Source};
use crate::catalogue::{MANY_MARKS, Probe};
use crate::fix::{self, Circumstances, Place};
use crate::location::Location;
use crate::page::Input;
use crate::report::{Evidence, Finding, Leak, Partner, Underlined};
use crate::run::Run;
use crate::stage::{Edit, Judged, Stage, edited};

/// A witness that shrinks to no fewer pieces than this needs its length.
const MOST_PIECES: usize = 8;

/// The lines that wrote a field and their text, by the field and the context of its fault.
pub(crate) type Lines = BTreeMap<(String, Context), BTreeMap<Location, String>>;

/// What tells two faults of one field apart. Each kind gets a witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FaultKind {
    pub(super) rule: Rule,
    pub(super) remedy: Remedy,
    place: Option<(Context, Place)>,
}

impl FaultKind {
    pub(super) fn context(self) -> Option<Context> {
        self.place.map(|(context, _)| context)
    }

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

#[derive(Clone)]
pub(super) struct Case {
    pub(super) stage: Arc<Stage>,
    pub(super) source: Source,
    pub(super) rank: usize,
    pub(super) probes: Vec<Probe>,
    pub(super) inputs: Vec<Input>,
    pub(super) fault: Fault,
    evidence: Option<Evidence>,
}

/// What the render shows of `fault`, unless there is none.
fn evidence(stage: &Stage, input: &Input, judged: &Judged, fault: &Fault) -> Option<Evidence> {
    const LINES: usize = 40;
    let (output, clean) = (judged.output.as_ref()?, stage.clean.raw());
    let unmark = |text: &str| stage.page.unmark(text, &input.text);
    let texts = match judged.edits.first().zip(judged.edits.last()) {
        // Only the lines near the change can be shown.
        Some((first, last)) => {
            let start = clean[..first.source.start].rmatch_indices('\n').nth(LINES);
            let end = clean[last.source.end..].match_indices('\n').nth(LINES);
            let start = start.map_or(0, |(at, _)| at + 1);
            let near = &clean[start..end.map_or(clean.len(), |(at, _)| last.source.end + at)];
            let moved = judged.edits.iter().map(|Edit { source, text }| Edit {
                source: source.start - start..source.end - start,
                text: text.clone(),
            });
            [unmark(near), unmark(&edited(near, &Vec::from_iter(moved)))]
        }
        None => [clean, output.raw()].map(unmark),
    };
    Some(Evidence {
        underlined: Underlined::new(output.source(), &fault.spans, unmark),
        ..Evidence::of_change(&texts[0], &texts[1], &input.text)
    })
}

impl Case {
    pub(super) fn new(
        stage: &Arc<Stage>,
        attempt: &Attempt<'_>,
        fault: Fault,
        judged: &Judged,
    ) -> Self {
        Self {
            stage: Arc::clone(stage),
            source: attempt.source,
            rank: attempt.rank,
            probes: attempt.probes.to_vec(),
            inputs: attempt.inputs.clone(),
            evidence: evidence(stage, &attempt.inputs[0], judged, &fault),
            fault,
        }
    }

    pub(super) fn field(&self) -> &str {
        self.stage.field(0)
    }

    pub(super) fn context(&self) -> Option<Context> {
        let placement = self.fault.placement.as_ref();
        Some(placement.or(self.stage.placements().first())?.context)
    }

    /// `characters` are those that other probes got through, with faults of the same kind.
    pub(super) fn finding(
        mut self,
        run: &Run<'_>,
        characters: BTreeSet<char>,
        lines: &Lines,
    ) -> Finding {
        // An escaper that tires of many marks is mended by another escaper.
        let is_long = (self.probes.first()).is_some_and(|probe| {
            probe.pieces.len() > MOST_PIECES && probe.pieces[0] != MANY_MARKS.pieces[0]
        });
        if is_long && self.fault.rule.is_about_values() && !self.is_mended_at_any_length() {
            self.fault.remedy = Remedy::CUT_FIRST;
        }
        let first_place = || self.stage.placements().first().cloned();
        self.fault.placement = self.fault.placement.take().or_else(first_place);
        let leak = (self.fault.rule.is_about_values()).then(|| self.leak(run, characters, lines));
        let Self {
            stage,
            inputs,
            fault,
            ..
        } = &self;
        let each = stage.members.iter().zip(inputs).flat_map(|(slots, input)| {
            slots.iter().map(move |slot| Partner {
                field: stage.page.field(slot).to_owned(),
                input: slot.value(input),
            })
        });
        let mut with = Vec::from_iter(each);
        // All the items of a list hold a value that several fields share.
        with.dedup();
        let observed = stage.page.unmark(&fault.observed, &inputs[0].text);
        let finding = run.finding(Some(self.field()), fault.rule, observed);
        let fix = match &leak {
            Some(leak) => leak.steps.join(" "),
            None => crash_fix(run, &inputs[0].text, finding.fix),
        };
        Finding {
            context: fault.placement.as_ref().map(|placement| placement.context),
            input: Some(with.remove(0).input),
            with,
            shape: stage.page.requests.shape.clone(),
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

    fn leak(&self, run: &Run<'_>, mut characters: BTreeSet<char>, lines: &Lines) -> Leak {
        let circumstances = Circumstances {
            language: run.formatter.language,
            profile: run.settings.profile,
            markup: run.declared.markup(self.field()),
            is_address: self.stage.slot(0).is_address,
            has_origins: !run.declared.origins.is_empty(),
        };
        let is_in_whole_output = self.fault.remedy == Remedy::StripControls;
        characters.extend(&self.fault.characters);
        // Where no escaper is missing, no character is to blame.
        let lacks_escaper = [Remedy::Escape, Remedy::KEEP_FROM_MDX].contains(&self.fault.remedy);
        characters.retain(|c| is_in_whole_output || (lacks_escaper && !is_control(*c)));
        let sources =
            (self.sources(run, lines).filter(|_| !is_in_whole_output)).unwrap_or_default();
        let mut steps = fix::steps(&self.fault, &characters, circumstances);
        let place = self.fault.placement.as_ref().map(Place::of);
        fix::fit_to_lines(&mut steps, &sources, place, circumstances);
        Leak {
            steps,
            characters,
            is_in_whole_output,
            shown_in: self
                .stage
                .placements()
                .iter()
                .map(|at| at.context)
                .collect(),
            needs_witness: matches!(self.source, Source::Stored | Source::Grammar),
            sources: sources.into_keys().collect(),
        }
    }

    /// The lines that write the faulty showing. Without a trace, they are those that seem to.
    fn sources(&self, run: &Run<'_>, lines: &Lines) -> Option<BTreeMap<Location, String>> {
        let (string, context) = (self.stage.page.string(self.stage.slot(0)), self.context()?);
        if run.formatter.code.is_some() {
            return lines.get(&(string.field.clone(), context)).cloned();
        }
        let showing = self
            .stage
            .placements()
            .iter()
            .position(|at| at.context == context)?;
        let source = self.stage.clean.source();
        let (at, marker) = source.match_indices(&string.markers.head).nth(showing)?;
        let (before, after) = (&source[..at], &source[at + marker.len()..]);
        let (before, after) = (before.rsplit('\n').next()?, after.split('\n').next()?);
        Some((run.formatter.sources)().lines_writing(string.name()?, before, after))
    }
}

/// A crash that needs characters of several bytes comes from a cut inside one.
fn crash_fix(run: &Run<'_>, input: &str, usual: String) -> String {
    const CUT_WHOLE: Remedy = Remedy::with_helper(
        "If the value is cut, cut it between two characters.",
        "clip",
    );
    match input.is_ascii() {
        true => usual,
        false => format!(
            "{usual} {}",
            fix::in_words(CUT_WHOLE, run.formatter.language)
        ),
    }
}
