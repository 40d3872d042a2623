//! The best witness of each field and kind of fault. A witness is always a render of its own.

mod arms;
mod attempt;
mod finding;
mod lines;
pub(crate) mod replay;
mod shrink;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

pub(crate) use attempt::{Attempt, Source};
use finding::{Case, FaultKind, Lines};
use md_gate_judge::{Context, Fault, Level, Placement, Rule};
use rayon::prelude::*;

use crate::catalogue::Probe;
use crate::classes::Class;
use crate::classes::showings::{Habits, Showing};
use crate::ordered::try_map;
use crate::page::{Page, Slot};
use crate::report::Finding;
use crate::run::{Run, Stop};
use crate::shapes::feedback::reach::Reach;
use crate::stage::Stage;

/// So many plainly raw fields also get the catalogue, which tells all that they let through. For
/// each later one, its worst plain fault is the whole story.
const MOST_IN_FULL: usize = 25;

/// A fault that was seen among other hostile values.
#[derive(Clone)]
pub(crate) struct Suspect<'p> {
    pub(crate) page: Arc<Page>,
    pub(crate) slot: Slot,
    pub(crate) probe: &'p Probe,
    pub(crate) source: Source,
    /// Orders witnesses of one source: the lowest is the plainest.
    pub(crate) rank: usize,
    pub(crate) fault: Fault,
}

#[derive(Default)]
pub(crate) struct Witnesses {
    /// By field.
    best: BTreeMap<String, BTreeMap<(FaultKind, Source), Case>>,
    /// Those that acted, by field, in every probe that does not depend on the seed.
    characters: BTreeMap<String, BTreeMap<FaultKind, BTreeSet<char>>>,
    /// Fields that rendered at least one probe.
    pub(crate) exercised: BTreeSet<String>,
    /// Fields that show a value of an earlier call.
    pub(crate) cached: BTreeSet<String>,
    /// Fields for which `markdown` or `inline` excused something.
    pub(crate) excused: BTreeSet<String>,
    /// The plainly raw fields, and whether each is one of the first [`MOST_IN_FULL`].
    raw: BTreeMap<String, bool>,
    /// The fields and ways of writing that have had the plain probes.
    tried: HashSet<(String, u64, Vec<Context>)>,
}

impl Suspect<'_> {
    fn field(&self) -> &str {
        self.page.field(&self.slot)
    }

    fn key(&self) -> (FaultKind, Source) {
        (FaultKind::of(&self.fault), self.source)
    }
}

impl Witnesses {
    /// Whether the plain probes could tell anything new of `class`. Each is asked about once.
    pub(crate) fn is_untried(&mut self, run: &Run<'_>, class: &Class) -> bool {
        let key = (
            class.field().to_owned(),
            class.written,
            class.showing.contexts(),
        );
        !class.refuses_marks && !self.fails(run, class) && self.tried.insert(key)
    }

    /// Confirms one error for each field and context: the plainest, or the worst if the catalogue
    /// will not follow.
    pub(crate) fn confirm_first(
        &mut self,
        run: &Run<'_>,
        mut suspects: Vec<Suspect<'_>>,
    ) -> Result<(), Stop> {
        suspects.retain(|it| {
            run.is_error(it.fault.rule) && FaultKind::of(&it.fault).context().is_some()
        });
        suspects.sort_by_key(|it| (it.slot.string, FaultKind::of(&it.fault).context()));
        let is_same = |a: &Suspect<'_>, b: &Suspect<'_>| {
            a.slot == b.slot && a.key().0.context() == b.key().0.context()
        };
        let mut chosen = Vec::new();
        for own in suspects.chunk_by(is_same) {
            let is_in_full = self.raw.len() < MOST_IN_FULL || run.settings.exhaustive;
            let is_in_full = *self
                .raw
                .entry(own[0].field().to_owned())
                .or_insert(is_in_full);
            let weight = |it: &&Suspect<'_>| (it.fault.rule.severity(Level::Error), it.fault.rule);
            let worst = own.iter().min_by_key(weight).filter(|_| !is_in_full);
            let mut suspect = worst.unwrap_or(&own[0]).clone();
            suspect.fault.characters = own
                .iter()
                .flat_map(|it| it.fault.characters.clone())
                .collect();
            chosen.push(suspect);
        }
        self.confirm_all(run, &chosen).map(drop)
    }

    /// Whether the plain probes have told all that will be of `field` where `showing` is.
    pub(crate) fn is_settled(&self, run: &Run<'_>, field: &str, showing: &Showing) -> bool {
        self.raw.get(field) == Some(&false) && self.fails_in(run, field, showing)
    }

    /// Renders the plainest suspect of each kind alone. Says of each whether its kind is confirmed.
    pub(crate) fn confirm_all(
        &mut self,
        run: &Run<'_>,
        suspects: &[Suspect<'_>],
    ) -> Result<Vec<bool>, Stop> {
        let mut by_string: BTreeMap<usize, Vec<&Suspect<'_>>> = BTreeMap::new();
        for suspect in suspects {
            // A new seed must not shake a baseline.
            if suspect.source == Source::Catalogue || !self.has_plain_error(run, suspect.field()) {
                by_string
                    .entry(suspect.slot.string)
                    .or_default()
                    .push(suspect);
            }
        }
        // A budget may run out half way, and what was confirmed by then stands.
        let confirm = |own: &Vec<&Suspect<'_>>| {
            let mut cases = Vec::new();
            (self.confirm(run, own, &mut cases).err(), cases)
        };
        let mut stop = None;
        let groups = Vec::from_iter(by_string.into_values());
        let results: Vec<_> = groups.par_iter().map(confirm).collect();
        for (stopped, cases) in results {
            cases.into_iter().for_each(|case| self.add(run, case));
            stop = stop.or(stopped);
        }
        let confirmed = Vec::from_iter(suspects.iter().map(|suspect| {
            let (field, (kind, source)) = (suspect.field(), suspect.key());
            let is_confirmed = !self.would_improve(field, (kind, source), usize::MAX);
            if is_confirmed && source == Source::Catalogue {
                let of_field = self.characters.entry(field.to_owned()).or_default();
                of_field
                    .entry(kind)
                    .or_default()
                    .extend(&suspect.fault.characters);
            }
            is_confirmed
        }));
        stop.map_or(Ok(confirmed), Err)
    }

    /// `suspects` are of one slot, the plainest first.
    fn confirm(
        &self,
        run: &Run<'_>,
        suspects: &[&Suspect<'_>],
        cases: &mut Vec<Case>,
    ) -> Result<(), Stop> {
        let (mut stage, mut found) = (None, BTreeSet::new());
        for suspect in suspects {
            let key = suspect.key();
            if found.contains(&key) || !self.would_improve(suspect.field(), key, suspect.rank) {
                continue;
            }
            if stage.is_none() {
                stage = Stage::of(run, &suspect.page, std::slice::from_ref(&suspect.slot))?
                    .map(Arc::new);
            }
            let Some(stage) = &stage else {
                return Ok(());
            };
            let attempt = Attempt {
                source: suspect.source,
                rank: suspect.rank,
                probes: std::slice::from_ref(suspect.probe),
                inputs: vec![stage.input(0, suspect.probe)],
            };
            for case in shrink::confirm(run, stage, &attempt, key.0)? {
                found.insert((FaultKind::of(&case.fault), case.source));
                cases.push(case);
            }
        }
        Ok(())
    }

    /// Says whether any attempt broke a rule that is on, in any context.
    pub(crate) fn try_all(
        &mut self,
        run: &Run<'_>,
        stage: &Arc<Stage>,
        attempts: &[Attempt<'_>],
    ) -> Result<bool, Stop> {
        let outcomes = try_map(attempts, |attempt| stage.judge(run, &attempt.inputs))?;
        let (field, mut has_fault) = (stage.field(0), false);
        for (attempt, judged) in attempts.iter().zip(outcomes) {
            if judged.output.is_some() && attempt.source != Source::Relation {
                self.note_exercised(field, judged.judgement.excused);
            }
            for fault in &judged.judgement.faults {
                has_fault |= run.settings.level(fault.rule) != Level::Off;
                let key = (FaultKind::of(fault), attempt.source);
                if run.settings.reports(fault) && self.would_improve(field, key, attempt.rank) {
                    let case = Case::new(stage, attempt, fault.clone(), &judged);
                    self.add(run, shrink::shrink(run, case)?);
                }
            }
        }
        Ok(has_fault)
    }

    /// `field` has rendered a probe.
    pub(crate) fn note_exercised(&mut self, field: &str, is_excused: bool) {
        if !self.exercised.contains(field) {
            self.exercised.insert(field.to_owned());
        }
        if is_excused && !self.excused.contains(field) {
            self.excused.insert(field.to_owned());
        }
    }

    /// Adds what a stored witness showed of the rules that are `kept`.
    pub(crate) fn merge(&mut self, run: &Run<'_>, other: Self, is_kept: impl Fn(Rule) -> bool) {
        let cases = other.best.into_values().flat_map(BTreeMap::into_values);
        cases
            .filter(|it| is_kept(it.fault.rule))
            .for_each(|case| self.add(run, case));
        self.exercised.extend(other.exercised);
        self.excused.extend(other.excused);
    }

    pub(crate) fn has_fault(&self, field: &str) -> bool {
        self.best.get(field).is_some_and(|cases| !cases.is_empty())
    }

    pub(crate) fn has_broken(&self, rule: Rule) -> bool {
        let mut kinds = self.best.values().flat_map(BTreeMap::keys);
        kinds.any(|(kind, _)| kind.rule == rule)
    }

    /// Whether the catalogue has found an error in `field`.
    pub(crate) fn has_plain_error(&self, run: &Run<'_>, field: &str) -> bool {
        self.rules(field, &[Source::Catalogue])
            .any(|rule| run.is_error(rule))
    }

    /// Whether the catalogue has found an error in `field` in each context of `showing`.
    pub(crate) fn fails_in(&self, run: &Run<'_>, field: &str, showing: &Showing) -> bool {
        let kinds = self.best.get(field).into_iter().flat_map(BTreeMap::keys);
        let errors =
            kinds.filter(|(kind, source)| *source == Source::Catalogue && run.is_error(kind.rule));
        let is_failing = |at: &Placement| {
            errors
                .clone()
                .any(|(kind, _)| kind.context() == Some(at.context))
        };
        !showing.placements.is_empty() && showing.placements.iter().all(is_failing)
    }

    pub(crate) fn fails(&self, run: &Run<'_>, class: &Class) -> bool {
        self.fails_in(run, class.field(), &class.showing)
    }

    /// Whether any value is known to make an error in `field` alone.
    pub(crate) fn has_fault_alone(&self, run: &Run<'_>, field: &str) -> bool {
        let sources = [Source::Catalogue, Source::Grammar];
        self.rules(field, &sources).any(|rule| run.is_error(rule))
    }

    /// Leaves each witness only the arms that it needs, as far as a few calls go. Errors come first.
    pub(crate) fn prune_arms(&mut self, run: &Run<'_>) -> Result<(), Stop> {
        let mut cases = Vec::from_iter(self.best.values_mut().flat_map(BTreeMap::values_mut));
        // A cause shows the witness of its worst rule.
        cases.sort_by_key(|it| (!run.is_error(it.fault.rule), it.fault.rule));
        let mut pruning = arms::Pruning::default();
        (cases.into_iter()).try_for_each(|case| pruning.prune(run, case))
    }

    /// Whether `field` has shown probes, and none has made an error.
    pub(crate) fn passes(&self, run: &Run<'_>, field: &str) -> bool {
        self.exercised.contains(field)
            && !self.cached.contains(field)
            && !self.has_fault_alone(run, field)
    }

    /// The lines that wrote the faulty fields, as far as a trace can tell.
    pub(crate) fn lines(
        &self,
        run: &Run<'_>,
        reach: &Reach,
        habits: &Habits,
    ) -> Result<Lines, Stop> {
        let mut cases = self.reported(run);
        cases.retain(|it| {
            it.fault.rule.is_about_values() && run.declared.trusted(it.field()).is_none()
        });
        // A line that is only warned of may be one that escapes rightly.
        let errors = cases.iter().filter(|it| run.is_error(it.fault.rule));
        let failing = HashSet::<&str>::from_iter(errors.map(|it| it.field()));
        cases.retain(|it| run.is_error(it.fault.rule) || !failing.contains(it.field()));
        match run.code() {
            Some(code) => lines::find(run, code, &cases, reach, habits),
            None => Ok(Lines::new()),
        }
    }

    /// One for each field and kind of fault. Of a rule's, the plainest leads.
    pub(crate) fn findings(&self, run: &Run<'_>, lines: &Lines) -> Vec<Finding> {
        let finding = |case: &&Case| {
            let of_field = self.characters.get(case.field());
            let characters = of_field.and_then(|all| all.get(&FaultKind::of(&case.fault)));
            Case::clone(case).finding(run, characters.cloned().unwrap_or_default(), lines)
        };
        self.reported(run).par_iter().map(finding).collect()
    }

    /// The grammar and the relations speak only of fields that have no error from the catalogue.
    fn reported(&self, run: &Run<'_>) -> Vec<&Case> {
        let is_explained = |field: &str, rule: Rule| {
            self.has_plain_error(run, field)
                || self.rules(field, &[Source::Catalogue]).any(|it| it == rule)
        };
        let adds_something = |case: &&Case| {
            let mut fields = case
                .stage
                .members
                .iter()
                .flatten()
                .map(|it| case.stage.page.field(it));
            matches!(case.source, Source::Catalogue | Source::Stored)
                || !fields.any(|field| is_explained(field, case.fault.rule))
        };
        let all = self.best.values().flat_map(BTreeMap::values);
        let mut cases: Vec<&Case> = all.filter(adds_something).collect();
        cases.dedup_by_key(|case| (case.field(), FaultKind::of(&case.fault)));
        cases.sort_by_key(|case| (case.field(), case.fault.rule, case.source, case.rank));
        cases
    }

    fn add(&mut self, run: &Run<'_>, case: Case) {
        let (field, key) = (
            case.field().to_owned(),
            (FaultKind::of(&case.fault), case.source),
        );
        if !self.would_improve(&field, key, case.rank) {
            return;
        }
        let is_news = case.source == Source::Catalogue && !self.has_plain_error(run, &field);
        if is_news
            && run.is_error(key.0.rule)
            && !run.is_aside
            && run.declared.trusted(&field).is_none()
        {
            run.meter
                .confirm(case.clone().finding(run, BTreeSet::new(), &Lines::new()));
        }
        self.best.entry(field).or_default().insert(key, case);
    }

    /// Whether a witness of this rank would be plainer than the one that is known.
    fn would_improve(&self, field: &str, key: (FaultKind, Source), rank: usize) -> bool {
        let known = self.best.get(field).and_then(|best| best.get(&key));
        known.is_none_or(|best| rank < best.rank)
    }

    fn rules(&self, field: &str, sources: &[Source]) -> impl Iterator<Item = Rule> {
        let keys = self.best.get(field).into_iter().flat_map(BTreeMap::keys);
        keys.filter(|(_, source)| sources.contains(source))
            .map(|(kind, _)| kind.rule)
    }
}
