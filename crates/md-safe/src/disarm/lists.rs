//! Which list or quote a line is in, as far as all readers agree.

use super::line::{self, Start};
use crate::chars;

/// To marked 0.3, this many blank lines end a list, even inside a fence.
pub(super) const BLANK_LINES_ENDING_LIST: usize = 2;

/// The containers that are open after the lines seen so far.
#[derive(Default)]
pub(super) struct Containers {
    items: Vec<Item>,
    in_quote: bool,
    blank_lines: usize,
    /// To marked 0.3, the blank line after a bare bullet is its content and ends nothing.
    after_bare_bullet: bool,
    /// Readers may differ on what is open, until a blank line and then an unindented one.
    disputed: bool,
}

struct Item {
    bullet_column: usize,
    content_column: usize,
}

impl Containers {
    pub(super) fn are_disputed(&self) -> bool {
        self.disputed
    }

    pub(super) fn are_closed(&self) -> bool {
        self.items.is_empty() && !self.disputed
    }

    /// The column where the innermost item's content starts.
    pub(super) fn content_column(&self) -> usize {
        self.items.last().map_or(0, |item| item.content_column)
    }

    /// Takes in a line. Not every reader counts a line of spaces as blank, so `after_blank` says
    /// whether the line before was empty.
    pub(super) fn advance(&mut self, line: &str, start: &Start<'_>, after_blank: bool) {
        if !start.has_marker() && start.content.is_empty() {
            self.blank_lines += 1;
            return;
        }
        let after_blank = after_blank && !self.after_bare_bullet;
        if std::mem::take(&mut self.blank_lines) >= BLANK_LINES_ENDING_LIST {
            if after_blank && !line.starts_with(chars::is_space) && !self.disputed {
                self.items.clear();
            }
            self.disputed |= !self.items.is_empty();
        }
        let indent = line::indent(line);
        let is_plain_quote = line.starts_with('>') && start.quotes == 1 && start.bullets == 0;
        if after_blank && start.prefix.is_empty() {
            *self = Self::default();
        } else if is_plain_quote && self.items.is_empty() {
            self.in_quote = true;
        } else if start.has_marker() {
            self.disputed |= self.in_quote && !after_blank;
            self.in_quote = false;
            self.disputed |= !self.open_item(indent, start);
        } else {
            // Readers count a tab or a no-break space differently.
            self.disputed |= indent < start.prefix.len() && !self.items.is_empty();
            if after_blank {
                self.close_items_past(indent);
            }
            self.disputed |= self.in_quote || indent < self.content_column();
        }
        self.after_bare_bullet = start.bullets > 0 && start.content.is_empty();
    }

    fn close_items_past(&mut self, indent: usize) {
        while let Some(item) = self.items.pop_if(|item| item.content_column > indent) {
            // To marked 0.3, any indentation past the bullet continues the item.
            self.disputed |= indent > item.bullet_column;
        }
    }

    /// Whether the line opens one item, lined up with a sibling or under its parent's content.
    fn open_item(&mut self, indent: usize, start: &Start<'_>) -> bool {
        let marker = &start.prefix[indent..];
        let after_number = marker.trim_start_matches(|c: char| c.is_ascii_digit());
        let padding = match marker.len() - after_number.len() {
            0 => marker.strip_prefix(['-', '+', '*']),
            1..=9 => after_number.strip_prefix('.'),
            _ => None,
        };
        let mut sibling = None;
        while let Some(item) = self.items.pop_if(|item| item.content_column > indent) {
            sibling = Some(item.bullet_column);
        }
        let is_aligned = match sibling {
            Some(column) => column == indent,
            None if self.items.is_empty() => indent == 0,
            None => indent - self.content_column() < 4,
        };
        self.items.push(Item {
            bullet_column: indent,
            content_column: start.prefix.len(),
        });
        is_aligned && matches!(padding, Some(" " | "  " | "   ")) && !start.content.is_empty()
    }
}
