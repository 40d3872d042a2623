//! Where to cut a long text.

use super::Error;

/// Room for a fence's two lines around a few characters that were disarmed.
pub(super) const SHORTEST_POST: usize = 32;

/// How many bytes of `text` to take, with at most `room` characters: up to the end of a paragraph if
/// that is near, and else of a line or a word.
pub(super) fn cut(text: &str, room: usize) -> usize {
    let Some((length, _)) = text.char_indices().nth(room) else {
        return text.len();
    };
    let last = |separator: &str, from: usize| {
        let end = text[..length].rfind(separator)? + separator.len();
        (end > from).then_some(end)
    };
    last("\n\n", length / 2)
        .or_else(|| last("\n", length / 4))
        .or_else(|| last(" ", length / 4))
        .unwrap_or(length)
}

/// The room for the next attempt, after `taken` characters made a post of `length`. At least an
/// eighth goes each time, so that the attempts add up to a constant factor.
pub(super) fn shrunk(taken: usize, length: usize, max_chars: usize) -> Result<usize, Error> {
    let room = (taken - taken.div_ceil(8)).min(taken.saturating_mul(max_chars) / length);
    (taken > 1)
        .then_some(room.max(1))
        .ok_or(Error::PostTooShort { needed: length })
}
