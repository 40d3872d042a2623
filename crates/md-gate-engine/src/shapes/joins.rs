//! Fields that show only while they are equal, as an id does that is looked up in a list.
//!
//! A marker in one of them matches nothing, so they are made one string, and probed together.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::guessed;
use crate::classes::showings::{Seen, Tried, page_text, skeleton};
use crate::input::{shared, with_guesses};
use crate::page::{Page, Slot};
use crate::run::{Run, Stop};

#[derive(Default)]
pub(crate) struct Joins {
    /// For each joined field, the one under whose name it is probed.
    pub(crate) leaders: BTreeMap<String, String>,
    tried: HashSet<String>,
}

impl Joins {
    /// A page for each new group of fields that `page` has equal, and that show when they stay so.
    pub(crate) fn pages(
        &mut self,
        run: &Run<'_>,
        page: &Page,
        own: &[Tried],
    ) -> Result<Vec<Arc<Page>>, Stop> {
        let mut pages = Vec::new();
        for (slot, seen) in own {
            let string = page.string(slot);
            if !matches!(seen, Seen::Steers { .. })
                || !string.is_sampled
                || self.leaders.contains_key(&string.field)
            {
                continue;
            }
            let equal = (page.requests.strings.iter()).filter(|it| it.resting == string.resting);
            let fields = BTreeSet::from_iter(equal.map(|it| &it.field));
            if fields.len() < 2 || !self.tried.insert(string.field.clone()) {
                continue;
            }
            let guesses = fields.iter().map(|it| shared(it, &string.field));
            let (_, Some(joined)) = guessed(run, &with_guesses(&page.requests.shape, guesses))?
            else {
                continue;
            };
            let strings = &joined.requests.strings;
            let Some(index) = strings.iter().position(|it| fields.contains(&it.field)) else {
                continue;
            };
            if shows_in_full(run, &joined, &Slot::new(index, strings[index].form.clone()))? {
                let leader = &strings[index].field;
                (self.leaders).extend(fields.into_iter().map(|it| (it.clone(), leader.clone())));
                pages.push(joined);
            }
        }
        Ok(pages)
    }
}

/// Whether a marker takes the place of the slot's value everywhere, and changes no other text.
fn shows_in_full(run: &Run<'_>, page: &Page, slot: &Slot) -> Result<bool, Stop> {
    let marked = page.marked(slot);
    let answer = run.render(&page.requests, vec![(slot.string, marked.clone())])?;
    let Some(output) = answer.markdown() else {
        return Ok(false);
    };
    let [text, clean] = [&run.read(output)?, &page.clean].map(|it| skeleton(&page_text(it)));
    let [marked, resting] = [&marked, &page.string(slot).resting].map(|it| skeleton(it));
    Ok(text.contains(&marked) && text.replace(&marked, &resting) == clean)
}
