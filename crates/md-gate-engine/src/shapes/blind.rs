//! Shapes that no single arm makes: every pair of arms, lists whose items differ and, where the code cannot be traced, the
//! numbers and patterns of its source.
//!
//! Each costs one call, with marks in the fields that show. It is visited only if that writes a
//! field in a way, or in a place, that no earlier one did.

use std::collections::{BTreeSet, HashSet};

use super::batches;
use super::feedback::guesses::{Change, Changes};
use crate::classes::fingerprints::{MILD, ways};
use crate::input::{Part, Requests, Scouting, Shape, is_guessed, with_guesses};
use crate::literals::Constants;
use crate::run::{Run, Stop};

/// The calls for the numbers, and those for the patterns.
const MOST_CALLS: usize = 200;

pub(crate) struct Search<'s> {
    run: &'s Run<'s>,
    first: &'s Requests,
    marked: BTreeSet<String>,
    ways: HashSet<u64>,
    pub(crate) found: Vec<Shape>,
}

impl<'s> Search<'s> {
    /// `marked` are the fields that show, and take marks.
    pub(crate) fn new(run: &'s Run<'s>, first: &'s Requests, marked: BTreeSet<String>) -> Self {
        Self {
            run,
            first,
            marked,
            ways: HashSet::new(),
            found: Vec::new(),
        }
    }

    /// `arms` are the shapes that take one arm each.
    pub(crate) fn try_all(&mut self, arms: &[Shape], constants: &Constants) -> Result<(), Stop> {
        let mut mixed = Changes::new(self.first, &self.run.declared, "");
        mixed.add_mixed_lists();
        let mixed = Vec::from_iter(mixed.all.into_iter().map(Shape::from_iter));
        // Items differ by a literal only where one is held.
        let literals = arms.iter().filter(|it| is_guessed(it));
        let with_literals = literals.flat_map(|literal| {
            mixed
                .iter()
                .map(move |it| batches::joined([literal, it].into_iter()))
        });
        let pairs = [
            batches::pairs(arms),
            Vec::from_iter(mixed.iter().cloned().chain(with_literals).take(MOST_CALLS)),
        ]
        .concat();
        if pairs.is_empty() && constants.is_empty() {
            return Ok(());
        }
        let (mut input, mut is_written) = self.scout(self.first.shape.clone())?;
        if !is_written {
            self.marked.clear();
            (input, is_written) = self.scout(self.first.shape.clone())?;
        }
        let changes = constant_changes(self.run, &input, constants);
        let changed = changes.into_iter().map(|it| with_guesses(&input.shape, it));
        for shape in changed.filter(|_| is_written).chain(pairs) {
            if let (_, true) = self.scout(shape.clone())? {
                self.found.push(shape);
            }
        }
        Ok(())
    }

    /// Also says whether it wrote anything in a new way.
    fn scout(&mut self, shape: Shape) -> Result<(std::sync::Arc<Requests>, bool), Stop> {
        let scouting = Scouting {
            marked: self.marked.clone(),
            marks: MILD.marks(),
            ..Scouting::default()
        };
        let (requests, answer, _) = self.run.scout(shape, self.first.is_padded, scouting)?;
        let known = self.ways.len();
        if let Some(markdown) = answer.markdown() {
            self.ways.extend(ways(&requests, &markdown).chain([0]));
        }
        Ok((requests, self.ways.len() > known))
    }
}

fn constant_changes(run: &Run<'_>, input: &Requests, constants: &Constants) -> Vec<Change> {
    let changes = || Changes::new(input, &run.declared, "");
    let mut of_numbers: Vec<Vec<Change>> = Vec::new();
    for (number, is_length) in &constants.numbers {
        for number in [-1.0, 0.0, 1.0].map(|step| number + step) {
            let mut kinds = [changes(), changes(), changes()];
            for (path, part) in &input.parts {
                let kind = match part {
                    Part::Number(_) => 0,
                    Part::Text(_) if *is_length => 1,
                    Part::List(_) | Part::Object(_) if *is_length => 2,
                    _ => continue,
                };
                kinds[kind].add_number(path, part, number);
            }
            of_numbers.extend(kinds.map(|it| it.all));
        }
    }
    let mut of_patterns = changes();
    for pattern in &constants.patterns {
        (of_patterns.texts().iter()).for_each(|field| of_patterns.add_matches(field, pattern));
    }
    of_numbers.retain(|all| !all.is_empty());
    // Parts of one kind take a number together, if there is no room for each alone.
    let mut all = match of_numbers.iter().map(Vec::len).sum::<usize>() > MOST_CALLS {
        true => Vec::from_iter(of_numbers.iter().map(|it| it.concat()).take(MOST_CALLS)),
        false => of_numbers.concat(),
    };
    all.extend(of_patterns.all.into_iter().take(MOST_CALLS));
    let mut seen = HashSet::new();
    all.retain(|it| seen.insert(it.clone()));
    all
}
