//! The keys that the code asks for and an input lacks, and the values to try there.

use std::collections::{HashMap, HashSet};

use md_gate_judge::Markup;
use serde_json::Value;

use crate::declare::Declared;
use crate::input::{Requests, Supply, held};
use crate::shapes::changes::{Change, Changes, below, member};
use crate::trace::Asked;

/// At how many paths one key is supplied, and at how many of those it need only show. Code that
/// walks a tree asks every object for the same keys.
const MOST_PATHS: usize = 8;
const MOST_SHOWN: usize = 3;
/// How often one key may come in a path, as such code would ask for levels without end.
const MOST_LEVELS: usize = 4;

#[derive(Default)]
pub(super) struct Absent {
    /// By key, the paths that lack it.
    paths: HashMap<String, Vec<String>>,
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
            } else if paths.len() < MOST_PATHS && levels(&path) <= MOST_LEVELS {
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
}

/// Each kind of value at `path`, or only the kind of its default.
pub(super) fn supplies(
    base: &Requests,
    declared: &Declared,
    path: &str,
    default: &Value,
) -> Vec<Change> {
    let supplies = match default {
        Value::Null if declared.markup(path) != Markup::Text => &[Supply::Text][..],
        Value::Null => &Supply::VALUES,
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

fn levels(path: &str) -> usize {
    let names = path.split('.').map(|it| it.trim_end_matches("[]"));
    names.filter(|it| *it == split(path).1).count()
}

/// The path of its object, and its key.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}
