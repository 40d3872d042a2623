//! The state of writing one page.

use md_safe_places::{Chars, Hole, Reading};

use super::page::Page;
use crate::target::Site;

pub(super) struct Writer<'a> {
    pub(super) page: &'a Page,
    pub(super) reading: &'a Reading,
    pub(super) site: &'static Site,
    pub(super) out: String,
    /// How much of the page's text has been written or replaced.
    pub(super) copied: usize,
    /// Room for a value and its neighbours.
    pub(super) window: String,
    /// The marks that are idle in the block that starts at this offset.
    pub(super) idle: Option<(usize, Chars)>,
    /// The URL that starts at this offset of the page starts at that one of the output.
    pub(super) url: Option<(usize, usize)>,
}

impl<'a> Writer<'a> {
    pub(super) fn hole(&self, index: usize) -> &'a Hole {
        &self.reading.holes[index]
    }

    /// The site, which in emphasis has to mind stars even if it is a model.
    pub(super) fn site_at(&self, hole: &Hole) -> &'static Site {
        match hole.prose.is_emphasized() {
            true => self.site.in_bold(),
            false => self.site,
        }
    }

    /// Writes the template's text up to `start`, and passes over the rest up to `end`.
    pub(super) fn replace(&mut self, start: usize, end: usize) {
        self.out.push_str(&self.page.text[self.copied..start]);
        self.copied = end;
    }

    /// Starts a line in the containers of `hole`.
    pub(super) fn new_line(&mut self, hole: &Hole, is_blank: bool) {
        let prefix = hole.block.prefix.as_deref().unwrap_or_default();
        self.out.push('\n');
        self.out
            .push_str(if is_blank { prefix.trim_end() } else { prefix });
    }
}
