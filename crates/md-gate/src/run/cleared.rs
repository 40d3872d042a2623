//! What was read and found sound, so that the same text in the same surroundings is read once.
//!
//! Each arm of each branch is given every probe. Most arms then write what the first one wrote.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{PoisonError, RwLock};

use crate::fill::Markers;

#[derive(Default)]
pub(super) struct Cleared(RwLock<HashSet<Key>>);

/// A hash of a site's surroundings, a value, and what was written for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key(u64);

impl Key {
    pub(super) fn new<'t>(surroundings: u64, texts: impl Iterator<Item = &'t str>) -> Self {
        let mut hasher = DefaultHasher::new();
        surroundings.hash(&mut hasher);
        for text in texts {
            // A field has other markers in another shape.
            Markers::around(text).for_each(|part| part.hash(&mut hasher));
            hasher.write_u8(0);
        }
        Self(hasher.finish())
    }
}

impl Cleared {
    pub(super) fn has_all(&self, keys: &[Option<Key>]) -> bool {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        keys.iter()
            .all(|key| key.is_some_and(|key| known.contains(&key)))
    }

    pub(super) fn add(&self, keys: impl Iterator<Item = Key>) {
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        known.extend(keys);
    }
}
