//! Hostile values: a fixed catalogue, and a grammar. Their hosts end in `.invalid` or
//! `.example`, and nothing is ever fetched.

mod fed_back;
mod fixed;
mod grammar;
mod site;

use std::borrow::Cow;

pub(crate) use fed_back::fed_back;
pub use fixed::CATALOGUE;
pub(crate) use fixed::{
    BEYOND_MARKDOWN, HALVES, LONG_IN_CHAT, LONG_VALUES, LONGEST, MANY_MARKS, OVERSIZED,
    has_longest, has_part_of_longest, is_moved_construct, is_plain, look_alikes,
};
pub use grammar::seeded;
pub(crate) use site::{addresses, in_front_matter, languages, of_profile};

use crate::input::Markers;

/// A hostile value, before it is fitted to a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    /// Shrinking drops whole pieces, so a host name is never cut into another.
    pub pieces: Vec<Cow<'static, str>>,
    pub(crate) position: Position,
}

/// Where the pieces lie among the marker words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Between,
    Start,
    End,
    /// At the start and again at the end. It has no mark that either alone has not, so neither
    /// can make the formatter take more care over the other.
    Edges,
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

    pub(crate) fn has_marker(&self) -> bool {
        !matches!(self.position, Position::Alone | Position::Whole)
    }

    /// Whether the value shows nothing, not even a marker.
    pub fn is_blank(&self) -> bool {
        !self.has_marker()
            && self
                .pieces
                .iter()
                .all(|piece| md_gate_judge::is_blank(piece))
    }

    pub fn text(&self, markers: &Markers) -> String {
        let (before, after) = match self.position {
            Position::Between => (markers.head.as_str(), markers.tail.as_str()),
            Position::Start | Position::Edges => ("", markers.head.as_str()),
            Position::End => (markers.head.as_str(), ""),
            Position::Alone | Position::Whole => ("", ""),
        };
        let mut text = String::with_capacity(before.len() + self.pieces.len() * 4 + 32);
        text.push_str(before);
        self.pieces.iter().for_each(|piece| text.push_str(piece));
        text.push_str(after);
        if self.position == Position::Edges {
            self.pieces.iter().for_each(|piece| text.push_str(piece));
        }
        text
    }
}
