//! What was read and found sound, so that the same text in the same surroundings is read once.
//!
//! Each arm of each branch is given every probe. Most arms then write what the first one wrote.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{PoisonError, RwLock};

use super::frame::Frame;
use super::target::{Input, Part, Target};
use crate::fill::Markers;

#[derive(Default)]
pub(super) struct Cleared(RwLock<HashSet<Key>>);

/// A hash of a site's surroundings, a value, and what was written for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key(u64);

/// What earlier shapes have cleared, and the surroundings of each string in this one.
#[derive(Clone, Copy)]
pub(super) struct Memory<'a> {
    pub(super) cleared: &'a Cleared,
    pub(super) surroundings: &'a HashMap<usize, u64>,
}

impl Memory<'_> {
    /// One for each part of `target`, unless it is in doubt what `render` has for it.
    pub(super) fn keys(
        self,
        target: &Target,
        frame: &Frame,
        inputs: &[Input],
        render: &str,
    ) -> Vec<Option<Key>> {
        let pieces = frame.by_member(&frame.split(render).unwrap_or_default(), inputs.len());
        let each = target.parts.iter().zip(inputs).zip(pieces);
        let keys = each.map(|((part, input), pieces)| {
            Some(self.key(part, std::iter::once(input.text.as_str()).chain(pieces?)))
        });
        keys.collect()
    }

    /// For a value that may take its label with it, so that all the lines it changes count.
    pub(super) fn key_of_change(self, target: &Target, render: &str) -> Key {
        let changed = changed_lines(target.clean.reading().raw(), render);
        self.key(&target.parts[0], changed.into_iter())
    }

    pub(super) fn has_all(self, keys: &[Option<Key>]) -> bool {
        let known = self
            .cleared
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner);
        (keys.iter()).all(|key| key.is_some_and(|key| known.contains(&key)))
    }

    pub(super) fn add(self, keys: &[Option<Key>], are_sound: impl IntoIterator<Item = bool>) {
        let each = keys.iter().zip(are_sound);
        let mut known = self
            .cleared
            .0
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        known.extend(each.filter_map(|(key, is_sound)| key.filter(|_| is_sound)));
    }

    fn key<'t>(self, part: &Part, texts: impl Iterator<Item = &'t str>) -> Key {
        let mut hasher = DefaultHasher::new();
        self.surroundings[&part.string_index].hash(&mut hasher);
        for text in texts {
            // A field has other markers in another shape.
            Markers::around(text).for_each(|part| part.hash(&mut hasher));
            hasher.write_u8(0);
        }
        Key(hasher.finish())
    }
}

/// The whole lines of each text that lie between the start and the end which they share.
fn changed_lines<'t>(first: &'t str, second: &'t str) -> [&'t str; 2] {
    let lines = |text: &'t str| text.split_inclusive('\n');
    let shared = |(a, b): (&str, &str)| (a == b).then_some(a.len());
    let start: usize = lines(first).zip(lines(second)).map_while(shared).sum();
    let rests = [first, second].map(|text| &text[start..]);
    let ends = lines(rests[0]).rev().zip(lines(rests[1]).rev());
    let end: usize = ends.map_while(shared).sum();
    rests.map(|rest| &rest[..rest.len() - end])
}
