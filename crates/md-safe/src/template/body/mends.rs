//! Changes to a body's source.

use std::ops::Range;

#[derive(Default)]
pub(super) struct Mends(Vec<(Range<usize>, String)>);

impl Mends {
    pub(super) fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    /// Writes the ASCII character at `at` as an entity, which shows in HTML and in Markdown alike.
    pub(super) fn escape(&mut self, source: &str, at: usize) {
        match source.as_bytes()[at] {
            b'<' => self.replace(at..at + 1, "&lt;"),
            byte => self.replace(at..at + 1, format!("&#{byte};")),
        }
    }

    /// The changed source, if there is a change. One that overlaps another waits for the next round.
    pub(super) fn apply(mut self, source: &str) -> Option<String> {
        self.0.first()?;
        crate::order::sort(&mut self.0, |(range, _)| [range.start, range.end]);
        let (mut mended, mut copied) = (String::with_capacity(source.len()), 0);
        for (range, text) in self.0 {
            if range.start >= copied {
                mended.extend([&source[copied..range.start], &text]);
                copied = range.end;
            }
        }
        Some(mended + &source[copied..])
    }
}
