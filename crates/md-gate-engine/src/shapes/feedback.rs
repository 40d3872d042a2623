//! Lets the running code lead to shapes, where the host can trace it.
//!
//! A test that has had only one outcome is a lead, and so is a key that the input lacks. Each guess
//! costs one call. It becomes a shape only if it runs new code, and its own tests lead further.
//! Traced calls come in batches, as it costs a client dear to change between them and plain ones.

mod absent;
mod givers;
pub(crate) mod reach;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use super::changes::{Change, Changes};
use absent::Absent;
use givers::Givers;
use md_gate_judge::Rule;
use reach::Reach;
use serde_json::Value;

use crate::classes::fingerprints::{MILD, ways};
use crate::input::{
    EQUAL, Requests, Scouting, Shape, between, has_supplies, is_form, wholly_held, with_guesses,
};
use crate::report::Finding;
use crate::run::{Answer, Run, Stop};
use crate::trace::{Code, Operation, Test, Tracing};

/// From how many inputs one test is followed, and with how many guesses from each.
const MOST_BASES: usize = 3;
const MOST_GUESSES: usize = 40;
/// The calls that leads may take where no budget is set, and those for code that no lead reached.
const MOST_CALLS: usize = 5000;
const MOST_NEARBY_CALLS: usize = 180;
/// Those end after so many in a row have found nothing. Such code mostly waits on a setting.
const MOST_VAIN_CALLS: usize = 60;
/// The calls that give the input of one new branch the fields that it lacks.
const MOST_GIVING_CALLS: usize = 8;
/// After so many calls, the shapes that they found are visited.
const BATCH_CALLS: usize = 100;
/// How many tests above such code give inputs to start from, and how many points give words.
const NEAREST_TESTS: usize = 3;
const NEAREST_POINTS: usize = 40;

enum Lead {
    /// With how many guesses it gets.
    Test(Test, usize),
    /// A path with no value, and the default that the code has for it.
    Missing(String, Value),
    /// The first point of some new code, and the paths that its input was known to lack.
    NewCode(usize, Vec<String>),
    /// A field that showed while it was held at a literal, in an input that ran new code.
    Held(String),
    /// Nothing says which change would do, but the text of the conditions nearby.
    Nearby(String),
}

#[derive(Default)]
pub(crate) struct Feedback {
    pub(crate) reach: Reach,
    /// Shapes that were visited, and are not yet traced.
    visited: VecDeque<Arc<Requests>>,
    leads: VecDeque<(Arc<Requests>, Lead)>,
    /// These wait for the others, which may find more fields.
    last_leads: VecDeque<(Arc<Requests>, Lead)>,
    followed: HashMap<usize, Followed>,
    absent: Absent,
    givers: Givers,
    /// Those in which the calls with marks have written their fields.
    ways: HashSet<u64>,
    traced: HashSet<(Shape, bool)>,
    searched_nearby: HashSet<Shape>,
    calls: usize,
    nearby_calls: usize,
    /// How many of those had been made when one last ran new code.
    useful_nearby_calls: usize,
}

/// What is known of one test.
struct Followed {
    first_seen: Value,
    /// Inputs that came to it. The last has come the furthest.
    bases: Vec<Arc<Requests>>,
}

/// What came of one traced call.
#[derive(Default)]
struct Tried {
    /// Otherwise an earlier call had its shape.
    was_made: bool,
    requests: Arc<Requests>,
    markdown: Option<String>,
    is_new: bool,
    ran: Vec<usize>,
    outcomes: Vec<(usize, bool)>,
}

impl Feedback {
    /// Traces the first call.
    pub(crate) fn start(&mut self, run: &Run<'_>) -> Result<(), Stop> {
        self.trace(run, Shape::new(), false, BTreeSet::new())
            .map(drop)
    }

    /// Notes a shape that is visited anyway.
    pub(crate) fn note_visit(&mut self, visited: &Arc<Requests>) {
        self.visited.push_back(Arc::clone(visited));
    }

    /// Traces the next of those, and gives it.
    pub(crate) fn follow_visit(&mut self, run: &Run<'_>) -> Result<Option<Arc<Requests>>, Stop> {
        let visited = self.visited.pop_front();
        if let Some(it) = &visited {
            self.trace(run, it.shape.clone(), it.is_padded, BTreeSet::new())?;
        }
        Ok(visited)
    }

    /// The next shapes that are worth a visit. None are left if there are none.
    pub(crate) fn next(&mut self, run: &Run<'_>, code: &Code) -> Result<Vec<Shape>, Stop> {
        let (mut found, last_call) = (Vec::new(), self.calls + BATCH_CALLS);
        while (found.is_empty() || self.calls < last_call) && !self.is_spent(run) {
            // The arms of what was found may yet reach the code that no lead has.
            let lead = (self.leads.pop_front()).or_else(|| self.last_leads.pop_front());
            let lead = lead.or_else(|| found.is_empty().then(|| self.nearby_lead(code))?);
            let Some((base, lead)) = lead else {
                break;
            };
            found.extend(match lead {
                Lead::Test(test, guesses) => self.follow_test(run, code, &base, &test, guesses)?,
                Lead::Missing(path, default) => self.supply(run, &base, &path, &default)?,
                Lead::NewCode(point, asked) => self.give_fields(run, &base, &asked, point)?,
                Lead::Held(field) => self.release(run, &base, field)?,
                Lead::Nearby(source) => self.search_nearby(run, code, &base, &source)?,
            });
        }
        Ok(found)
    }

    /// Says so if the search stopped with leads left.
    pub(crate) fn unfinished(&self, run: &Run<'_>) -> Option<Finding> {
        let observed = format!(
            "the search for its branches stopped after {MOST_CALLS} calls, with conditions and keys left to try"
        );
        (self.is_spent(run) && self.leads.len() + self.last_leads.len() > 0).then(|| Finding {
            fix: "Set `calls`, which takes the place of that limit, or check its parts one by one."
                .to_owned(),
            ..run.finding(None, Rule::Unresolved, observed)
        })
    }

    fn is_spent(&self, run: &Run<'_>) -> bool {
        self.calls >= MOST_CALLS && run.budget().calls.is_none()
    }

    fn follow_test(
        &mut self,
        run: &Run<'_>,
        code: &Code,
        base: &Requests,
        test: &Test,
        guesses: usize,
    ) -> Result<Vec<Shape>, Stop> {
        let (is_lookup, mut found) = (test.op == Operation::Lookup, Vec::new());
        if !is_lookup && self.reach.has_seen(test.at, !test.outcome) {
            return Ok(found);
        }
        let source = code
            .lock()
            .points
            .get(test.at)
            .map(|it| it.text.clone())
            .unwrap_or_default();
        let mut changes = Changes::new(base, &run.declared, &source);
        changes.add_for(test);
        let mut outputs = HashSet::new();
        for change in changes
            .all
            .into_iter()
            .take(guesses << usize::from(is_lookup))
        {
            // Each place where a pattern takes any text is probed, and so are equal items.
            let is_extra = change.iter().any(|it| {
                (test.op == Operation::Matches && !test.outcome && is_form(it))
                    || it.1.ends_with(EQUAL)
            });
            if !is_lookup && !is_extra && self.reach.has_seen(test.at, !test.outcome) {
                continue;
            }
            let tried = self.try_change(run, base, change)?;
            // A table may hold templates, which no branch tells apart.
            let is_other_entry = |it: &String| is_lookup && outputs.insert(marks_of(it));
            let is_met = is_extra && tried.outcomes.contains(&(test.at, !test.outcome));
            if tried.markdown.as_ref().is_some_and(is_other_entry) || tried.is_new || is_met {
                found.push(tried.requests.shape.clone());
            }
        }
        Ok(found)
    }

    fn supply(
        &mut self,
        run: &Run<'_>,
        base: &Requests,
        path: &str,
        default: &Value,
    ) -> Result<Vec<Shape>, Stop> {
        let (mut found, mut has_shown) = (Vec::new(), !self.absent.is_early(path));
        for change in absent::supplies(base, &run.declared, path, default) {
            let tried = self.try_change(run, base, change)?;
            let (Some(markdown), shape) = (&tried.markdown, &tried.requests.shape) else {
                continue;
            };
            let shows = tried.requests.shows_below(path, markdown);
            if tried.is_new || (shows && !has_shown) {
                found.push(shape.clone());
            }
            has_shown |= shows;
        }
        Ok(found)
    }

    /// Gives `base` the fields that it lacks, but for those that keep the code from `point`.
    fn give_fields(
        &mut self,
        run: &Run<'_>,
        base: &Requests,
        asked: &[String],
        point: usize,
    ) -> Result<Vec<Shape>, Stop> {
        let mut groups = VecDeque::from(self.givers.groups(base, asked));
        let (mut found, last_call) = (Vec::new(), self.calls + MOST_GIVING_CALLS);
        while let Some(mut group) = groups.pop_front().filter(|_| self.calls < last_call) {
            self.givers.drop_needless(&mut group);
            if group.is_empty() {
                continue;
            }
            let shape = givers::given(&base.shape, &group);
            let tried = self.try_with_marks(run, base, shape, givers::fields(&group))?;
            found.extend(tried.is_new.then(|| tried.requests.shape.clone()));
            let has_strayed = tried.markdown.is_none() || !tried.ran.contains(&point);
            if tried.was_made && has_strayed && group.len() > 1 {
                groups.extend([group.split_off(group.len() / 2), group]);
            }
        }
        Ok(found)
    }

    /// Any word may do where a literal took a branch, as under `state != "open"`.
    fn release(
        &mut self,
        run: &Run<'_>,
        base: &Requests,
        field: String,
    ) -> Result<Vec<Shape>, Stop> {
        let shape = with_guesses(&base.shape, [between(&field, "", "")]);
        let tried = self.try_with_marks(run, base, shape.clone(), BTreeSet::from([field]))?;
        Ok(Vec::from_iter(tried.is_new.then_some(shape)))
    }

    /// It also counts as new if it writes one of `fields` in a new way.
    fn try_with_marks(
        &mut self,
        run: &Run<'_>,
        base: &Requests,
        shape: Shape,
        fields: BTreeSet<String>,
    ) -> Result<Tried, Stop> {
        let mut tried = self.try_shape(run, shape, base.is_padded, fields.clone())?;
        if let Some(markdown) = &tried.markdown {
            let known = self.ways.len();
            (self.ways).extend(ways(&tried.requests, markdown, |it| fields.contains(it)));
            tried.is_new |= self.ways.len() > known;
        }
        Ok(tried)
    }

    /// An input that came near code which never ran, and was not yet searched from.
    fn nearby_lead(&mut self, code: &Code) -> Option<(Arc<Requests>, Lead)> {
        let code = code.lock();
        let starts = self.reach.unreached(&code).into_keys();
        let near = starts.flat_map(|start| {
            let ran = code
                .lineage(start)
                .find(|it| self.reach.ran.contains_key(it));
            let is_beside = |test: &usize| code.points[*test].parent == ran;
            // The later operands of a condition are the nearer to its arm.
            let tests = Vec::from_iter((0..start).rev().filter(is_beside).take(NEAREST_TESTS));
            let is_open = |test: &usize| {
                [false, true]
                    .iter()
                    .any(|it| !self.reach.has_seen(*test, *it))
            };
            let open = tests
                .into_iter()
                .filter(is_open)
                .filter_map(|it| self.followed.get(&it));
            let bases = open.flat_map(|it| it.bases.last().into_iter().chain(it.bases.first()));
            // The first input to come so far may have done so by being empty.
            let outer = ran.into_iter().chain(code.lineage(start).last());
            bases
                .chain(outer.filter_map(|it| self.reach.ran.get(&it)))
                .map(move |it| (it, start))
        });
        let mut near = near.filter(|(it, _)| !self.searched_nearby.contains(&it.shape));
        let (base, start) = near.next().filter(|_| self.may_search_nearby())?;
        let base = Arc::clone(base);
        self.searched_nearby.insert(base.shape.clone());
        let above = code.points[..=start].iter().rev().take(NEAREST_POINTS);
        let source = Vec::from_iter(above.map(|it| it.text.as_str())).join("\n");
        Some((base, Lead::Nearby(source)))
    }

    fn may_search_nearby(&self) -> bool {
        self.nearby_calls < MOST_NEARBY_CALLS.min(self.useful_nearby_calls + MOST_VAIN_CALLS)
    }

    fn search_nearby(
        &mut self,
        run: &Run<'_>,
        code: &Code,
        base: &Requests,
        source: &str,
    ) -> Result<Vec<Shape>, Stop> {
        let mut found = Vec::new();
        let mut changes = Changes::new(base, &run.declared, source);
        changes.add_any(source);
        let last_call = self.calls + MOST_NEARBY_CALLS / 3;
        for change in changes.all {
            let calls = self.calls;
            let tried = self.try_change(run, base, change)?;
            self.nearby_calls += self.calls - calls;
            if tried.is_new {
                found.push(tried.requests.shape.clone());
                self.useful_nearby_calls = self.nearby_calls;
            }
            if self.calls >= last_call
                || !self.may_search_nearby()
                || (tried.is_new && self.reach.unreached(&code.lock()).is_empty())
            {
                break;
            }
        }
        Ok(found)
    }

    fn try_change(
        &mut self,
        run: &Run<'_>,
        base: &Requests,
        change: Change,
    ) -> Result<Tried, Stop> {
        let shape = with_guesses(&base.shape, change);
        self.try_shape(run, shape, base.is_padded, BTreeSet::new())
    }

    /// As [`Self::trace`], for a call that counts.
    fn try_shape(
        &mut self,
        run: &Run<'_>,
        shape: Shape,
        is_padded: bool,
        marked: BTreeSet<String>,
    ) -> Result<Tried, Stop> {
        let tried = self.trace(run, shape, is_padded, marked)?;
        self.calls += usize::from(tried.was_made);
        Ok(tried)
    }

    /// `is_new` if the call that met `test` ran new code.
    fn note_test(&mut self, requests: &Arc<Requests>, test: Test, is_new: bool) {
        let known = self.followed.entry(test.at).or_insert_with(|| Followed {
            first_seen: test.left.clone(),
            bases: Vec::new(),
        });
        // A test of a default has nothing to go by, until a value is supplied there.
        let has_value = test.left != known.first_seen && has_supplies(&requests.shape);
        let guesses = match known.bases.len() {
            0 => MOST_GUESSES,
            _ if test.op == Operation::Lookup => return,
            count if has_value && count < 2 * MOST_BASES => MOST_GUESSES,
            count if is_new && count < MOST_BASES => MOST_GUESSES / 4,
            _ if is_new => 0,
            _ => return,
        };
        known.bases.truncate(2 * MOST_BASES);
        known.bases.push(Arc::clone(requests));
        if guesses > 0 {
            (self.leads).push_back((Arc::clone(requests), Lead::Test(test, guesses)));
        }
    }

    fn note_held(&mut self, run: &Run<'_>, requests: &Arc<Requests>, markdown: &str) {
        let page = markdown.to_lowercase();
        for (field, literal) in wholly_held(&requests.shape) {
            if page.contains(&literal.to_lowercase()) && run.declared.wrap(field).is_none() {
                (self.last_leads).push_back((Arc::clone(requests), Lead::Held(field.to_owned())));
            }
        }
    }

    /// The `marked` fields hold marks.
    fn trace(
        &mut self,
        run: &Run<'_>,
        shape: Shape,
        is_padded: bool,
        marked: BTreeSet<String>,
    ) -> Result<Tried, Stop> {
        if !self.traced.insert((shape.clone(), is_padded)) {
            return Ok(Tried::default());
        }
        let scouting = Scouting {
            tracing: Some(Tracing::Branches),
            marked,
            marks: MILD.marks(),
        };
        let (requests, answer, trace) = run.scout(shape, is_padded, scouting)?;
        let has_ended = !matches!(answer, Answer::Crashed(_) | Answer::Unfillable(_));
        let new_point = run
            .code()
            .and_then(|it| self.reach.first_new(&trace, &it.lock()));
        let is_new = has_ended && self.reach.add(&requests, &trace);

        let outcomes = trace.tests.iter().map(|it| (it.at, it.outcome)).collect();
        // A call that crashed leads on only by what it lacked.
        let is_lead = |test: &Test| has_ended || test.op == Operation::Lookup;
        for test in trace.tests.into_iter().filter(is_lead) {
            self.note_test(&requests, test, is_new);
        }
        let markdown = answer.markdown();
        let (new, known) = self.absent.note(&requests, &run.declared, &trace.asked);
        for (path, default) in new {
            (self.leads).push_back((Arc::clone(&requests), Lead::Missing(path, default)));
        }
        if let Some(markdown) = &markdown {
            self.givers.note(&requests, markdown);
            if let Some(point) = new_point {
                let lead = Lead::NewCode(point, known);
                self.last_leads.push_back((Arc::clone(&requests), lead));
                self.note_held(run, &requests, markdown);
            }
        }
        Ok(Tried {
            was_made: true,
            ran: trace.ran,
            requests,
            is_new: is_new && markdown.is_some(),
            markdown,
            outcomes,
        })
    }
}

fn marks_of(markdown: &str) -> String {
    markdown.replace(|c: char| !(c.is_ascii_punctuation() || c == '\n'), "")
}
