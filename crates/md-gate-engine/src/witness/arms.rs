//! Takes from a witness the arms that its fault does not need.
//!
//! Many arms share a shape, and a report would name them all as the fault's condition.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use super::finding::{Case, FaultKind};
use super::{Attempt, shrink};
use crate::input::Shape;
use crate::page::{Page, Slot};
use crate::run::{Run, Stop};
use crate::shapes::guessed;
use crate::stage::Stage;

/// For all the witnesses of one field. Each takes up to three calls.
const MOST_TRIES: usize = 60;

#[derive(Default)]
pub(super) struct Pruning {
    pages: HashMap<Shape, Option<Arc<Page>>>,
    stages: HashMap<(Shape, Slot), Option<Arc<Stage>>>,
    /// What the last witness needed, as the next is likely to.
    last: Shape,
    /// The same for each field.
    needed: HashMap<String, Shape>,
    tries: HashMap<String, usize>,
}

impl Pruning {
    /// Drops runs of arms, from all of them down to one at a time.
    pub(super) fn prune(&mut self, run: &Run<'_>, case: &mut Case) -> Result<(), Stop> {
        let arms = |case: &Case| Vec::from_iter(case.stage.page.requests.shape.clone());
        if case.probes.len() != 1 || case.stage.members[0].len() != 1 || arms(case).is_empty() {
            return Ok(());
        }
        let known = self.needed.get(case.field()).cloned();
        let own = case.stage.page.requests.shape.clone();
        let is_part = |it: &Shape| it.iter().all(|(branch, arm)| own.get(branch) == Some(arm));
        if let Some(known) = known.filter(is_part)
            && (known == own || self.try_instead(run, case, known)?)
        {
            return Ok(());
        }
        if self.try_instead(run, case, Shape::new())? {
            return Ok(());
        }
        if is_part(&self.last) && !self.last.is_empty() && self.last.len() < own.len() {
            self.try_instead(run, case, self.last.clone())?;
        }
        let mut size = arms(case).len() / 2;
        while size > 0 {
            let mut start = 0;
            while start < arms(case).len() && size < arms(case).len() {
                let mut fewer = arms(case);
                fewer.drain(start..fewer.len().min(start + size));
                if !self.try_instead(run, case, Shape::from_iter(fewer))? {
                    start += size;
                }
            }
            size /= 2;
        }
        self.last.clone_from(&case.stage.page.requests.shape);
        self.needed
            .insert(case.field().to_owned(), self.last.clone());
        Ok(())
    }

    /// Moves `case` to `shape`, if it has the same kind of fault there.
    fn try_instead(&mut self, run: &Run<'_>, case: &mut Case, shape: Shape) -> Result<bool, Stop> {
        let tries = self.tries.entry(case.field().to_owned()).or_default();
        *tries += 1;
        if *tries > MOST_TRIES {
            return Ok(false);
        }
        if !self.pages.contains_key(&shape) {
            self.pages.insert(shape.clone(), guessed(run, &shape)?.1);
        }
        let Some(page) = &self.pages[&shape] else {
            return Ok(false);
        };
        let (old, kind) = (case.stage.slot(0), FaultKind::of(&case.fault));
        let earlier = case.stage.page.requests.strings[..old.string].iter();
        let turn = earlier.filter(|it| it.field == case.field()).count();
        let strings = page.requests.strings.iter().enumerate();
        let own = strings.filter(|(_, it)| it.field == case.field());
        let Some((string, _)) = own.take(turn + 1).last() else {
            return Ok(false);
        };
        let slot = Slot {
            string,
            ..old.clone()
        };
        let stage = match self.stages.entry((shape, slot.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Stage::of(run, page, &[slot])?.map(Arc::new)),
        };
        let Some(stage) = stage else {
            return Ok(false);
        };
        let attempt = Attempt {
            source: case.source,
            rank: case.rank,
            probes: &case.probes,
            inputs: vec![stage.input(0, &case.probes[0])],
        };
        let mut found = shrink::confirm(run, stage, &attempt, kind)?.into_iter();
        let is_shorter = page.requests.shape.len() < case.stage.page.requests.shape.len();
        let same = found.find(|it| is_shorter && FaultKind::of(&it.fault) == kind);
        Ok(same.map(|it| *case = it).is_some())
    }
}
