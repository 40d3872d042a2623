//! Says where a value broke a rule, and which of its bytes acted.

use std::cmp::Reverse;
use std::ops::Range;

use crate::align::{Owned, Spelling};
use crate::chars::is_visible;
use crate::clean::Clean;
use crate::context::{Context, Placement};
use crate::inert::{Edit, Inert};
use crate::kind::Kind;
use crate::read::Reading;
use crate::rules::Observation;
use crate::tree::NodeRef;

pub(crate) struct Blame {
    pub(crate) placement: Option<Placement>,
    pub(crate) spans: Vec<Range<usize>>,
    /// The value was cut in the middle of an escape.
    pub(crate) is_cut_escape: bool,
}

impl Blame {
    /// Blames the first value's showing that has most raw marks. `lost` are the stand-ins whose characters the
    /// page does not show.
    pub(crate) fn of(
        clean: &Clean,
        hostile: &Reading,
        inert: Option<&Inert>,
        observation: &Observation,
        lost: &[char],
    ) -> Self {
        let usual = || {
            let suspect = clean
                .placements()
                .find(|at| observation.suspects.is_none_or(|test| test(at)));
            suspect.or_else(|| clean.placements().next()).cloned()
        };
        let first = |inert: &Inert| {
            let is_raw_mark = |it: &&Owned| !it.is_word && it.spelling == Spelling::Raw;
            let own = (inert.showings.iter().enumerate()).filter(|(_, it)| it.value == 0);
            let rawest =
                own.min_by_key(|(_, it)| Reverse(it.owned.iter().filter(is_raw_mark).count()));
            rawest.map(|(index, _)| index)
        };
        let located = inert.filter(|_| observation.suspects.is_none());
        match located.and_then(|inert| Some((inert, first(inert)?))) {
            Some((inert, showing)) => {
                let blame = Self::of_showing(clean, inert, showing, hostile, lost);
                Self {
                    placement: blame.placement.or_else(usual),
                    ..blame
                }
            }
            None => Self {
                placement: usual(),
                spans: observation.spans.clone(),
                is_cut_escape: false,
            },
        }
    }

    pub(crate) fn of_showing(
        clean: &Clean,
        inert: &Inert,
        showing: usize,
        hostile: &Reading,
        lost: &[char],
    ) -> Self {
        // Where even the stand-ins break their construct, they fall into what is around it, or
        // into a bare paragraph.
        let is_meant = |at: &Placement| {
            let is_around = |meant: &Placement| meant.lineage.ends_with(&at.lineage[1..]);
            let has_fallen = at.context == Context::Prose || clean.placements().any(is_around);
            !has_fallen || clean.placements().any(|it| it.context == at.context)
        };
        let own = &inert.showings[showing];
        let last = &own.owned[own.owned.len() - 1];
        let is_half =
            last.spelling == Spelling::Cut || &hostile.source()[last.source.clone()] == "\\";
        Self {
            is_cut_escape: own.is_cut && is_half,
            placement: leaf_of(inert, showing).map(Placement::of).filter(is_meant),
            spans: acting_bytes(inert, showing, hostile, lost),
        }
    }
}

/// The leaf of the inert page that holds the start of a showing.
fn leaf_of(inert: &Inert, showing: usize) -> Option<NodeRef<'_>> {
    let start = |showing: usize| inert.offset_of(inert.showings[showing].source().start);
    let stand_in = |at: usize| inert.reading.source().get(at..)?.chars().next();
    let (at, own) = (start(showing), stand_in(start(showing))?);
    let holders = || {
        inert
            .reading
            .reference_tree()
            .leaves()
            .filter(|leaf| leaf.literal().contains(own))
    };
    // With no positions, the showings of a value are told apart by their order.
    if !inert.reading.reference_tree().has_positions {
        let earlier = (0..showing).filter(|other| stand_in(start(*other)) == Some(own));
        let mut each = holders().flat_map(|leaf| leaf.literal().matches(own).map(move |_| leaf));
        return each.nth(earlier.count());
    }
    let around = holders()
        .map(NodeRef::source_range)
        .filter(|range| range.contains(&at));
    // A reference's destination lies far from its link.
    let Some(range) = around.min_by_key(Range::len) else {
        return holders().find(|leaf| leaf.kind().is_hidden());
    };
    // The leaves of one HTML block or fence share its range.
    let sharing: Vec<NodeRef<'_>> = holders()
        .filter(|leaf| leaf.source_range() == range)
        .collect();
    let earlier = (0..showing)
        .filter(|other| range.contains(&start(*other)))
        .count();
    sharing.get(earlier).or(sharing.last()).copied()
}

/// The marks that left the page, or else the line breaks, or else the spaces and raw marks.
fn acting_bytes(
    inert: &Inert,
    showing: usize,
    hostile: &Reading,
    lost: &[char],
) -> Vec<Range<usize>> {
    let (source, own) = (hostile.source(), inert.showings[showing].source());
    // The marks of an address leave the page too, but as its content.
    let addresses = hostile
        .reference_tree()
        .of_kind(Kind::Destination)
        .filter_map(|leaf| {
            let start = own.start + source[own.clone()].find(leaf.literal())?;
            Some(start..start + leaf.literal().len())
        });
    let addresses: Vec<Range<usize>> = addresses.collect();
    let is_content = |edit: &Edit| addresses.iter().any(|it| it.contains(&edit.source.start));
    let written = |edit: &Edit| &source[edit.source.clone()];
    let is_raw_mark = |edit: &Edit| {
        let meaning = edit.text.chars().next().and_then(|c| inert.meaning(c));
        meaning.is_some_and(|meaning| meaning.spelling == Spelling::Raw)
            && written(edit).starts_with(|c: char| is_visible(c) && !c.is_alphanumeric())
    };
    let tests: [&dyn Fn(&Edit) -> bool; 5] = [
        &|edit| is_raw_mark(edit) && edit.text.contains(lost) && !is_content(edit),
        &|edit| is_raw_mark(edit) && edit.text.contains(lost),
        &|edit| written(edit).contains('\n'),
        &|edit| is_raw_mark(edit) || !written(edit).contains(is_visible),
        &|edit| !written(edit).starts_with(char::is_alphanumeric),
    ];
    let spans = tests.iter().map(|test| {
        let edits = inert
            .edits
            .iter()
            .filter(|edit| edit.showing == showing && test(edit));
        edits.map(|edit| edit.source.clone()).collect::<Vec<_>>()
    });
    spans
        .into_iter()
        .find(|spans| !spans.is_empty())
        .unwrap_or_default()
}
