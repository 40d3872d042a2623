//! A template's text and its values.

use std::fmt::{Arguments, Write};
use std::ops::Range;

use md_safe_places::HOLE;

#[derive(Clone, Debug, Default)]
pub struct Page {
    /// The template's own text, with [`HOLE`] for each value.
    pub(super) text: String,
    /// The values, end to end.
    values: String,
    slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    kind: Kind,
    /// Where the value ends in `values`.
    end: usize,
}

/// What a value may keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    Title,
    Lines,
    Body,
}

impl Page {
    pub(super) fn with_capacity(text: usize, values: usize) -> Self {
        Self {
            text: String::with_capacity(text),
            values: String::with_capacity(values * 64),
            slots: Vec::with_capacity(values),
        }
    }

    pub(super) fn push_text(&mut self, text: &str) {
        match text.as_bytes().contains(&HOLE) {
            true => self
                .text
                .push_str(&text.replace(char::from(HOLE), "\u{fffd}")),
            false => self.text.push_str(text),
        }
    }

    pub(super) fn push_value(&mut self, kind: Kind, value: &str) {
        self.push_with(kind, |values| values.push_str(value));
    }

    /// Adds a value. As in `format!`, a `Display` that fails is a bug, and what it wrote stays.
    pub(super) fn push_formatted(&mut self, value: Arguments<'_>) {
        self.push_with(Kind::Text, |values| {
            values.write_fmt(value).unwrap_or_default()
        });
    }

    /// Adds a number as the template's own text.
    pub(super) fn push_formatted_text(&mut self, number: Arguments<'_>) {
        let start = self.text.len();
        self.text.write_fmt(number).unwrap_or_default();
        // A spec may fill with any character.
        if self.text.as_bytes()[start..].contains(&HOLE) {
            let written = self.text.split_off(start);
            self.push_text(&written);
        }
    }

    /// Adds the value that `write` appends. Plain values that touch become one, so that neither
    /// has an unknown neighbour.
    fn push_with(&mut self, kind: Kind, write: impl FnOnce(&mut String)) {
        write(&mut self.values);
        let (end, touches) = (
            self.values.len(),
            self.text.as_bytes().last() == Some(&HOLE),
        );
        match self.slots.last_mut() {
            Some(last) if touches && [last.kind, kind] == [Kind::Text; 2] => last.end = end,
            _ => {
                self.text.push(HOLE.into());
                self.slots.push(Slot { kind, end });
            }
        }
    }

    pub(super) fn push_page(&mut self, other: &Self) {
        // Values that touch may have to become one.
        if self.text.as_bytes().ends_with(&[HOLE]) {
            self.push_range(other, 0..other.text.len(), 0);
            return;
        }
        let start = self.values.len();
        self.slots.extend(other.slots.iter().map(|slot| Slot {
            end: start + slot.end,
            ..*slot
        }));
        self.text.push_str(&other.text);
        self.values.push_str(&other.values);
    }

    /// Adds `range` of another page, whose values start at `index`. Returns the index after them.
    pub(super) fn push_range(
        &mut self,
        other: &Self,
        range: Range<usize>,
        mut index: usize,
    ) -> usize {
        let mut rest = &other.text[range];
        while let Some(at) = rest.bytes().position(|byte| byte == HOLE) {
            self.text.push_str(&rest[..at]);
            self.push_value(other.kind(index), other.value(index));
            (rest, index) = (&rest[at + 1..], index + 1);
        }
        self.text.push_str(rest);
        index
    }

    pub(super) fn count(&self) -> usize {
        self.slots.len()
    }

    /// The bytes of its text and its values.
    pub(super) fn size(&self) -> usize {
        self.text.len() + self.values.len()
    }

    pub(super) fn kind(&self, index: usize) -> Kind {
        self.slots[index].kind
    }

    pub(super) fn value(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |it| self.slots[it].end);
        &self.values[start..self.slots[index].end]
    }

    /// `range` with its values as they are. They start at `index`.
    pub(super) fn filled(&self, range: Range<usize>, mut index: usize) -> String {
        let mut parts = self.text[range].split(char::from(HOLE));
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            filled.extend([self.value(index), part]);
            index += 1;
        }
        filled
    }
}
