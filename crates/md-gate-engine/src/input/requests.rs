//! What one call of a formatter asked for.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::branch::{Branch, Shape};
use super::guess::Part;
use super::markers::{Finder, Found, Markers};
use super::room::Room;
use crate::form::{Form, is_numeric};
use crate::trace::Tracing;

/// One string of an input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct InputString {
    /// Such as `rows[].title`.
    pub field: String,
    /// That of its item, in its innermost list or map.
    pub(crate) position: usize,
    pub markers: Markers,
    pub form: Form,
    /// `None` if no schema limits it.
    pub(crate) room: Option<Arc<Room>>,
    /// What it holds while another string is probed.
    pub(crate) resting: String,
    /// `resting` is a sample's value.
    pub(crate) is_sampled: bool,
    /// No type or schema says that it may hold any text.
    pub(crate) is_untyped: bool,
    /// It lies in an item, neither the first two nor the last, that repeats an earlier one.
    pub(crate) is_repeat: bool,
}

/// What a call asked for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Requests {
    pub shape: Shape,
    pub(crate) strings: Vec<InputString>,
    /// The index of each string, by its path with list positions.
    pub(crate) places: HashMap<String, usize>,
    pub(crate) branches: Vec<Branch>,
    /// The index of each branch, by its name.
    pub(crate) branch_indexes: HashMap<String, usize>,
    /// Paths at which a sample has no value, so that strings there stay unknown.
    pub(crate) gaps: Vec<(String, Gap)>,
    /// What came of it is a tool's error, and so must be what comes of its probes.
    pub(crate) is_refused: bool,
    /// Its invented strings are long.
    pub(crate) is_padded: bool,
    pub(crate) scouting: Option<Scouting>,
    /// What a scout's call had at each path.
    pub(crate) parts: Vec<(String, Part)>,
    /// Made when the first text is searched, which is after the call.
    #[serde(skip)]
    pub(crate) finder: OnceLock<Finder>,
}

/// What a sample has where it has no value.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Gap {
    Null,
    List,
    Map,
}

/// A call that only tells whether a shape is worth a visit. Its output is never judged.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scouting {
    pub(crate) tracing: Option<Tracing>,
    /// These fields hold `marks` between their markers.
    pub(crate) marked: BTreeSet<String>,
    pub(crate) marks: String,
}

impl Gap {
    /// As if the code had named it as a default.
    pub(crate) fn as_default(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::List => Value::Array(Vec::new()),
            Self::Map => Value::Object(serde_json::Map::new()),
        }
    }
}

impl Scouting {
    pub(super) fn value(&self, field: &str, markers: &Markers) -> Option<String> {
        (self.marked.contains(field)).then(|| [&*markers.head, &self.marks, &markers.tail].concat())
    }
}

impl InputString {
    pub(crate) fn room(&self) -> &Room {
        self.room.as_deref().unwrap_or(Room::ANY)
    }

    /// Whether it is itself an item of a list or a map, where its position may be its meaning.
    pub(crate) fn is_item(&self) -> bool {
        self.field.ends_with([']', '}'])
    }

    /// Whether its sample is a date, a number or the like.
    pub(crate) fn is_sampled_number(&self) -> bool {
        self.is_sampled && is_numeric(&self.resting)
    }

    /// The last name in its field, such as `title`.
    pub(crate) fn name(&self) -> Option<&str> {
        let mut names = (self.field).rsplit(|c: char| !(c.is_alphanumeric() || c == '_'));
        names.find(|name| name.starts_with(char::is_alphabetic))
    }
}

impl Requests {
    pub(crate) fn has_branch(&self, name: &str) -> bool {
        self.branch_indexes.contains_key(name)
    }

    pub(crate) fn branch(&self, name: &str) -> Option<&Branch> {
        Some(&self.branches[*self.branch_indexes.get(name)?])
    }

    /// The names of the branches for the lengths of its lists.
    pub(crate) fn lists(&self) -> impl Iterator<Item = &String> {
        let names = self.branches.iter().map(|it| &it.name);
        names.filter(|it| it.ends_with("[]"))
    }

    /// The markers of all its strings in `text`, in order.
    pub(crate) fn markers_in(&self, text: &str) -> Vec<Found> {
        let markers = self.strings.iter().map(|it| &it.markers);
        self.finder.get_or_init(|| Finder::new(markers)).find(text)
    }

    /// Whether `output` has the marker of a string at `path`, or inside what is there.
    pub(crate) fn shows_below(&self, path: &str, output: &str) -> bool {
        let mut found = self.markers_in(output).into_iter();
        found.any(|it| self.strings[it.string].field.starts_with(path))
    }
}
