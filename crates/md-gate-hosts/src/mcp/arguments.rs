//! The arguments that a tool is called with, from its schema and the config's samples.

use md_gate_engine::Declaration;
use md_gate_engine::input::{Json, Samples, Unusable};
use serde_json::json;

use super::openapi::listed_values;

/// The last words of the names of arguments that select an operation.
const SELECTORS: &str = "operation op action method verb command cmd subcommand";
/// An argument that lists a value with one of these words selects an operation too.
const VERBS: &str = "get list read create add insert update edit set put post patch write delete \
    remove move send run execute start stop cancel merge";
/// Of the calls that look for the optional arguments which a tool needs.
const MOST_TRIES: usize = 150;

pub(super) struct Arguments {
    pub(super) samples: Samples,
    pub(super) plain: Json,
    pub(super) declarations: Vec<Declaration>,
    /// The values of those that select an operation.
    pub(super) selectors: Vec<String>,
    schema: Json,
    /// Those that a plain call leaves out, with plain values. None if the samples were chosen.
    optional: Vec<(String, Json)>,
}

impl Arguments {
    pub(super) fn new(schema: &Json, mut given: Vec<Json>) -> Result<Self, Unusable> {
        let mut selectors = Vec::new();
        let schema = with_selectors_fixed(schema, &given, &mut selectors);
        let is_chosen = given.iter().any(|it| !it.members().is_empty());
        // Only what is required comes first, as optional arguments often exclude each other.
        given.extend(given.is_empty().then_some(Json::Object(Vec::new())));
        let mut made = Self::of_samples(schema, &given)?;
        if is_chosen {
            made.selectors = selectors;
            return Ok(made);
        }
        let full = Samples::of_json(&[], Some(&made.schema), &[]).ok();
        let full = full
            .and_then(|it| it.0.plain("").ok())
            .unwrap_or(Json::Null);
        let required = names(made.schema.get("required"));
        let (fixed, optional) =
            (full.members().iter().cloned()).partition(|it| required.contains(&&*it.0));
        made.optional = optional;
        let arms = ["oneOf", "anyOf"].map(|key| made.schema.get(key));
        let arms = arms.into_iter().flatten().flat_map(Json::items);
        let sets = Vec::from_iter(arms.map(|arm| {
            let needed = names(arm.get("required"));
            let set = Vec::from_iter(
                (0..made.optional.len()).filter(|it| needed.contains(&&*made.optional[*it].0)),
            );
            (arm.get("properties").is_none() && !set.is_empty()).then_some(set)
        }));
        match Option::<Vec<_>>::from_iter(sets) {
            Some(sets) if !sets.is_empty() => made.take(&Json::Object(fixed), &sets),
            _ => made.optional.retain(|it| made.plain.get(&it.0).is_none()),
        }
        Ok(made)
    }

    pub(super) fn may_be_incomplete(&self) -> bool {
        !self.optional.is_empty()
    }

    /// If the tool does not take the plain call, each least set of optional arguments with which
    /// it does becomes a sample.
    pub(super) fn complete(
        &mut self,
        mut takes: impl FnMut(&Json) -> Result<bool, String>,
    ) -> Result<(), String> {
        if takes(&self.plain)? {
            return Ok(());
        }
        let all = 0..self.optional.len();
        let pairs = (all.clone()).flat_map(|last| (0..last).map(move |first| vec![first, last]));
        let small = all.clone().map(|it| vec![it]).chain(pairs).take(MOST_TRIES);
        let without = |left: usize| Vec::from_iter(all.clone().filter(|it| *it != left));
        let mut sets: Vec<Vec<usize>> = Vec::new();
        for set in small.chain((0..=all.end).map(without).take(MOST_TRIES)) {
            let is_within = |known: &Vec<usize>| known.iter().all(|it| set.contains(it));
            if !sets.iter().any(is_within) && takes(&self.with(&self.plain, &set))? {
                sets.push(set);
            }
        }
        if !sets.is_empty() {
            self.take(&self.plain.clone(), &sets);
        }
        Ok(())
    }

    fn of_samples(schema: Json, given: &[Json]) -> Result<Self, Unusable> {
        let (samples, declarations) = crate::schema::samples(given, Some(&schema), &[])?;
        Ok(Self {
            plain: samples.plain("").map_err(Unusable::Schema)?,
            samples,
            declarations,
            selectors: Vec::new(),
            schema,
            optional: Vec::new(),
        })
    }

    fn with(&self, base: &Json, set: &[usize]) -> Json {
        let added = set.iter().map(|index| &self.optional[*index]);
        Json::Object(base.members().iter().chain(added).cloned().collect())
    }

    /// Makes a sample of `base` with each of `sets`.
    fn take(&mut self, base: &Json, sets: &[Vec<usize>]) {
        let given = Vec::from_iter(sets.iter().map(|set| self.with(base, set)));
        if let Ok(made) = Self::of_samples(self.schema.clone(), &given) {
            *self = made;
        }
    }
}

fn names(list: Option<&Json>) -> Vec<&str> {
    let items = list.into_iter().flat_map(Json::items);
    items.filter_map(Json::as_str).collect()
}

/// Allows no operation but those that the samples select, which are added to `selected`.
fn with_selectors_fixed(schema: &Json, samples: &[Json], selected: &mut Vec<String>) -> Json {
    let Some(fixed) = fixed_selectors(schema, &[], &Vec::from_iter(samples), selected) else {
        return schema.clone();
    };
    let mut all = schema.get("allOf").map_or(&[][..], Json::items).to_vec();
    all.push(Json::from(&fixed));
    let others = schema
        .members()
        .iter()
        .filter(|it| it.0 != "allOf")
        .cloned();
    Json::Object(
        others
            .chain([("allOf".to_owned(), Json::Array(all))])
            .collect(),
    )
}

/// A schema for the `values` that the samples have at `path`, if any selects an operation.
fn fixed_selectors(
    root: &Json,
    path: &[&str],
    values: &[&Json],
    selected: &mut Vec<String>,
) -> Option<serde_json::Value> {
    let texts = Vec::from_iter(values.iter().filter_map(|it| it.as_str()));
    if !texts.is_empty() {
        let is_one_of = |words: &str, word: &String| words.split(' ').any(|it| it == word);
        let is_named = words(path.last()?)
            .last()
            .is_some_and(|it| is_one_of(SELECTORS, it));
        let is_name = |text: &&str| {
            text.chars()
                .all(|c| c.is_alphanumeric() || "_-.".contains(c))
        };
        let has_verb = |value: &&str| words(value).iter().any(|it| is_one_of(VERBS, it));
        let selects = (is_named && texts.iter().all(is_name))
            || listed_values(root, root, path).iter().any(has_verb);
        selected.extend(texts.iter().filter(|_| selects).map(|it| (*it).to_owned()));
        return selects.then(|| json!({"type": "string", "enum": texts}));
    }
    let (mut properties, mut required) = (serde_json::Map::new(), Vec::new());
    for (name, _) in values.iter().flat_map(|it| it.members()) {
        let inner = Vec::from_iter(values.iter().filter_map(|it| it.get(name)));
        if !properties.contains_key(name)
            && let Some(fixed) = fixed_selectors(root, &[path, &[name]].concat(), &inner, selected)
        {
            properties.insert(name.clone(), fixed);
            required.extend((inner.len() == values.len()).then_some(name));
        }
    }
    (!properties.is_empty())
        .then(|| json!({"type": "object", "properties": properties, "required": required}))
}

/// Those of `issue_action`, `issueAction` or `GET`, in lower case.
fn words(name: &str) -> Vec<String> {
    let characters = Vec::from_iter(name.chars());
    let runs = characters.chunk_by(|a, b| {
        a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_lowercase() && b.is_uppercase())
    });
    runs.map(|it| String::from_iter(it).to_lowercase())
        .collect()
}
