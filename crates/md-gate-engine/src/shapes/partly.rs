//! Holds a literal in only some items of a list.
//!
//! A literal in every item takes its branch, but leaves no item to probe there, as under
//! `"bug" in labels` or `row[0] == "failed"`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::literals::halves;
use crate::classes::fingerprints::{MILD, ways};
use crate::input::{Requests, Scouting, Shape, held, held_at, wholly_held, with_guesses};
use crate::run::{Run, Stop};

/// Later items stay free.
const MOST_POSITIONS: usize = 35;

#[derive(Default)]
pub(crate) struct PartlyHeld {
    /// Fields of records, each with a literal that changed nothing for the other records.
    independent: HashSet<(String, String)>,
    /// By a field and a shape that does not hold it, the positions of its strings.
    positions: HashMap<(String, Shape), Vec<usize>>,
    ways: HashSet<u64>,
}

impl PartlyHeld {
    /// The shapes that write the items beside a literal of `visited` in a new way. A field of
    /// records is tried only if it `may_show`.
    pub(crate) fn shapes(
        &mut self,
        run: &Run<'_>,
        visited: &Requests,
        may_show: impl Fn(&str, &str) -> bool,
    ) -> Result<Vec<Shape>, Stop> {
        let mut found = Vec::new();
        for (field, literal) in wholly_held(&visited.shape) {
            let Some(list) = field.rfind([']', '}']).map(|end| &field[..=end]) else {
                continue;
            };
            let (pair, known) = ((field.to_owned(), literal.to_owned()), found.len());
            if list != field && (!may_show(field, literal) || self.independent.contains(&pair)) {
                continue;
            }
            let mut shape = visited.shape.clone();
            let mut positions = self.positions(run, visited, field, &shape)?;
            if positions.len() == 1 {
                shape.insert(list.replace("{key}", "{}"), "2".to_owned());
                positions = self.positions(run, visited, field, &shape)?;
            }
            for [some, _] in halves(&positions) {
                let shape = with_guesses(&shape, [held_at(field, &some)]);
                if self.scout(run, visited, field, shape.clone())?.1 {
                    found.push(shape);
                }
            }
            if found.len() == known {
                self.independent.insert(pair);
            }
        }
        Ok(found)
    }

    /// This also learns how `field` is written with no literal in it.
    fn positions(
        &mut self,
        run: &Run<'_>,
        visited: &Requests,
        field: &str,
        shape: &Shape,
    ) -> Result<Vec<usize>, Stop> {
        let mut key = (field.to_owned(), shape.clone());
        key.1.remove(&held(field, "").0);
        if !self.positions.contains_key(&key) {
            let (free, _) = self.scout(run, visited, field, key.1.clone())?;
            let own = free.strings.iter().filter(|it| it.field == field);
            let mut positions = BTreeSet::from_iter(own.map(|it| it.position));
            positions.retain(|it| *it < MOST_POSITIONS);
            self.positions
                .insert(key.clone(), Vec::from_iter(positions));
        }
        Ok(self.positions[&key].clone())
    }

    /// With marks in the free strings of `field`. Also says whether it wrote one in a new way.
    fn scout(
        &mut self,
        run: &Run<'_>,
        visited: &Requests,
        field: &str,
        shape: Shape,
    ) -> Result<(Arc<Requests>, bool), Stop> {
        let scouting = Scouting {
            marked: BTreeSet::from([field.to_owned()]),
            marks: MILD.marks(),
            ..Scouting::default()
        };
        let (requests, answer, _) = run.scout(shape, visited.is_padded, scouting)?;
        let known = self.ways.len();
        if let Some(markdown) = answer.markdown() {
            self.ways
                .extend(ways(&requests, &markdown, |it| it == field));
        }
        Ok((requests, self.ways.len() > known))
    }
}
