//! Takes back the edits that mistook the formatter's syntax for the value's.
//!
//! A value that is cut or respelled can look like the marks around it. The mistake shows on the
//! inert page: a value that cannot act has left it with fewer links, say, or with more lists, than
//! the hostile page and every harmless one.

use std::collections::BTreeMap;

use super::edit::{Edit, edited};
use crate::align::Showing;
use crate::chars::is_visible;
use crate::kind::Kind;
use crate::limits::{LimitExceeded, Limits};
use crate::read::Reading;

/// The edits that are still untried after this many pages stay out.
const MOST_READINGS: usize = 48;

/// How many nodes a page has of each kind, with those that are left open apart.
type Counts = BTreeMap<(Kind, bool), usize>;

pub(super) struct Review<'a> {
    hostile: &'a Reading,
    limits: &'a Limits,
    /// Of the other pages.
    usual: Vec<Counts>,
}

impl<'a> Review<'a> {
    /// `None` if `inert` needs none, or if only an outside reader reads it.
    pub(super) fn of(
        inert: &Reading,
        [hostile, clean]: [&'a Reading; 2],
        twin: Option<&str>,
        limits: &'a Limits,
    ) -> Option<Self> {
        inert.views().next()?;
        let mut review = Self {
            hostile,
            limits,
            usual: vec![counts(hostile), counts(clean)],
        };
        // Few pages get this far, which spares the others a parse.
        (review.oddness(inert) > 0).then_some(())?;
        let twin = twin.and_then(|it| Reading::new(it.to_owned(), hostile.syntax(), limits).ok());
        review.usual.extend(twin.as_ref().map(counts));
        (review.oddness(inert) > 0).then_some(review)
    }

    /// For each of `edits`, whether it can be made. The marks of a value that shows whole always can.
    pub(super) fn sound_edits(
        &self,
        edits: &[Edit],
        showings: &[Showing],
    ) -> Result<Vec<bool>, LimitExceeded> {
        let (source, syntax) = (self.hostile.source(), self.hostile.syntax());
        let oddness = |chosen: &[bool]| {
            let made = edits.iter().zip(chosen).filter(|(_, is_made)| **is_made);
            let page = edited(source, made.map(|(edit, _)| edit));
            Ok(self.oddness(&Reading::new(page, syntax, self.limits)?))
        };
        let mut sound = Vec::from_iter(edits.iter().map(|edit| {
            showings[edit.showing].is_whole && source[edit.source.clone()].contains(is_visible)
        }));
        let doubtful = Vec::from_iter((0..edits.len()).filter(|index| !sound[*index]));
        let (mut least, mut waiting) = (oddness(&sound)?, vec![&doubtful[..]]);
        for _ in 0..MOST_READINGS {
            let Some(some) = waiting.pop() else { break };
            let mut more = sound.clone();
            some.iter().for_each(|index| more[*index] = true);
            let reached = oddness(&more)?;
            if reached <= least {
                (sound, least) = (more, reached);
            } else if some.len() > 1 {
                let (first, second) = some.split_at(some.len() / 2);
                waiting.extend([second, first]);
            }
        }
        Ok(sound)
    }

    /// By how many nodes `page` has fewer, or more, than all the others.
    fn oddness(&self, page: &Reading) -> usize {
        let mut own = counts(page);
        for kind in self.usual[0].keys() {
            own.entry(*kind).or_default();
        }
        let each = own.into_iter().map(|(kind, count)| {
            let others = (self.usual.iter()).map(|it| it.get(&kind).copied().unwrap_or(0));
            let (fewest, most) = (others.clone().min(), others.max());
            count.abs_diff(count.clamp(fewest.unwrap_or(0), most.unwrap_or(0)))
        });
        each.sum()
    }
}

fn counts(page: &Reading) -> Counts {
    let (mut counts, nodes) = (Counts::new(), page.reference_tree().nodes());
    for node in nodes.filter(|node| node.kind().is_counted()) {
        *counts.entry((node.kind(), node.is_unclosed())).or_default() += 1;
    }
    counts
}
