//! Hostile values: a fixed catalogue, and a grammar. Their hosts end in `.invalid` or
//! `.example`, and nothing is ever fetched.

mod catalogue;
mod fed_back;
mod grammar;
mod site;

use std::borrow::Cow;

pub(crate) use catalogue::{
    ADDRESSES, BEYOND_MARKDOWN, CATALOGUE, HALVES, LONG_LINE, LONGEST, OVERSIZED,
    is_moved_construct, look_alikes,
};
pub(crate) use fed_back::fed_back;
pub(crate) use grammar::seeded;
pub(crate) use site::{in_front_matter, languages, of_profile};

use crate::fill::Markers;

/// A hostile value, before it is fitted to a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Probe {
    /// Shrinking drops whole pieces, so a host name is never cut into another.
    pub(crate) pieces: Vec<Cow<'static, str>>,
    pub(crate) position: Position,
}

/// Where the pieces lie among the marker words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Between,
    Start,
    End,
    Alone,
    /// Alone, and without the origin or wrapping that the field's values otherwise have.
    Whole,
}

impl Probe {
    pub(crate) fn new(text: impl Into<Cow<'static, str>>, position: Position) -> Self {
        Self {
            pieces: vec![text.into()],
            position,
        }
    }

    /// Whether the value shows nothing, not even a marker.
    pub(crate) fn is_blank(&self) -> bool {
        matches!(self.position, Position::Alone | Position::Whole)
            && self
                .pieces
                .iter()
                .all(|piece| md_gate_judge::is_blank(piece))
    }

    /// Whether it only repeats a piece that a shorter probe has, to meet a limit on length.
    pub(crate) fn is_long(&self) -> bool {
        const MANY: usize = 32;
        (self.pieces.last_chunk::<MANY>()).is_some_and(|last| last.iter().all(|it| *it == last[0]))
    }

    pub(crate) fn text(&self, markers: &Markers) -> String {
        let (before, after) = match self.position {
            Position::Between => (markers.head.as_str(), markers.tail.as_str()),
            Position::Start => ("", markers.head.as_str()),
            Position::End => (markers.head.as_str(), ""),
            Position::Alone | Position::Whole => ("", ""),
        };
        let mut text = String::with_capacity(before.len() + self.pieces.len() * 4 + 32);
        text.push_str(before);
        self.pieces.iter().for_each(|piece| text.push_str(piece));
        text + after
    }
}
