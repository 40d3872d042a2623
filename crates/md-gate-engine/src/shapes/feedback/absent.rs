//! The values that an input lacks. Each is supplied where the code first asks for it, and all of them
//! again in each branch that is found later, which may write them in a way of its own.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value;

use crate::classes::fingerprints::ways;
use crate::declare::Declared;
use crate::input::{Requests, Shape, Supply, held, lies_in, supplies_around, with_guesses};
use crate::shapes::changes::{Change, Changes, below, member};
use crate::trace::Asked;

/// At how many paths one key is supplied, and at how many of those it need only show. Code that
/// walks a tree asks every object for the same keys.
const MOST_PATHS: usize = 8;
const MOST_SHOWN: usize = 3;

/// What came of a supply, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    Taken,
    RanNewCode,
    Shown,
}

#[derive(Default)]
pub(super) struct Absent {
    /// By key, the paths that lack it.
    paths: HashMap<String, Vec<String>>,
    /// By path, the kind of value that did the most there, after those that it lies in.
    supplies: BTreeMap<String, (Effect, Change)>,
    ways: HashSet<u64>,
}

impl Absent {
    /// The paths that a call lacked: the new ones with their defaults, and the known ones.
    pub(super) fn note(
        &mut self,
        requests: &Requests,
        declared: &Declared,
        asked: &[Asked],
    ) -> (Vec<(String, Value)>, Vec<String>) {
        let input = Changes::new(requests, declared, "");
        // A key that is itself a part of the input is data, which the tests lead to.
        let is_name = |it: &&Asked| !it.key.contains(['.', '[', '{']) && !input.is_data(&it.key);
        let asked = asked.iter().filter(is_name).flat_map(|asked| {
            let objects = input.paths_of(&asked.of).into_iter();
            objects.map(|it| (member(it, &asked.key), asked.default.clone()))
        });
        let gaps = (requests.gaps.iter()).map(|(path, gap)| (path.clone(), gap.as_default()));
        let (mut met, mut new, mut known) = (HashSet::new(), Vec::new(), Vec::new());
        for (path, default) in asked.chain(gaps) {
            // A key that the schema knows is one of its arms.
            if requests.has_branch(&[&path, "?"].concat()) || !met.insert(path.clone()) {
                continue;
            }
            let paths = self.paths.entry(split(&path).1.to_owned()).or_default();
            if paths.contains(&path) {
                known.push(path);
            } else if paths.len() < MOST_PATHS {
                paths.push(path.clone());
                new.push((path, default));
            }
        }
        (new, known)
    }

    /// Whether a value at `path` is worth a visit just because it shows.
    pub(super) fn is_early(&self, path: &str) -> bool {
        let mut first = self.paths[split(path).1].iter().take(MOST_SHOWN);
        first.any(|it| it == path)
    }

    /// Notes what came of the `shape` that supplies `path`.
    pub(super) fn note_supply(&mut self, path: &str, shape: &Shape, effect: Effect) {
        let change = Vec::from_iter(supplies_around(shape, path));
        if !change.is_empty() && self.supplies.get(path).is_none_or(|it| it.0 < effect) {
            self.supplies.insert(path.to_owned(), (effect, change));
        }
    }

    /// `shape` with a value at each of `paths`, and the fields that those may make.
    pub(super) fn supplied(&self, shape: &Shape, paths: &[String]) -> (Shape, BTreeSet<String>) {
        let own = self.supplies.iter().filter(|it| lies_in_any(it.0, paths));
        let fields = (own.clone()).flat_map(|(path, _)| [path.clone(), below(path, "[]")]);
        let guesses = own.flat_map(|(_, (_, change))| change.clone());
        (with_guesses(shape, guesses), fields.collect())
    }

    pub(super) fn has_new_way(
        &mut self,
        paths: &[String],
        requests: &Requests,
        output: &str,
    ) -> bool {
        let known = self.ways.len();
        (self.ways).extend(ways(requests, output, |it| lies_in_any(it, paths)));
        self.ways.len() > known
    }
}

/// Each kind of value at `path`, or only the kind of its default.
pub(super) fn supplies(base: &Requests, path: &str, default: &Value) -> Vec<Change> {
    let supplies = match default {
        Value::Null => &Supply::VALUES[..],
        Value::String(_) => &[Supply::Text],
        Value::Number(_) => &[Supply::Number],
        Value::Bool(_) => &[Supply::Flag],
        Value::Array(_) => &[Supply::List],
        Value::Object(_) => &[Supply::Object],
    };
    let mut changes = Vec::from_iter(supplies.iter().map(|it| vec![it.at(path)]));
    if supplies.contains(&Supply::List) {
        changes.push(vec![
            Supply::List.at(path),
            Supply::Object.at(&below(path, "[]")),
        ]);
    }
    // In a map, the key is data.
    let (map, key) = split(path);
    if base.has_branch(&[map, "{}"].concat()) {
        changes.insert(0, vec![held(&[map, "{key}"].concat(), key)]);
    }
    changes
}

/// The path of its object, and its key.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}

fn lies_in_any(field: &str, paths: &[String]) -> bool {
    paths.iter().any(|it| lies_in(field, it))
}
