//! Marker words.

use std::collections::{BTreeSet, HashMap};

use crate::declare::Charset;
use crate::hash::stable_hash;

/// No vowels, so that no marker is a word.
const MARKER_LETTERS: &[u8; 16] = b"bcdfghjklmnprstv";

/// The words that find a string's value in the output: short, so that clipping spares them.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Markers {
    /// The whole value in a clean render, and the start of a probe.
    pub(crate) head: String,
    /// The end of a probe.
    pub(crate) tail: String,
}

impl Markers {
    /// How many strings get words of five letters.
    pub(crate) const SHORT: usize = MARKER_LETTERS.len().pow(3);
    /// How the head of each of those starts.
    pub(crate) const HEAD_START: &str = "zw";
    /// How many get words of their own.
    pub(crate) const DISTINCT: usize = MARKER_LETTERS.len().pow(4);

    /// The parts of `text` around the letters that tell short markers apart.
    pub(crate) fn around(text: &str) -> impl Iterator<Item = &str> {
        let is_marker = |at: &usize| match text.as_bytes().get(*at..at + 5) {
            Some([_, b'w' | b'x', name @ ..]) => name.iter().all(|it| MARKER_LETTERS.contains(it)),
            _ => false,
        };
        let starts = text.bytes().enumerate().filter(|(_, byte)| *byte == b'z');
        let ends = starts.map(|(at, _)| at).filter(is_marker).map(|at| at + 2);
        ends.chain([text.len()]).scan(0, |from, end| {
            let part = &text[*from..end];
            *from = end + 3;
            Some(part)
        })
    }

    pub(super) fn new(index: usize, charset: Option<&Charset>) -> Self {
        let letter = |shift: usize| char::from(MARKER_LETTERS[(index >> shift) % 16]);
        // The longer words have another start, so that none begins with a shorter one.
        let (starts, shifts) = match index < Self::SHORT {
            true => ([Self::HEAD_START, "zx"], &[8, 4, 0][..]),
            false => (["zj", "zk"], &[12, 8, 4, 0][..]),
        };
        let word = |start: &str| {
            let letters = shifts.iter().copied().map(letter);
            let usual: String = start.chars().chain(letters).collect();
            match charset.filter(|charset| !charset.allows(&usual)) {
                None => usual,
                Some(charset) => {
                    let allowed = charset.letters_and_digits();
                    let pick =
                        |salt| allowed[stable_hash(&[salt, &usual]) as usize % allowed.len()];
                    ["1", "2", "3", "4", "5", "6", "7"]
                        .map(pick)
                        .iter()
                        .collect()
                }
            }
        };
        Self {
            head: word(starts[0]),
            tail: word(starts[1]),
        }
    }
}

/// Finds any number of markers in one pass over a text, in any letter case.
pub(crate) struct Finder {
    indexes: HashMap<Vec<u8>, usize>,
    lengths: BTreeSet<usize>,
    is_first_byte: [bool; 256],
}

impl Finder {
    pub(crate) fn new<'m>(markers: impl Iterator<Item = &'m str>) -> Self {
        let words = markers.map(|marker| marker.to_ascii_lowercase().into_bytes());
        let indexes: HashMap<Vec<u8>, usize> = words.zip(0..).collect();
        let mut is_first_byte = [false; 256];
        for word in indexes.keys() {
            is_first_byte[usize::from(word[0])] = true;
            is_first_byte[usize::from(word[0].to_ascii_uppercase())] = true;
        }
        Self {
            lengths: indexes.keys().map(Vec::len).collect(),
            indexes,
            is_first_byte,
        }
    }

    /// The offset and the index of each marker in `text`, in order.
    pub(crate) fn find(&self, text: &str) -> Vec<(usize, usize)> {
        let (bytes, mut found, mut word) = (text.as_bytes(), Vec::new(), Vec::new());
        for (at, byte) in bytes.iter().enumerate() {
            if self.is_first_byte[usize::from(*byte)] {
                for part in self
                    .lengths
                    .iter()
                    .filter_map(|len| bytes.get(at..at + len))
                {
                    part.clone_into(&mut word);
                    word.make_ascii_lowercase();
                    found.extend(self.indexes.get(&word).map(|index| (at, *index)));
                }
            }
        }
        found
    }
}
