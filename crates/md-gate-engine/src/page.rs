//! A shape of the input with its clean render, and the strings in it that can be probed.

use std::sync::Arc;

use md_gate_judge::Reading;

use crate::catalogue::{Position, Probe};
use crate::form::Form;
use crate::input::{Basis, Found, InputString, Markers, Requests, Room};

/// One shape of the input, and its render with nothing hostile in it.
pub(crate) struct Page {
    pub(crate) requests: Arc<Requests>,
    pub(crate) clean: Arc<Reading>,
    /// The weakest of its arms'.
    pub(crate) basis: Basis,
}

/// One string of a page, in one form.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub(crate) string: usize,
    pub(crate) form: Form,
    pub(crate) is_address: bool,
}

/// What one slot is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Input {
    pub(crate) text: String,
    /// `text` is the whole value, whatever the slot's form.
    pub(crate) is_whole: bool,
}

impl Page {
    pub(crate) fn new(requests: Arc<Requests>, clean: Reading, basis: Basis) -> Arc<Self> {
        Arc::new(Self {
            requests,
            clean: Arc::new(clean),
            basis,
        })
    }

    pub(crate) fn string(&self, slot: &Slot) -> &InputString {
        &self.requests.strings[slot.string]
    }

    pub(crate) fn field(&self, slot: &Slot) -> &str {
        &self.string(slot).field
    }

    /// The value that `slot` has while its marker is in it.
    pub(crate) fn marked(&self, slot: &Slot) -> String {
        slot.form.holding(&self.string(slot).markers.head)
    }

    pub(crate) fn markers_in(&self, text: &str) -> Vec<Found> {
        self.requests.markers_in(text)
    }

    /// `text` with each marker replaced by its field's last name, which means more to a reader.
    /// Markers that are part of `input` stay.
    pub(crate) fn unmark(&self, text: &str, input: &str) -> String {
        let (mut unmarked, mut from) = (String::new(), 0);
        for found in self.markers_in(text) {
            let string = &self.requests.strings[found.string];
            if !found.is_tail && found.start >= from && !input.contains(&string.markers.head) {
                unmarked += &text[from..found.start];
                unmarked += string.name().map_or("value", |name| name.trim_matches('_'));
                from = found.end;
            }
        }
        unmarked + &text[from..]
    }
}

impl Slot {
    pub(crate) fn new(string: usize, form: Form) -> Self {
        Self {
            string,
            form,
            is_address: false,
        }
    }

    pub(crate) fn value(&self, input: &Input) -> String {
        match input.is_whole {
            true => input.text.clone(),
            false => self.form.holding(&input.text),
        }
    }

    /// The input that gives this slot exactly `value`.
    pub(crate) fn literal(&self, value: &str) -> Input {
        let content = self.form.content(value);
        Input {
            text: content.unwrap_or(value).to_owned(),
            is_whole: content.is_none(),
        }
    }
}

impl Input {
    pub(crate) fn of(probe: &Probe, markers: &Markers) -> Self {
        Self {
            text: probe.text(markers),
            is_whole: probe.position == Position::Whole,
        }
    }

    /// As [`Input::of`], but padded or cut to the lengths that `slot` allows. The padding follows
    /// the first marker, so the probe's edges stay the value's.
    pub(crate) fn fitted(probe: &Probe, markers: &Markers, slot: &Slot, room: &Room) -> Self {
        let mut input = Self::of(probe, markers);
        if room.lengths == Room::ANY.lengths {
            return input;
        }
        let head = input
            .text
            .find(&markers.head)
            .filter(|_| probe.has_marker());
        let at = head.map_or(input.text.len(), |at| at + markers.head.len());
        input
            .text
            .insert_str(at, &room.padding(&slot.value(&input)));
        // A long probe may be cut short, as it repeats itself.
        let mut excess = (slot.value(&input).chars().count()).saturating_sub(*room.lengths.end());
        if excess > 0 && probe.pieces.len() > 8 {
            let mut shorter = probe.clone();
            while let Some(piece) = shorter.pieces.pop_if(|_| excess > 0) {
                excess = excess.saturating_sub(piece.chars().count());
            }
            return Self::of(&shorter, markers);
        }
        input
    }

    /// The same white space, and a letter for each other character.
    pub(crate) fn twin(&self, marker: &str) -> Self {
        Self {
            text: md_gate_judge::twin_of(&self.text, marker),
            ..*self
        }
    }
}
