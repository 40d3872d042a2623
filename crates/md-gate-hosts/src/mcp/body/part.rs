//! A piece of a body: fixed text, or the place of a value.

use md_gate_engine::input::Json;

/// A body as it was read, or with a `V` made for each of its values.
pub(in crate::mcp) enum Part<V = Option<Json>> {
    Fixed(String),
    Value(Place, V),
}

pub(in crate::mcp) struct Place {
    /// Follows the answer's name in those of its fields.
    pub(super) suffix: String,
    /// Its position, if there may be many with that suffix.
    pub(super) index: Option<usize>,
    pub(super) spelling: Spelling,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spelling {
    Json,
    Text,
    EventText,
    Html,
    UnquotedAttribute,
    ScriptJson,
}

impl Part {
    pub(super) fn value(
        suffix: &str,
        index: Option<usize>,
        spelling: Spelling,
        sample: Option<Json>,
    ) -> Self {
        let suffix = suffix.to_owned();
        Self::Value(
            Place {
                suffix,
                index,
                spelling,
            },
            sample,
        )
    }

    pub(in crate::mcp) fn sample(&self) -> Option<&Json> {
        match self {
            Self::Value(_, sample) => sample.as_ref(),
            Self::Fixed(_) => None,
        }
    }
}
