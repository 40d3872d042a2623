//! Shapes that no single arm makes: every pair of arms, and lists whose items differ. Where the code
//! cannot be traced, the numbers and patterns of its source make more.
//!
//! Each costs one call, with marks in the fields that show. It is visited only if that writes a
//! field in a way, or in a place, that no earlier one did.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::batches;
use super::changes::{Change, Changes};
use crate::classes::fingerprints::{MILD, ways};
use crate::form::Form;
use crate::input::{LONG_LENGTHS, Part, Requests, Scouting, Shape, held, is_guessed, with_guesses};
use crate::literals::Constants;
use crate::run::{Run, Stop};
use crate::sources::Sources;

/// The calls for the numbers, and those for the patterns.
const MOST_CALLS: usize = 200;

const MOST_LITERALS: usize = 12;
const LARGE: &str = "1000001";
/// A width that is only padded changes the page as a huge one does, and is far cheaper to probe.
const MODEST_LENGTH: f64 = 80.0;
const HUGE_LENGTH: f64 = 1000.0;
/// A larger input would be dear to probe with six of each item.
const MOST_STRINGS: usize = 100;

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

    /// `arms` are the shapes that take one arm each, and `led_to` those that traces have found.
    /// `fullest` has fields that the first may lack.
    pub(crate) fn try_all(
        &mut self,
        arms: &[Shape],
        led_to: &[Shape],
        fullest: Shape,
        sources: &Sources,
    ) -> Result<(), Stop> {
        if arms.len() + led_to.len() == 0
            && self.first.branches.is_empty()
            && sources.constants.is_empty()
        {
            return Ok(());
        }
        let (mut input, is_written) = self.scout(self.first.shape.clone())?;
        if !is_written {
            self.marked.clear();
            (input, _) = self.scout(self.first.shape.clone())?;
        }
        let mut changes = Changes::new(&input, &self.run.declared, "");
        // A trace tells when they are needed.
        if input.strings.len() <= MOST_STRINGS && self.run.code().is_none() {
            changes.add_mixed_lists();
        }
        let changed = |change: Change| with_guesses(&input.shape, change);
        let mixed = Vec::from_iter(changes.all.into_iter().map(changed));
        let guessed = self.guessed_arms(&input, sources).into_iter().map(changed);
        let arms = Vec::from_iter(arms.iter().cloned().chain(guessed));
        // Items differ by a literal only where one is held.
        let literals = arms.iter().filter(|it| is_guessed(it));
        let with_literals = literals.flat_map(|literal| {
            mixed
                .iter()
                .map(move |it| batches::joined([literal, it].into_iter()))
        });
        let mut of_constants = constant_shapes(self.run, &input, &sources.constants);
        if fullest != input.shape && !sources.constants.is_empty() {
            let (fullest, _) = self.scout(fullest)?;
            of_constants.extend(constant_shapes(self.run, &fullest, &sources.constants));
        }
        let is_traced = self.run.code().is_some();
        let mut pairs = batches::pairs(&[&arms, led_to].concat(), is_traced);
        if pairs.is_empty() {
            pairs = batches::pairs(&arms, is_traced);
        }
        let shapes = (of_constants.into_iter())
            .chain(mixed.iter().cloned().chain(with_literals).take(MOST_CALLS))
            .chain(pairs)
            .chain(self.with_long_lists(&input, led_to)?);
        for shape in shapes {
            if let (_, true) = self.scout(shape.clone())? {
                self.found.push(shape);
            }
        }
        Ok(())
    }

    /// A branch may write only the later items of a list, as with `items[5:]`.
    fn with_long_lists(&mut self, input: &Requests, shapes: &[Shape]) -> Result<Vec<Shape>, Stop> {
        let outermost = input
            .lists()
            .filter(|it| it.matches([']', '}']).count() == 1);
        let long = Shape::from_iter(outermost.map(|it| (it.clone(), LONG_LENGTHS[0].to_string())));
        if long.is_empty() || shapes.is_empty() || input.strings.len() > MOST_STRINGS {
            return Ok(Vec::new());
        }
        // The arms have visited this one, so its ways are not new.
        self.scout(long.clone())?;
        let each = shapes.iter().take(MOST_CALLS);
        Ok(each
            .map(|it| long.clone().into_iter().chain(it.clone()).collect())
            .collect())
    }

    /// What may make no difference alone: a literal in the fields that only steer, and large numbers.
    fn guessed_arms(&self, input: &Requests, sources: &Sources) -> Vec<Change> {
        let texts = input
            .strings
            .iter()
            .filter(|it| it.form == Form::Text && !it.is_sampled_number());
        let steering = BTreeSet::from_iter(
            texts
                .map(|it| &it.field)
                .filter(|it| !self.marked.contains(*it)),
        );
        let literals = sources
            .literals
            .iter()
            .take_while(|it| it.is_compared)
            .take(MOST_LITERALS);
        let mut all = Vec::from_iter(
            literals.map(|it| Vec::from_iter(steering.iter().map(|field| held(field, &it.text)))),
        );
        let numbers = input
            .parts
            .iter()
            .filter(|(_, part)| matches!(part, Part::Number(_)));
        all.push(
            numbers
                .map(|(path, _)| (path.clone(), LARGE.to_owned()))
                .collect(),
        );
        all.retain(|it| !it.is_empty());
        all
    }

    /// Also says whether it wrote anything in a new way.
    fn scout(&mut self, shape: Shape) -> Result<(Arc<Requests>, bool), Stop> {
        let scouting = Scouting {
            marked: self.marked.clone(),
            marks: MILD.marks(),
            ..Scouting::default()
        };
        let (requests, answer, _) = self.run.scout(shape, self.first.is_padded, scouting)?;
        let known = self.ways.len();
        if let Some(markdown) = answer.markdown() {
            self.ways
                .extend(ways(&requests, &markdown, |_| true).chain([0]));
        }
        Ok((requests, self.ways.len() > known))
    }
}

fn constant_shapes(run: &Run<'_>, input: &Requests, constants: &Constants) -> Vec<Shape> {
    let changes = || Changes::new(input, &run.declared, "");
    let mut of_numbers: Vec<Vec<Change>> = Vec::new();
    let is_huge = |(number, is_length): &(f64, bool)| *is_length && *number > HUGE_LENGTH;
    if constants.numbers.iter().any(is_huge) {
        let mut modest = changes();
        let texts = input
            .parts
            .iter()
            .filter(|it| matches!(it.1, Part::Text(_)));
        texts.for_each(|(path, part)| modest.add_number(path, part, MODEST_LENGTH));
        of_numbers.push(modest.all);
    }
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
    Vec::from_iter(all.into_iter().map(|it| with_guesses(&input.shape, it)))
}
