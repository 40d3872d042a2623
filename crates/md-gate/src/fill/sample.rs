//! Fills an input from examples of it.

mod json;
mod typed;
#[cfg(feature = "cli")]
mod untyped;

use std::collections::BTreeSet;

pub(crate) use json::Json;

use super::{FLAG_ARMS, Fill, Step};
use crate::template::Template;

/// The examples of one formatter.
pub(crate) struct Samples {
    samples: Vec<Sample>,
    numbers: Vec<String>,
    /// No type vouches for a shorter list or a flipped flag.
    is_untyped: bool,
}

/// An example, with what is known about how each part may vary.
enum Sample {
    Literal(Json),
    /// A null or an empty list, which may stand for strings that no example shows.
    Gap(Json),
    /// With the example's value, unless that is noise from `arbitrary`.
    Text(Option<String>),
    Flag(bool),
    /// The unit variants of an enum, the example's first.
    Variants(Vec<String>),
    Optional(Box<Sample>),
    List(Vec<Sample>),
    Object(Vec<Member>),
}

struct Member {
    key: Key,
    value: Sample,
}

enum Key {
    Name(String),
    /// A map's key, as in [`Sample::Text`].
    Data(Option<String>),
}

impl Samples {
    fn new(samples: Vec<Sample>, is_untyped: bool) -> Self {
        let numbers = (1..=samples.len())
            .map(|number| number.to_string())
            .collect();
        Self {
            samples,
            numbers,
            is_untyped,
        }
    }

    pub(crate) fn fill(&self, fill: &Fill<'_>) -> Json {
        self.value(&self.samples[fill.choose("(sample)", &self.numbers)], fill)
    }

    fn value(&self, sample: &Sample, fill: &Fill<'_>) -> Json {
        match sample {
            Sample::Literal(value) => value.clone(),
            Sample::Gap(value) => {
                let field = fill.field();
                if let Some(mut discovery) = fill.discovery() {
                    discovery.requests.gaps.push(field);
                }
                value.clone()
            }
            Sample::Text(original) => Json::String(text(original.as_deref(), fill)),
            Sample::Flag(original) => {
                let arms = if *original {
                    FLAG_ARMS
                } else {
                    [FLAG_ARMS[1], FLAG_ARMS[0]]
                };
                Json::Bool(*original == (fill.branch("", &arms, self.is_untyped) == 0))
            }
            Sample::Variants(names) => Json::String(names[fill.choose("", names)].clone()),
            Sample::Optional(inner) if fill.is_present() => self.value(inner, fill),
            Sample::Optional(_) => Json::Null,
            Sample::List(items) => {
                let arm = fill.branch("[]", &["all", "2", "1", "0"], self.is_untyped);
                let items = items
                    .iter()
                    .cycle()
                    .take([items.len(), 2, 1, 0][arm])
                    .enumerate();
                let filled = items
                    .map(|(index, item)| fill.within(Step::Item(index), || self.value(item, fill)));
                Json::Array(filled.collect())
            }
            Sample::Object(members) => {
                let mut object = Vec::with_capacity(members.len());
                for (index, Member { key, value }) in members.iter().enumerate() {
                    let (key, step) = match key {
                        Key::Name(name) => (name.clone(), Step::Member(name)),
                        Key::Data(original) => {
                            let key =
                                fill.within(Step::Key(index), || text(original.as_deref(), fill));
                            (key, Step::Entry(index))
                        }
                    };
                    object.push((key, fill.within(step, || self.value(value, fill))));
                }
                Json::Object(object)
            }
        }
    }
}

fn text(original: Option<&str>, fill: &Fill<'_>) -> String {
    fill.string(
        || {
            original
                .and_then(Template::address_like)
                .unwrap_or(Template::Text)
        },
        original,
    )
}

/// Which items of a list are probed: the first few, the last, and each with keys of a new sort.
/// The others stay in the input as they are.
fn is_probed(items: &[Json]) -> Vec<bool> {
    const ALWAYS: usize = 16;
    let mut seen = BTreeSet::new();
    let each = items.iter().enumerate().map(|(index, item)| {
        let known = seen.len();
        add_paths(item, "", &mut seen);
        index < ALWAYS || index + 1 == items.len() || seen.len() > known
    });
    each.collect()
}

/// Adds the path and type of every scalar in `value`.
fn add_paths(value: &Json, path: &str, paths: &mut BTreeSet<(String, bool)>) {
    match value {
        Json::Array(items) => items
            .iter()
            .for_each(|item| add_paths(item, &format!("{path}[]"), paths)),
        Json::Object(members) => {
            members
                .iter()
                .for_each(|(key, member)| add_paths(member, &format!("{path}.{key}"), paths));
        }
        scalar => drop(paths.insert((path.to_owned(), matches!(scalar, Json::String(_))))),
    }
}
