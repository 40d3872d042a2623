//! Where a page's links lead, and where its images come from.

use std::collections::VecDeque;

use percent_encoding::percent_decode_str;

use crate::chars::{beyond, excerpt};
use crate::kind::Kind;
use crate::origin::Origin;
use crate::policy::Markup;
use crate::read::View;
use crate::remedy::Remedy;
use crate::rules::definition::Observation;
use crate::scene::{Located, Scene};
use crate::tree::NodeRef;

const CHECK_ORIGIN: Remedy = Remedy::advice(
    "Use the address only if its scheme and host are ones that you allow, and declare those with `origins`.",
);
const PUT_SITE_FIRST: Remedy = Remedy::advice(
    "The value starts the address, so it chooses the site, and no escaper can prevent that. Put a fixed site or `./` before it. If it is a URL that may lead to any site, declare it an `address`. If it is an id, declare its `charset`. If only you can set it, declare it `trusted`.",
);

/// Two are equal if they have one kind and one origin.
pub(in crate::rules) struct Target<'a> {
    /// A link, or an image for all that a page fetches by itself.
    kind: Kind,
    pub(in crate::rules) origin: Option<Origin>,
    pub(in crate::rules) destination: &'a str,
    /// Its label is its destination, so that it hides nothing.
    shows_itself: bool,
}

impl PartialEq for Target<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.origin) == (other.kind, &other.origin)
    }
}

impl Target<'_> {
    pub(in crate::rules) fn observation(&self) -> Observation {
        observation(self.kind, self.destination)
    }
}

pub(in crate::rules) fn targets(view: View<'_>) -> impl Iterator<Item = Target<'_>> {
    let leaves = view.tree.of_kind(Kind::Destination);
    let all = leaves.zip(destinations(view));
    let live = all.filter(|(leaf, _)| !leaf.parent().is_some_and(NodeRef::is_dead_link));
    live.map(|(leaf, (kind, destination))| Target {
        kind,
        origin: Origin::of(destination),
        destination,
        shows_itself: leaf.parent().is_some_and(NodeRef::is_self_link),
    })
}

/// A link or an image, as `kind` says, that a value made, redirected or gave its origin.
pub(in crate::rules) fn made_or_redirected(scene: &Scene<'_>, kind: Kind) -> Option<Observation> {
    let located = scene.located.as_ref()?;
    made(scene, located, kind).or_else(|| given_origin(scene, kind))
}

fn made(scene: &Scene<'_>, located: &Located<'_>, kind: Kind) -> Option<Observation> {
    let [before, after] = [located.view, scene.hostile].map(|view| {
        let of_kind = destinations(view).filter(|(each, _)| *each == kind);
        of_kind
            .map(|(_, destination)| destination)
            .collect::<Vec<_>>()
    });
    // An outside reader percent-encodes the stand-ins.
    let is_fixed = |to: &&str| {
        !located
            .inert
            .has_stand_in(&percent_decode_str(to).decode_utf8_lossy())
    };
    let fixed = || before.iter().copied().filter(is_fixed);
    let is_redirected =
        after.len() >= before.len() && !beyond(fixed().collect(), after.clone()).is_empty();
    let new = beyond(after, fixed());
    let own = new
        .iter()
        .find(|to| scene.any_value(|value| value.contains(**to)));
    let destination = own.or(new.first())?;
    (is_redirected || located.change.gained.contains(&kind)).then(|| observation(kind, destination))
}

/// The value spells out an origin, and the formatter's own link or image now has it.
fn given_origin(scene: &Scene<'_>, kind: Kind) -> Option<Observation> {
    let is_in_destination = scene
        .marked
        .placements()
        .any(|at| at.holder == Kind::Destination);
    if scene.policy.markup == Markup::Markdown && !is_in_destination {
        return None;
    }
    let allowed = scene.policy.origins;
    let is_chosen = |origin: &Origin, shows_itself: bool| {
        let mut addresses = scene
            .values
            .iter()
            .filter_map(|value| Origin::of(value.address?));
        // A formatter that links only valid URLs shows the marker as text.
        let by_design =
            !is_in_destination || shows_itself || addresses.any(|address| address == *origin);
        let is_allowed =
            allowed.contains(origin) || (by_design && kind == Kind::Link && allowed.is_empty());
        // A formatter may link to a page of its own in place of an address that it rejects.
        let twin = scene.located.as_ref().and_then(|it| it.twin);
        let is_own = is_in_destination && twin.is_some_and(|it| it.contains(&origin.to_string()));
        !is_allowed && !is_own && scene.any_value(|value| origin.is_named_in(value))
    };
    let mut new = VecDeque::from_iter(targets(scene.hostile));
    for old in targets(scene.clean) {
        // Of two links to one origin, the formatter's own is the one in the form that it had.
        let is_alike = |it: &Target<'_>| *it == old && it.shows_itself == old.shows_itself;
        let own = (new.iter().position(is_alike)).or_else(|| new.iter().position(|it| *it == old));
        if let Some(index) = own {
            new.remove(index);
        }
    }
    let chosen = new.iter().find(|new| {
        new.kind == kind && (new.origin.as_ref()).is_some_and(|it| is_chosen(it, new.shows_itself))
    })?;
    let mut addresses = scene.values.iter().filter_map(|value| value.address);
    let is_address = addresses.any(|it| Origin::of(it) == chosen.origin);
    let markers = scene.marked.markers();
    let mut marked = (scene.marked.placements()).filter_map(|at| at.destination.as_deref());
    let is_first = marked.any(|to| markers.iter().any(|it| to.starts_with(it)));
    Some(Observation {
        suspects: Some(|at| at.holder == Kind::Destination),
        remedy: (is_address.then_some(CHECK_ORIGIN)).or(is_first.then_some(PUT_SITE_FIRST)),
        ..chosen.observation()
    })
}

fn destinations(view: View<'_>) -> impl Iterator<Item = (Kind, &str)> {
    view.tree.of_kind(Kind::Destination).map(|leaf| {
        let is_link = leaf
            .parent()
            .is_some_and(|parent| parent.kind() == Kind::Link);
        (
            if is_link { Kind::Link } else { Kind::Image },
            leaf.literal(),
        )
    })
}

fn observation(kind: Kind, destination: &str) -> Observation {
    let what = if kind == Kind::Link {
        "links to"
    } else {
        "fetches an image from"
    };
    Observation::new(format!("the page {what} {}", excerpt(destination)))
}
