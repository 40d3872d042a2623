//! Step 1: finds the shapes that a formatter's input can take, with harmless values.
//!
//! The first shape is the sample's, or has one of everything. Each arm of each branch is then
//! taken from the shape where the branch was met, so their product never is.

mod batches;
pub(crate) mod blind;
pub(crate) mod changes;
mod clean;
mod discovery;
pub(crate) mod feedback;
pub(crate) mod joins;
pub(crate) mod literals;
mod outgrown;
pub(crate) mod partly;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use batches::Arm;
pub(crate) use batches::joined;
use discovery::page;
pub(crate) use discovery::{discover, guessed};

use crate::hash::seeded_bytes;
use crate::input::{
    Basis, Gap, LONG_LENGTHS, MOST_ITEMS, Markers, Requests, SAMPLE, Shape, Supply, held,
    is_replacing, with_guesses,
};
use crate::page::Page;
use crate::report::Finding;
use crate::run::{Answer, Run, Stop};

const MOST_SHAPES: usize = 20_000;
/// Shapes that mix arms at random, for what shows only under two conditions. They do not
/// follow `--seed`, so that a formatter's fields are the same in every run.
const MIXED_SHAPES: u64 = 16;
/// How many batches are searched for the absent values that leave debris, which is a warning.
const MOST_SEARCHES: usize = 6;
/// The characters of a GitHub comment, and a tenth more. Formatters cut their output to fit.
const PAST_SIZE_CAP: usize = 72_000;

/// What the shapes so far have shown, and those that are still to be visited.
#[derive(Default)]
pub(crate) struct Shapes {
    /// The first page, those of stored witnesses, and the first with each field.
    pub(crate) pages: Vec<Arc<Page>>,
    /// Every field that any call asked for, in the order of asking.
    pub(crate) fields: Vec<String>,
    pub(crate) gaps: BTreeSet<String>,
    /// The fields and gaps that were met only where a part of the input was replaced.
    pub(crate) spare: BTreeSet<String>,
    /// The small shapes that differ from another in one arm, but for a number's.
    pub(crate) arms: Vec<Shape>,
    /// What the clean renders break.
    pub(crate) findings: Vec<Finding>,
    /// The first of each sort of failure.
    pub(crate) crash: Option<(Basis, Finding)>,
    pub(crate) rejection: Option<String>,
    pub(crate) unfillable: Option<String>,

    ready: VecDeque<Pending>,
    /// Arms that are in no batch yet, and those that no batch has come to yet.
    waiting: Vec<Arm>,
    unreached: Vec<Arm>,
    /// Arms that give no Markdown, and would spoil a batch.
    failing: HashSet<Shape>,
    later: VecDeque<Pending>,
    stored: BTreeSet<Shape>,
    shapes_seen: HashSet<Shape>,
    /// By branch.
    arms_seen: HashMap<String, HashSet<String>>,
    vouched_arms: usize,
    searches: usize,
    long_strings: usize,
    /// Whether each was on a page, and not only in a call that failed.
    fields_seen: HashMap<String, bool>,
    /// The shape that passes the size cap with the fewest strings, and about how many it has.
    past_size_cap: Option<(usize, Shape)>,
}

#[derive(Default)]
struct Pending {
    shape: Shape,
    choices: Option<Vec<u8>>,
    arms: Vec<Arm>,
}

/// What came of one shape.
pub(crate) struct Visit {
    pub(crate) requests: Arc<Requests>,
    /// `None` if it gave no Markdown.
    pub(crate) page: Option<Arc<Page>>,
    /// It differs from an earlier shape only in that it holds a field at a literal.
    pub(crate) is_literal: bool,
}

impl Pending {
    fn of(arms: Vec<Arm>) -> Self {
        Self {
            shape: arms.iter().flat_map(|arm| arm.shape.clone()).collect(),
            choices: None,
            arms,
        }
    }
}

impl Shapes {
    /// `stored` are the shapes of stored witnesses, which are visited too.
    pub(crate) fn new(stored: BTreeSet<Shape>) -> Self {
        let mixed = (0..MIXED_SHAPES).map(|seed| (Shape::new(), Some(seeded_bytes(seed, 256))));
        let later = mixed.chain(stored.iter().map(|shape| (shape.clone(), None)));
        let later = later.map(|(shape, choices)| Pending {
            shape,
            choices,
            arms: Vec::new(),
        });
        Self {
            ready: VecDeque::from([Pending::default()]),
            later: later.collect(),
            stored,
            ..Self::default()
        }
    }

    /// Hands out the pages one at a time, as all of them together can be huge.
    pub(crate) fn next(&mut self, run: &Run<'_>) -> Result<Option<Visit>, Stop> {
        while let Some(pending) = self.take(run) {
            let is_needless = match pending.choices {
                Some(_) => self.vouched_arms < 2,
                None => self.shapes_seen.contains(&pending.shape),
            };
            if is_needless {
                continue;
            }
            if self.shapes_seen.len() >= MOST_SHAPES {
                let why = format!(
                    "its options and variants make more than {MOST_SHAPES} kinds of input; register its parts one by one"
                );
                self.unfillable.get_or_insert(why);
                break;
            }
            let (requests, answer) = discover(run, &pending.shape, pending.choices.as_deref())?;
            if !self.shapes_seen.insert(requests.shape.clone()) {
                continue;
            }
            if pending.arms.len() > 1 && !matches!(answer, Answer::Markdown(_)) {
                self.split(run, pending.arms)?;
                continue;
            }
            return self.note(run, &pending.arms, requests, answer).map(Some);
        }
        Ok(None)
    }

    /// Visits a shape that is made of others, and so is no cause to blame a crash on.
    pub(crate) fn visit(&mut self, run: &Run<'_>, shape: &Shape) -> Result<Visit, Stop> {
        let (requests, page) = guessed(run, shape)?;
        Ok(Visit {
            page,
            requests,
            is_literal: false,
        })
    }

    /// Holds `fields` at a literal that the formatter tells from other words.
    pub(crate) fn add_literal(&mut self, shape: &Shape, fields: &[String], literal: &str) {
        let (branch, name) = held(&fields[0], literal);
        let all = fields.iter().map(|it| held(it, literal));
        let shape: Shape = shape.clone().into_iter().chain(all).collect();
        self.arms.push(shape.clone());
        self.waiting.push(Arm {
            branch,
            name,
            shape,
            basis: Basis::Guess,
            ..Arm::default()
        });
    }

    /// Visits `shape` next. Nothing vouches for it.
    pub(crate) fn add_guess(&mut self, shape: Shape) {
        self.ready.push_back(Pending::of(vec![Arm {
            shape,
            basis: Basis::Guess,
            ..Arm::default()
        }]));
    }

    /// Takes every arm again from `page`, which shows what the pages before it did not.
    pub(crate) fn vary_again(&mut self, page: &Arc<Page>) {
        for branch in &page.requests.branches {
            if !page.requests.shape.contains_key(&branch.name) {
                self.arms_seen.remove(&branch.name);
            }
        }
        self.add_arms(&page.requests, Some(page), &[], page.basis);
    }

    /// Makes one list long enough for the output to pass a site's size cap.
    pub(crate) fn cross_size_cap(&mut self, run: &Run<'_>) -> Result<(), Stop> {
        let Some((_, shape)) = self.past_size_cap.take() else {
            return Ok(());
        };
        let (requests, answer) = discover(run, &shape, None)?;
        match answer {
            // The formatter has left it whole, so it holds nothing that a shorter list did not.
            Answer::Markdown(it) if it.len() >= PAST_SIZE_CAP * 19 / 20 => {}
            Answer::Markdown(it) => {
                let page = page(run, &requests, it, Basis::Large)?;
                page.inspect(|page| clean::add_findings(run, page, None, &mut self.findings));
            }
            failure => self.note_failure(run, &requests, failure, Basis::Large),
        }
        Ok(())
    }

    fn take(&mut self, run: &Run<'_>) -> Option<Pending> {
        if self.ready.is_empty() {
            batches::keep_small(&mut self.waiting, &mut self.long_strings);
            // An arm that others have hidden gets two more batches, and then a shape of its own.
            for mut arm in std::mem::take(&mut self.unreached) {
                match std::mem::replace(&mut arm.was_hidden, true) {
                    true => self.ready.push_back(Pending::of(vec![arm])),
                    false => self.waiting.push(arm),
                }
            }
            let batches = batches::plan(
                &self.waiting,
                self.shapes_seen.len(),
                run.settings.exhaustive,
            );
            self.ready.extend(batches.into_iter().map(Pending::of));
            self.unreached = std::mem::take(&mut self.waiting);
        }
        match self.ready.pop_front() {
            Some(Pending { mut arms, .. }) if arms.len() > 1 => {
                arms.retain(|arm| !self.failing.contains(&arm.shape));
                Some(Pending::of(arms))
            }
            first => first.or_else(|| self.later.pop_front()),
        }
    }

    /// For `arms` that gave no Markdown together. Those to blame are then visited alone.
    fn split(&mut self, run: &Run<'_>, mut arms: Vec<Arm>) -> Result<(), Stop> {
        let fails = &mut |arms: &[Arm]| {
            let (_, answer) = run.discover(&Pending::of(arms.to_vec()).shape, None)?;
            Ok(answer.markdown().is_none())
        };
        let culprits = batches::culprits(&arms, fails)?;
        (self.failing).extend(culprits.iter().map(|arm| arm.shape.clone()));
        let second_half = arms.split_off(if culprits.is_empty() {
            arms.len() / 2
        } else {
            0
        });
        let alone = culprits.into_iter().map(|arm| vec![arm]);
        for arms in alone.chain([arms, second_half]).filter(|it| !it.is_empty()) {
            self.ready.push_front(Pending::of(arms));
        }
        Ok(())
    }

    fn note(
        &mut self,
        run: &Run<'_>,
        arms: &[Arm],
        requests: Arc<Requests>,
        answer: Answer,
    ) -> Result<Visit, Stop> {
        let basis = arms.iter().map(|arm| arm.basis).max().unwrap_or_default();
        let page = match answer {
            Answer::Markdown(markdown) => page(run, &requests, markdown, basis)?,
            failure => {
                self.note_failure(run, &requests, failure, basis);
                None
            }
        };
        let reached: Vec<Arm> = (self.unreached)
            .extract_if(.., |arm| arm.is_taken_by(&requests))
            .collect();
        let has_new_field = self.note_fields(run, &requests, page.is_some());
        self.add_arms(&requests, page.as_ref(), arms, basis);
        if let Some(page) = &page {
            match arms {
                [arm] => clean::add_findings(run, page, Some(arm), &mut self.findings),
                _ => {
                    clean::add_findings(run, page, None, &mut self.findings);
                    if self.searches < MOST_SEARCHES {
                        let has_searched =
                            clean::add_absent(run, page, &reached, &mut self.findings)?;
                        self.searches += usize::from(has_searched);
                    }
                }
            }
            self.note_growth(page, arms);
            if self.pages.is_empty() || has_new_field || self.stored.contains(&requests.shape) {
                self.pages.push(Arc::clone(page));
            }
        }
        Ok(Visit {
            is_literal: matches!(arms, [arm] if arm.is_literal()),
            requests,
            page,
        })
    }

    /// `taken` are the arms that led to `requests`.
    fn add_arms(
        &mut self,
        requests: &Requests,
        page: Option<&Arc<Page>>,
        taken: &[Arm],
        basis: Basis,
    ) {
        for branch in &requests.branches {
            let own = requests.shape.get(&branch.name);
            if own.is_some() && self.arms_seen.contains_key(&branch.name) {
                continue;
            }
            let seen = self.arms_seen.entry(branch.name.clone()).or_default();
            seen.extend(own.cloned());
            for (name, own_basis) in &branch.others {
                if seen.contains(name) {
                    continue;
                }
                seen.insert(name.clone());
                self.vouched_arms += usize::from(*own_basis == Basis::Vouched);
                // Of a batch, only the arms on the branch's own path lead to it.
                let leading = taken.iter().filter(|arm| arm.leads_to(&branch.name));
                let leading = Pending::of(leading.cloned().collect());
                let (mut shape, basis) = match leading.arms.iter().map(|it| it.basis).max() {
                    Some(basis) => (leading.shape, basis),
                    None => (requests.shape.clone(), basis),
                };
                let is_parent = shape == requests.shape;
                shape.insert(branch.name.clone(), name.clone());
                if *own_basis <= Basis::Likely && branch.name != SAMPLE {
                    self.arms.push(shape.clone());
                }
                self.waiting.push(Arm {
                    branch: branch.name.clone(),
                    name: name.clone(),
                    shape,
                    basis: basis.max(*own_basis),
                    was_hidden: false,
                    is_vouched: *own_basis == Basis::Vouched,
                    parent: page.filter(|_| is_parent).cloned(),
                    strings: batches::strings_of(requests, &branch.name, name, *own_basis),
                });
            }
        }
    }

    /// Says whether any field is new.
    fn note_fields(&mut self, run: &Run<'_>, requests: &Requests, is_page: bool) -> bool {
        let branches = requests.branches.iter().map(|branch| &branch.name);
        let listed = branches.filter(|name| run.declared.one_of(name).is_some());
        let strings = requests.strings.iter().map(|string| &string.field);
        let (mut has_new, is_spare) = (false, is_replacing(&requests.shape));
        for field in strings.chain(listed) {
            let known = self.fields_seen.get(field).copied();
            if known.is_none() {
                self.fields.push(field.clone());
                self.spare.extend(is_spare.then(|| field.clone()));
            } else if !is_spare {
                self.spare.remove(field);
            }
            if known.is_none_or(|was_on_page| is_page && !was_on_page) {
                self.fields_seen.insert(field.clone(), is_page);
                has_new = true;
            }
        }
        for (path, gap) in &requests.gaps {
            self.spare
                .extend((is_spare && !self.gaps.contains(path)).then(|| path.clone()));
            // Feedback tries other kinds of value too.
            if self.gaps.insert(path.clone()) && run.code().is_none() {
                let supply = match gap {
                    Gap::Null => Supply::Text,
                    Gap::List => Supply::List,
                    Gap::Map => continue,
                };
                let shape = with_guesses(&requests.shape, [supply.at(path)]);
                self.arms.push(shape.clone());
                self.add_guess(shape);
            }
        }
        has_new
    }

    fn note_failure(
        &mut self,
        run: &Run<'_>,
        requests: &Arc<Requests>,
        answer: Answer,
        basis: Basis,
    ) {
        match (answer, basis) {
            (Answer::Crashed(why), Basis::Vouched | Basis::Likely | Basis::Large)
                if self.crash.as_ref().is_none_or(|(known, _)| basis < *known) =>
            {
                let crash = run.crash(requests, Vec::new(), why);
                self.crash = Some(match basis {
                    Basis::Vouched => (basis, crash),
                    _ => (basis, crash.at_most_a_warning()),
                });
            }
            (Answer::Rejected(why) | Answer::Refused(why), Basis::Vouched) => {
                self.rejection.get_or_insert(why);
            }
            (Answer::Unfillable(why), Basis::Vouched) => _ = self.unfillable.get_or_insert(why),
            _ => {}
        }
    }

    /// If the output grew with the long lists of `page`, works out how long they have to be to
    /// pass the size cap.
    fn note_growth(&mut self, page: &Page, arms: &[Arm]) {
        let [_, longest] = LONG_LENGTHS;
        let is_longest = |arm: &&Arm| arm.strings > 0 && arm.name.parse() == Ok(longest);
        let (lists, bytes) = (arms.iter().filter(is_longest), page.clean.raw().len());
        let parent = lists.clone().find_map(|arm| arm.parent.as_ref());
        let growth = parent.and_then(|parent| bytes.checked_sub(parent.clean.raw().len()));
        let Some(growth) = growth.filter(|it| *it >= longest && bytes < PAST_SIZE_CAP) else {
            return;
        };
        let of_item = page.requests.strings.len().div_ceil(longest).max(1);
        let count = (PAST_SIZE_CAP * longest).div_ceil(growth);
        let count = count.min(Markers::DISTINCT / of_item).min(MOST_ITEMS);
        if (self.past_size_cap.as_ref()).is_none_or(|(known, _)| count * of_item < *known) {
            let mut shape = page.requests.shape.clone();
            shape.extend(lists.map(|arm| (arm.branch.clone(), count.to_string())));
            self.past_size_cap = Some((count * of_item, shape));
        }
    }
}
