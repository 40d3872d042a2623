//! Changes to a template's own text.

use std::ops::Range;

use md_safe_places::HOLE;

use super::page::{Kind, Page};

#[derive(Default)]
pub(super) struct Edits(Vec<Edit>);

#[derive(PartialEq)]
struct Edit {
    range: Range<usize>,
    text: String,
    /// A value to put after the text.
    value: Option<String>,
}

impl Edits {
    /// Puts `text` in place of `range`, and of the values in it.
    pub(super) fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        let (text, value) = (text.into(), None);
        self.0.push(Edit { range, text, value });
    }

    /// Puts `text` and a new value in place of `range`.
    pub(super) fn replace_value(&mut self, range: Range<usize>, text: &str, value: &str) {
        let (text, value) = (text.into(), Some(value.into()));
        self.0.push(Edit { range, text, value });
    }

    /// The changed page, if there is a change. Of edits that overlap, the first wins.
    pub(super) fn apply(mut self, page: &Page) -> Option<Page> {
        self.0.first()?;
        crate::order::sort(&mut self.0, |it| [it.range.start, it.range.end]);
        self.0.dedup();
        let mut changed = Page::with_capacity(page.text.len(), page.count());
        let (mut copied, mut index) = (0, 0);
        for Edit { range, text, value } in self.0 {
            if range.start >= copied {
                index = changed.push_range(page, copied..range.start, index);
                changed.push_text(&text);
                if let Some(value) = value {
                    changed.push_value(Kind::Text, &value);
                }
                copied = range.end;
                index += page.text[range].bytes().filter(|&it| it == HOLE).count();
            }
        }
        changed.push_range(page, copied..page.text.len(), index);
        Some(changed)
    }
}
