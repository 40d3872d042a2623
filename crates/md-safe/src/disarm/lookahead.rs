//! Searching ahead without searching the same text twice.

/// The next of some bytes in a text. Asked at rising offsets, it reads the text once in all.
pub(super) struct Lookahead<'a> {
    text: &'a [u8],
    targets: &'static [u8],
    /// No target lies in this range, and its end is a target or the end of the text.
    clear: std::ops::RangeInclusive<usize>,
}

impl<'a> Lookahead<'a> {
    pub(super) fn new(text: &'a str, targets: &'static [u8]) -> Self {
        let text = text.as_bytes();
        let clear = text.len()..=text.len();
        Self {
            text,
            targets,
            clear,
        }
    }

    /// The first target at or after `from`, and where it is.
    pub(super) fn from(&mut self, from: usize) -> Option<(usize, u8)> {
        if !self.clear.contains(&from) {
            let rest = self.text.get(from..)?;
            let distance = rest.iter().position(|byte| self.targets.contains(byte));
            self.clear = from..=from + distance.unwrap_or(rest.len());
        }
        let at = *self.clear.end();
        Some((at, *self.text.get(at)?))
    }
}
