//! Visits the shapes that a formatter's input can take.
//!
//! The first shape is the sample's, or the fullest one. Each arm of each branch then gets a shape
//! that differs from the one where the branch was met in that arm alone, so their product is never
//! taken.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use super::pending::{Batch, Pending, Reason};
use super::resting::harmless;
use super::runner::{Answer, Runner, Stop};
use super::state::State;
use crate::fill::{Basis, LONG_LENGTHS, MOST_ITEMS, Markers, Requests, Shape};
use crate::hash::seeded_bytes;
use crate::report::Finding;

const MOST_SHAPES: usize = 20_000;
/// Shapes that mix arms at random, for what shows only under two conditions. They do not
/// follow `--seed`, so that a formatter's fields are the same in every run.
const MIXED_SHAPES: u64 = 16;
/// The characters of a GitHub comment, and a tenth more. Formatters cut their output to fit.
const PAST_SIZE_CAP: usize = 72_000;

#[derive(Default)]
pub(super) struct Explored {
    /// The first state, those of stored witnesses, and the first with each field.
    pub(super) states: Vec<Arc<State>>,
    /// Every field that any call asked for, in the order of asking.
    pub(super) fields: Vec<String>,
    pub(super) gaps: BTreeSet<String>,
    /// The first of each sort of failure.
    pub(super) crash: Option<Finding>,
    pub(super) rejection: Option<String>,
    pub(super) unfillable: Option<String>,
}

/// What came of one shape.
pub(super) struct Visit {
    pub(super) reason: Reason,
    pub(super) requests: Arc<Requests>,
    /// `None` if it gave no Markdown.
    pub(super) state: Option<Arc<State>>,
    /// The fields that no state before it had.
    pub(super) new_fields: HashSet<String>,
}

/// Hands out the states one at a time, as all of them together can be huge.
#[derive(Default)]
pub(super) struct Explorer {
    pub(super) explored: Explored,
    queue: VecDeque<Pending>,
    /// The last is the next.
    batches: Vec<Batch>,
    /// The arms of the last batch that changed nothing together. `None` once they are parted.
    quiet: Option<Vec<Pending>>,
    later: VecDeque<Pending>,
    stored: BTreeSet<Shape>,
    shapes_seen: BTreeSet<Shape>,
    /// By branch.
    arms_seen: HashMap<String, HashSet<String>>,
    vouched_arms: usize,
    /// Whether each was in a state, and not only in a call that failed.
    fields_seen: HashMap<String, bool>,
    crash_basis: Option<Basis>,
}

impl Explorer {
    /// `stored` are the shapes of stored witnesses, which are visited too.
    pub(super) fn new(stored: BTreeSet<Shape>) -> Self {
        let mixed = (0..MIXED_SHAPES).map(|seed| (Shape::new(), Some(seeded_bytes(seed, 256))));
        let later = mixed.chain(stored.iter().map(|shape| (shape.clone(), None)));
        let later = later.map(|(shape, choices)| Pending {
            shape,
            choices,
            basis: Basis::Vouched,
            reason: Reason::Other,
        });
        Self {
            queue: VecDeque::from([Pending::default()]),
            later: later.collect(),
            stored,
            ..Self::default()
        }
    }

    pub(super) fn next(&mut self, runner: &Runner<'_>) -> Result<Option<Visit>, Stop> {
        while let Some(next) = self.take(runner).filter(|_| !runner.cuts_off()) {
            let pending = match next {
                Ok(pending) => pending,
                Err(batch) => match self.try_batch(runner, batch)? {
                    Some(visit) => return Ok(Some(visit)),
                    None => continue,
                },
            };
            let is_needless = match pending.choices {
                Some(_) => self.vouched_arms < 2,
                None => self.shapes_seen.contains(&pending.shape),
            };
            if is_needless || (runner.is_sparing() && pending.is_huge()) {
                continue;
            }
            if self.shapes_seen.len() == MOST_SHAPES {
                let why =
                    format!("it has more than {MOST_SHAPES} shapes; register its parts one by one");
                self.explored.unfillable.get_or_insert(why);
                break;
            }
            let (requests, answer) =
                first_call(runner, &pending.shape, pending.choices.as_deref())?;
            if self.shapes_seen.insert(requests.shape.clone()) {
                return self.visit(runner, pending, requests, answer).map(Some);
            }
        }
        Ok(None)
    }

    /// One shape, or else a batch.
    fn take(&mut self, runner: &Runner<'_>) -> Option<Result<Pending, Batch>> {
        let queued = match runner.is_sparing() {
            true => self.take_batch().map(Batch::into_only),
            false => self.queue.pop_front().map(Ok),
        };
        queued.or_else(|| self.later.pop_front().map(Ok))
    }

    fn take_batch(&mut self) -> Option<Batch> {
        if self.batches.is_empty() {
            self.batches = Batch::parting(&self.quiet.take().unwrap_or_default());
        }
        self.batches.pop().or_else(|| {
            self.quiet = Some(Vec::new());
            Batch::take_from(&mut self.queue)
        })
    }

    /// A batch that changes nothing is visited, as one of its arms may write a value otherwise.
    fn try_batch(&mut self, runner: &Runner<'_>, batch: Batch) -> Result<Option<Visit>, Stop> {
        let pending = batch.together();
        let (requests, answer) = runner.discover(&pending.shape, None, false)?;
        if !matches!(&answer, Answer::Markdown(it) if batch.changes_nothing(&requests, it)) {
            self.batches.extend(batch.halves());
            return Ok(None);
        }
        if let Some(quiet) = &mut self.quiet {
            quiet.extend(batch.choices(&requests));
        }
        self.batches.extend(batch.unreached(&requests));
        self.visit(runner, pending, requests, answer).map(Some)
    }

    pub(super) fn add_literal(&mut self, shape: Shape) {
        self.queue.push_back(Pending {
            shape,
            choices: None,
            basis: Basis::Guess,
            reason: Reason::Literal,
        });
    }

    /// Takes every arm again from `state`, which shows what the states before it did not.
    pub(super) fn vary_again(&mut self, state: &Arc<State>) {
        for branch in &state.requests.branches {
            if !state.requests.shape.contains_key(&branch.name) {
                self.arms_seen.remove(&branch.name);
            }
        }
        self.add_arms(&state.requests, Some(state), state.basis);
    }

    fn visit(
        &mut self,
        runner: &Runner<'_>,
        Pending { basis, reason, .. }: Pending,
        requests: Requests,
        answer: Answer,
    ) -> Result<Visit, Stop> {
        let requests = Arc::new(requests);
        let state = match answer {
            Answer::Markdown(markdown) => state(runner, &requests, markdown, basis)?,
            failure => {
                self.note_failure(runner, &requests, failure, basis);
                None
            }
        };
        let new_fields = self.note_fields(runner, &requests, state.is_some());
        self.add_arms(&requests, state.as_ref(), basis);
        if let Some(state) = &state {
            // No site cuts a tool's result.
            self.queue
                .extend(past_size_cap(state, &reason).filter(|_| !runner.is_sparing()));
            let is_first = self.explored.states.is_empty();
            if is_first || !new_fields.is_empty() || self.stored.contains(&requests.shape) {
                self.explored.states.push(Arc::clone(state));
            }
        }
        Ok(Visit {
            reason,
            requests,
            state,
            new_fields,
        })
    }

    fn add_arms(&mut self, requests: &Requests, state: Option<&Arc<State>>, basis: Basis) {
        for branch in &requests.branches {
            if !self.arms_seen.contains_key(&branch.name) {
                let taken = requests.shape.get(&branch.name).cloned();
                (self.arms_seen).insert(branch.name.clone(), taken.into_iter().collect());
            } else if requests.shape.contains_key(&branch.name) {
                continue;
            }
            let Some(seen) = self.arms_seen.get_mut(&branch.name) else {
                continue;
            };
            for (arm, own_basis) in &branch.others {
                if seen.contains(arm) {
                    continue;
                }
                seen.insert(arm.clone());
                self.vouched_arms += usize::from(*own_basis == Basis::Vouched);
                let mut shape = requests.shape.clone();
                shape.insert(branch.name.clone(), arm.clone());
                self.queue.push_back(Pending {
                    shape,
                    choices: None,
                    basis: basis.max(*own_basis),
                    reason: state.map_or(Reason::First, |parent| Reason::Arm {
                        parent: Arc::clone(parent),
                        branch: branch.name.clone(),
                        arm: arm.clone(),
                        basis: *own_basis,
                    }),
                });
            }
        }
    }

    fn note_fields(
        &mut self,
        runner: &Runner<'_>,
        requests: &Requests,
        is_state: bool,
    ) -> HashSet<String> {
        let branches = requests.branches.iter().map(|branch| &branch.name);
        let listed = branches.filter(|name| runner.declared.one_of(name).is_some());
        let strings = requests.strings.iter().map(|string| &string.field);
        let mut new_fields = HashSet::new();
        for field in strings.chain(listed) {
            let known = self.fields_seen.get(field).copied();
            if known.is_none() {
                self.explored.fields.push(field.clone());
            }
            if known.is_none_or(|was_in_state| is_state && !was_in_state) {
                self.fields_seen.insert(field.clone(), is_state);
                new_fields.insert(field.clone());
            }
        }
        self.explored.gaps.extend(requests.gaps.iter().cloned());
        new_fields
    }

    fn note_failure(
        &mut self,
        runner: &Runner<'_>,
        requests: &Arc<Requests>,
        answer: Answer,
        basis: Basis,
    ) {
        let explored = &mut self.explored;
        match (answer, basis) {
            (Answer::Crashed(why), Basis::Vouched | Basis::Likely | Basis::Large)
                if self.crash_basis.is_none_or(|known| basis < known) =>
            {
                self.crash_basis = Some(basis);
                let crash = runner.crash(requests, Arc::new([]), why);
                explored.crash = Some(match basis {
                    Basis::Vouched => crash,
                    _ => crash.at_most_a_warning(),
                });
            }
            (Answer::Rejected(why), Basis::Vouched) => _ = explored.rejection.get_or_insert(why),
            (Answer::Unfillable(why), Basis::Vouched) => _ = explored.unfillable.get_or_insert(why),
            _ => {}
        }
    }
}

/// A limit that only the gate's own large input passes is not the formatter's fault.
pub(super) fn state(
    runner: &Runner<'_>,
    requests: &Arc<Requests>,
    markdown: String,
    basis: Basis,
) -> Result<Option<Arc<State>>, Stop> {
    // Two strings would share a marker.
    if basis >= Basis::Large && requests.strings.len() > Markers::DISTINCT {
        return Ok(None);
    }
    match runner.read(markdown) {
        Ok(clean) => Ok(Some(Arc::new(State {
            requests: Arc::clone(requests),
            clean: Arc::new(clean),
            basis,
        }))),
        Err(_) if basis >= Basis::Large => Ok(None),
        Err(stop) => Err(stop),
    }
}

/// If `state` has the longest of the usual lists, and its output grew with it, a longer one.
fn past_size_cap(state: &State, reason: &Reason) -> Option<Pending> {
    let Reason::Arm {
        parent,
        branch,
        arm,
        ..
    } = reason
    else {
        return None;
    };
    let [_, longest] = LONG_LENGTHS;
    let is_longest = branch.ends_with([']', '}']) && arm.parse() == Ok(longest);
    let characters = |state: &State| state.clean.raw().chars().count();
    let growth = characters(state).checked_sub(characters(parent))?;
    if !is_longest || growth < longest || characters(state) > PAST_SIZE_CAP {
        return None;
    }
    let affordable = Markers::DISTINCT * longest / state.requests.strings.len().max(1);
    let count = (PAST_SIZE_CAP * longest / growth)
        .min(affordable)
        .min(MOST_ITEMS);
    let mut shape = state.requests.shape.clone();
    shape.insert(branch.clone(), count.to_string());
    Some(Pending {
        shape,
        choices: None,
        basis: state.basis,
        reason: Reason::Size,
    })
}

/// A marker is five letters long. If that is refused, longer strings are tried.
pub(super) fn first_call(
    runner: &Runner<'_>,
    shape: &Shape,
    choices: Option<&[u8]>,
) -> Result<(Requests, Answer), Stop> {
    let short = runner.discover(shape, choices, false)?;
    let strings = &short.0.strings;
    if (matches!(short.1, Answer::Crashed(_) | Answer::Rejected(_)) || short.0.is_refused)
        && (strings.is_empty() || strings.iter().any(|string| !string.is_sampled))
        && let long @ (_, Answer::Markdown(_)) = runner.discover(shape, choices, true)?
        && !long.0.is_refused
    {
        return harmless(runner, long.0, long.1);
    }
    harmless(runner, short.0, short.1)
}
