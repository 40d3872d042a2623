//! Finds the shapes that a formatter's input can take.
//!
//! The first shape is the fullest one. Each arm of each branch then gets a shape that differs
//! from the one where the branch was met in that arm alone, so their product is never taken.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use md_gate_judge::Reading;

use super::runner::{Answer, Runner, Stop};
use crate::fill::{Requests, Shape, left_out};
use crate::hash::seeded_bytes;
use crate::report::Finding;

const MOST_SHAPES: usize = 2000;
/// Shapes that mix arms at random, for what shows only under two conditions. They do not
/// follow `--seed`, so that a formatter's fields are the same in every run.
const MIXED_SHAPES: u64 = 16;

/// One shape of the input, and its render with nothing hostile in it.
pub(super) struct State {
    pub(super) requests: Arc<Requests>,
    pub(super) clean: Arc<Reading>,
    /// The field that this shape leaves out, and the render that has it.
    pub(super) lacks: Option<(String, Arc<Reading>)>,
}

impl State {
    /// Whether every string rests at its marker, as opposed to a sample's value.
    pub(super) fn is_invented(&self) -> bool {
        (self.requests.strings.iter())
            .all(|string| string.resting == string.template.holding(&string.markers.head))
    }
}

#[derive(Default)]
pub(super) struct Explored {
    pub(super) states: Vec<Arc<State>>,
    /// Every field that any call asked for, in the order of asking.
    pub(super) fields: Vec<String>,
    pub(super) gaps: BTreeSet<String>,
    /// The first of each sort of failure.
    pub(super) crash: Option<Finding>,
    pub(super) rejection: Option<String>,
    pub(super) unfillable: Option<String>,
}

#[derive(Default)]
struct Pending {
    shape: Shape,
    choices: Option<Vec<u8>>,
    is_guess: bool,
    lacks: Option<(String, Arc<Reading>)>,
}

/// `stored` are the shapes of stored witnesses, which are visited too.
pub(super) fn explore<'s>(
    runner: &Runner<'_>,
    stored: impl Iterator<Item = &'s Shape>,
) -> Result<Explored, Stop> {
    let mixed = (0..MIXED_SHAPES).map(|seed| Pending {
        choices: Some(seeded_bytes(seed, 256)),
        ..Pending::default()
    });
    let stored = stored.map(|shape| Pending {
        shape: shape.clone(),
        ..Pending::default()
    });
    let mut later = mixed.chain(stored);
    let mut queue = VecDeque::from([Pending::default()]);
    let (mut arms_seen, mut shapes_seen) = (BTreeSet::new(), BTreeSet::new());
    let mut explored = Explored::default();
    let mut real_branches = 0;

    while let Some(pending) = queue.pop_front().or_else(|| later.next()) {
        let is_needless = match pending.choices {
            Some(_) => real_branches < 2,
            None => shapes_seen.contains(&pending.shape),
        };
        if is_needless {
            continue;
        }
        if shapes_seen.len() == MOST_SHAPES {
            let why =
                format!("it has more than {MOST_SHAPES} shapes; register its parts one by one");
            explored.unfillable.get_or_insert(why);
            break;
        }
        let (requests, answer) = first_call(runner, &pending.shape, pending.choices.as_deref())?;
        if !shapes_seen.insert(requests.shape.clone()) {
            continue;
        }
        explored.note_fields(&requests, runner);
        let requests = Arc::new(requests);
        let clean = explored.note_answer(runner, &requests, answer, pending.is_guess)?;

        for branch in &requests.branches {
            let taken = requests.shape.get(&branch.name).or(branch.arms.first());
            for arm in &branch.arms {
                if arms_seen.insert((branch.name.clone(), arm.clone())) && Some(arm) != taken {
                    real_branches += usize::from(!branch.is_guess);
                    let mut shape = requests.shape.clone();
                    shape.insert(branch.name.clone(), arm.clone());
                    let lacking = left_out(&branch.name, arm).filter(|_| !branch.is_guess);
                    queue.push_back(Pending {
                        shape,
                        choices: None,
                        is_guess: pending.is_guess || branch.is_guess,
                        lacks: lacking.map(str::to_owned).zip(clean.clone()),
                    });
                }
            }
        }
        let lacks = pending.lacks;
        explored.states.extend(clean.map(|clean| {
            Arc::new(State {
                requests,
                clean,
                lacks,
            })
        }));
    }
    Ok(explored)
}

/// A marker is five letters long. If that is refused, longer strings are tried.
pub(super) fn first_call(
    runner: &Runner<'_>,
    shape: &Shape,
    choices: Option<&[u8]>,
) -> Result<(Requests, Answer), Stop> {
    let short = runner.discover(shape, choices, false)?;
    if let Answer::Crashed(_) | Answer::Rejected(_) = short.1
        && let long @ (_, Answer::Markdown(_)) = runner.discover(shape, choices, true)?
    {
        return Ok(long);
    }
    Ok(short)
}

impl Explored {
    fn note_fields(&mut self, requests: &Requests, runner: &Runner<'_>) {
        let branches = requests.branches.iter().map(|branch| &branch.name);
        let listed = branches.filter(|name| runner.declared.one_of(name).is_some());
        for field in requests
            .strings
            .iter()
            .map(|string| &string.field)
            .chain(listed)
        {
            if !self.fields.contains(field) {
                self.fields.push(field.clone());
            }
        }
        self.gaps.extend(requests.gaps.iter().cloned());
    }

    fn note_answer(
        &mut self,
        runner: &Runner<'_>,
        requests: &Arc<Requests>,
        answer: Answer,
        is_guess: bool,
    ) -> Result<Option<Arc<Reading>>, Stop> {
        match answer {
            Answer::Markdown(markdown) => return Ok(Some(Arc::new(runner.read(markdown)?))),
            _ if is_guess => {}
            Answer::Crashed(why) => {
                _ = self
                    .crash
                    .get_or_insert_with(|| runner.crash(requests, Arc::new([]), why))
            }
            Answer::Rejected(why) => _ = self.rejection.get_or_insert(why),
            Answer::Unfillable(why) => _ = self.unfillable.get_or_insert(why),
        }
        Ok(None)
    }
}
