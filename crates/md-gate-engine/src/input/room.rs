//! What a schema leaves free in a string.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::declare::Charset;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Room {
    /// Of the whole value, in characters.
    pub(crate) lengths: RangeInclusive<usize>,
    /// What a pattern allows in the part that is probed.
    pub(crate) alphabet: Option<Charset>,
    /// The fixed text that ends the value.
    pub(crate) ending: String,
}

impl Default for Room {
    fn default() -> Self {
        Self::ANY.clone()
    }
}

impl Room {
    pub(crate) const ANY: &Self = &Self {
        lengths: 0..=usize::MAX,
        alphabet: None,
        ending: String::new(),
    };

    /// How many characters can be added to `value`.
    pub(crate) fn left(&self, value: &str) -> usize {
        self.lengths.end().saturating_sub(value.chars().count())
    }

    pub(crate) fn holds(&self, value: &str) -> bool {
        self.lengths == Self::ANY.lengths || self.lengths.contains(&value.chars().count())
    }

    /// Whether `text` can go into the part that is probed.
    pub(crate) fn takes(&self, text: &str) -> bool {
        self.left(text) > self.ending.len() && self.alphabet.iter().all(|it| it.allows(text))
    }

    /// The letters that `value` lacks. A blank one gets none, as it would no longer be blank.
    pub(crate) fn padding(&self, value: &str) -> String {
        let least = *self.lengths.start();
        if least == 0 || md_gate_judge::is_blank(value) {
            return String::new();
        }
        let other = (self.alphabet.iter()).filter(|it| !it.allows("x"));
        let letter = other.flat_map(Charset::letters_and_digits).next();
        let missing = least - value.chars().take(least).count();
        std::iter::repeat_n(letter.unwrap_or('x'), missing).collect()
    }

    pub(crate) fn padded<'v>(&self, value: &'v str) -> Cow<'v, str> {
        let padding = self.padding(value);
        if padding.is_empty() {
            return value.into();
        }
        let start = value.strip_suffix(&self.ending).unwrap_or(value);
        [start, &padding, &value[start.len()..]].concat().into()
    }
}
