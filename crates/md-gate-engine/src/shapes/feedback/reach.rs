//! The code that harmless inputs have run, and the code that they have not.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::input::Requests;
use crate::report::Branches;
use crate::trace::{Known, PointKind, Trace};

#[derive(Default)]
pub(crate) struct Reach {
    /// By point, the first input that ran it.
    pub(crate) ran: BTreeMap<usize, Arc<Requests>>,
    outcomes: HashSet<(usize, bool)>,
    /// By test, the text that it first saw.
    subjects: HashMap<usize, Option<String>>,
}

impl Reach {
    /// Says whether any of it is new.
    pub(super) fn add(&mut self, requests: &Arc<Requests>, trace: &Trace) -> bool {
        let known = self.ran.len() + self.outcomes.len();
        for point in &trace.ran {
            self.ran
                .entry(*point)
                .or_insert_with(|| Arc::clone(requests));
        }
        (self.outcomes).extend(trace.tests.iter().map(|it| (it.at, it.outcome)));
        for test in &trace.tests {
            let subject = || test.left.as_str().map(str::to_owned);
            self.subjects.entry(test.at).or_insert_with(subject);
        }
        self.ran.len() + self.outcomes.len() > known
    }

    /// The first point of `trace` that has not run before, or else the one around a new test that
    /// had no value to go by.
    pub(super) fn first_new(&self, trace: &Trace, code: &Known) -> Option<usize> {
        let new = trace.ran.iter().filter(|it| !self.ran.contains_key(it));
        new.min().copied().or_else(|| {
            let mut new = (trace.tests.iter()).filter(|it| !self.subjects.contains_key(&it.at));
            let blank = new.find(|it| it.left.is_null() || it.left == "")?;
            code.points.get(blank.at)?.parent
        })
    }

    pub(super) fn has_seen(&self, test: usize, outcome: bool) -> bool {
        self.outcomes.contains(&(test, outcome))
    }

    /// The first write of each stretch of code that never ran, by the point where that starts.
    pub(crate) fn unreached(&self, code: &Known) -> BTreeMap<usize, usize> {
        self.stretches(code, |_| true)
    }

    /// The same, without the writes that need not run. Those are still sought.
    pub(crate) fn unshielded(&self, code: &Known) -> BTreeMap<usize, usize> {
        self.stretches(code, |write| !code.shielded.contains(write))
    }

    fn stretches(&self, code: &Known, counts: impl Fn(&usize) -> bool) -> BTreeMap<usize, usize> {
        let mut stretches = BTreeMap::new();
        for write in self.entered(code, PointKind::Write).filter(counts) {
            let lineage = code.lineage(write);
            if let Some(start) = lineage.take_while(|it| !self.ran.contains_key(it)).last() {
                // Writes that follow each other in an arm that ran are one stretch.
                let arm = code.points[write].parent.filter(|_| start == write);
                stretches.entry(arm.unwrap_or(start)).or_insert(write);
            }
        }
        stretches
    }

    pub(crate) fn branches(&self, code: &Known) -> Branches {
        let arms = Vec::from_iter(self.entered(code, PointKind::Arm));
        Branches {
            ran: arms.iter().filter(|it| self.ran.contains_key(it)).count(),
            total: arms.len(),
        }
    }

    /// The points of one kind in the functions that ran.
    fn entered(&self, code: &Known, kind: PointKind) -> impl Iterator<Item = usize> {
        (0..code.points.len()).filter(move |index| {
            let function = || code.lineage(*index).last().unwrap_or(*index);
            code.points[*index].kind == kind
                && self.ran.contains_key(&function())
                && !self.is_for_another(code, *index)
        })
    }

    /// Whether it lies in a branch that only another of the program's formatters is sent down.
    fn is_for_another(&self, code: &Known, index: usize) -> bool {
        let unrun = code.lineage(index);
        let unrun =
            unrun.take_while(|it| !code.fixed_words.is_empty() && !self.ran.contains_key(it));
        let Some(arm) = unrun
            .last()
            .filter(|it| code.points[*it].kind == PointKind::Arm)
        else {
            return false;
        };
        let mut beside = (0..arm)
            .rev()
            .filter(|it| code.points[*it].parent == code.points[arm].parent);
        let Some((test, Some(subject))) = beside.find_map(|it| self.subjects.get_key_value(&it))
        else {
            return false;
        };
        let words = |at: usize| {
            let all = code.points[at].text.split(|c: char| !c.is_alphanumeric());
            all.filter(|it| !it.is_empty())
        };
        // A `catch` has no test of its own.
        code.fixed_words.contains(subject) && words(*test).any(|it| words(arm).any(|own| own == it))
    }
}
