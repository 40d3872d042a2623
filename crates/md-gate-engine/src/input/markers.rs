//! Marker words.

use super::room::Room;
use crate::declare::Charset;
use crate::form::Form;
use crate::hash::stable_hash;

/// No vowels, so that no marker is a word.
const MARKER_LETTERS: &[u8; 16] = b"bcdfghjklmnprstv";

/// The words that find a string's value in the output: short, so that clipping spares them.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Markers {
    /// The whole value in a clean render, and the start of a probe.
    pub head: String,
    /// The end of a probe.
    pub tail: String,
}

impl Markers {
    /// How many strings get words of five letters.
    pub(crate) const SHORT: usize = MARKER_LETTERS.len().pow(3);
    /// How the head of each of those starts.
    pub(crate) const HEAD_START: &str = "zw";
    /// How many get words of their own.
    pub(crate) const DISTINCT: usize = MARKER_LETTERS.len().pow(4);

    /// For a string in `form`, of a field that holds only `charset`.
    pub(super) fn within(
        index: usize,
        charset: Option<&Charset>,
        room: Option<&Room>,
        form: &Form,
    ) -> Self {
        let Some(room) = room else {
            return Self::new(index, charset, usize::MAX);
        };
        let left = room.left(&form.holding(""));
        Self::new(index, room.alphabet.as_ref().or(charset), left)
    }

    /// Whether words of at most `left` characters can be too rare to be on a page by chance.
    pub(super) fn fit(charset: Option<&Charset>, left: usize) -> bool {
        let letters = charset.filter(|it| !it.allows(&ideograph(0, 0)));
        let letters = letters.map_or(usize::MAX, |it| it.letters_and_digits().len());
        left >= 7 || letters.saturating_pow(left as u32) >= 15_000
    }

    /// `left` is how many characters the whole value may have.
    pub(super) fn new(index: usize, charset: Option<&Charset>, left: usize) -> Self {
        let letter = |shift: usize| char::from(MARKER_LETTERS[(index >> shift) % 16]);
        // The longer words have another start, so that none begins with a shorter one.
        let (starts, shifts) = match index < Self::SHORT {
            true => ([Self::HEAD_START, "zx"], &[8, 4, 0][..]),
            false => (["zj", "zk"], &[12, 8, 4, 0][..]),
        };
        let word = |side: usize, needed: usize| {
            let letters = shifts.iter().copied().map(letter);
            let usual: String = starts[side].chars().chain(letters).collect();
            let is_allowed = |word: &str| charset.is_none_or(|it| it.allows(word));
            if let Some(short) = (left < needed).then(|| ideograph(index, side))
                && is_allowed(&short)
            {
                return short;
            }
            match charset.filter(|_| !is_allowed(&usual) || usual.len() > left) {
                None => usual,
                Some(charset) => {
                    let allowed = charset.letters_and_digits();
                    let pick =
                        |salt| allowed[stable_hash(&[salt, &usual]) as usize % allowed.len()];
                    ["1", "2", "3", "4", "5", "6", "7"]
                        .map(pick)
                        .iter()
                        .take(left.max(1))
                        .collect()
                }
            }
        };
        Self {
            head: word(0, 9),
            tail: word(1, 16),
        }
    }
}

/// A word of one character, which leaves a short string room for a probe. No probe or twin has it.
fn ideograph(index: usize, side: usize) -> String {
    let mut all = md_gate_judge::SHORT_MARKERS;
    let count = all.clone().count();
    all.nth((2 * index + side) % count).into_iter().collect()
}

/// One marker in a text.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub(crate) start: usize,
    pub(crate) end: usize,
    pub(crate) string: usize,
    pub(crate) is_tail: bool,
}

/// Finds any number of markers in one pass over a text, in any letter case.
#[derive(Clone, Debug)]
pub(crate) struct Finder {
    /// Each marker as a number, with its index. They are in order.
    words: Vec<(u64, usize)>,
    lengths: Vec<usize>,
    /// By byte, whether a marker starts with it.
    is_first: [bool; 256],
}

impl Finder {
    pub(crate) fn new<'m>(markers: impl Iterator<Item = &'m Markers>) -> Self {
        let markers = markers.flat_map(|Markers { head, tail }| [&**head, &**tail]);
        let (mut lengths, mut is_first) = (Vec::new(), [false; 256]);
        let each = markers.map(str::as_bytes).inspect(|word| {
            lengths.push(word.len());
            is_first[usize::from(word[0].to_ascii_lowercase())] = true;
            is_first[usize::from(word[0].to_ascii_uppercase())] = true;
        });
        let mut words = Vec::from_iter(each.map(as_number).zip(0..));
        words.sort_unstable();
        lengths.sort_unstable();
        lengths.dedup();
        Self {
            words,
            lengths,
            is_first,
        }
    }

    /// In the order of `text`. Glued markers can spell a third one across their seam, which is left out.
    pub(crate) fn find(&self, text: &str) -> Vec<Found> {
        let (bytes, mut found, mut start) = (text.as_bytes(), Vec::new(), 0);
        // A plain loop, as a test's unoptimised build is far slower with an iterator.
        while start < bytes.len() {
            if self.is_first[bytes[start] as usize]
                && let Some(marker) = self.at(bytes, start)
            {
                found.push(marker);
                start = marker.end;
            } else {
                start += 1;
            }
        }
        found
    }

    fn at(&self, bytes: &[u8], start: usize) -> Option<Found> {
        self.lengths.iter().find_map(|length| {
            let word = as_number(bytes.get(start..start + length)?);
            let at = self.words.binary_search_by_key(&word, |it| it.0).ok()?;
            let index = self.words[at].1;
            Some(Found {
                start,
                end: start + length,
                string: index / 2,
                is_tail: index % 2 == 1,
            })
        })
    }
}

/// No marker is longer than eight bytes.
fn as_number(word: &[u8]) -> u64 {
    (word.iter()).fold(0, |number, byte| {
        number << 8 | u64::from(byte.to_ascii_lowercase())
    })
}
