//! What one call of a formatter asked for.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::branch::{Branch, Shape};
use super::markers::Markers;
use crate::form::{Form, is_numeric};

/// One string of an input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct InputString {
    /// Such as `rows[].title`.
    pub field: String,
    pub markers: Markers,
    pub form: Form,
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
    pub(crate) gaps: Vec<String>,
    /// What came of it is a tool's error, and so must be what comes of its probes.
    pub(crate) is_refused: bool,
}

impl InputString {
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
}
