//! Marker words.

use crate::declare::Charset;
use crate::hash::stable_hash;

/// No vowels, so that no marker is a word.
const MARKER_LETTERS: &[u8; 16] = b"bcdfghjklmnprstv";

/// The words that find a string's value in the output: short, so that clipping spares them.
#[derive(Clone, Debug)]
pub(crate) struct Markers {
    /// The whole value in a clean render, and the start of a probe.
    pub(crate) head: String,
    /// The end of a probe.
    pub(crate) tail: String,
}

impl Markers {
    /// How many strings get words of their own.
    pub(crate) const DISTINCT: usize = MARKER_LETTERS.len().pow(3);
    pub(crate) const HEAD_START: &str = "zw";

    pub(super) fn new(index: usize, charset: Option<&Charset>) -> Self {
        let letter = |shift: usize| char::from(MARKER_LETTERS[(index >> shift) % 16]);
        let word = |start: &str| {
            let usual: String = start.chars().chain([8, 4, 0].map(letter)).collect();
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
            head: word(Self::HEAD_START),
            tail: word("zx"),
        }
    }
}
