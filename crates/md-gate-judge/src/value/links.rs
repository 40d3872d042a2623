//! `unsafe-scheme`, `live-image` and `live-link`.

use super::facts::Facts;
use super::syntax::Change;
use super::{Breach, Value};
use crate::chars::excerpt;
use crate::origin::Origin;
use crate::rule::Rule;
use crate::tree::Kind;

#[derive(Clone, PartialEq)]
struct Target<'a> {
    rule: Rule,
    origin: Option<Origin>,
    destination: &'a str,
}

pub(super) fn breach(
    change: &Change<'_>,
    values: &[Value<'_>],
    allowed: &[Origin],
) -> Option<Breach> {
    let mut known = targets(change.base);
    let mut new = targets(change.after);
    let grew = |rule, after: &[Target<'_>], before: &[Target<'_>]| {
        let number = |all: &[Target<'_>]| all.iter().filter(|each| each.rule == rule).count();
        number(after) > number(before)
    };
    let made = [Rule::LiveImage, Rule::LiveLink].map(|rule| (rule, grew(rule, &new, &known)));
    // Set aside the unchanged ones first, so that a message names the one that is new.
    for same_destination in [true, false] {
        new.retain(|target| {
            let counterpart = known.iter().position(|old| {
                (old.rule, &old.origin) == (target.rule, &target.origin)
                    && (!same_destination || old.destination == target.destination)
            });
            counterpart.map(|index| known.swap_remove(index)).is_none()
        });
    }

    let is_chosen = |target: &Target<'_>, origin: &Origin| {
        let is_the_address =
            |value: &Value<'_>| value.address.and_then(Origin::of).as_ref() == Some(origin);
        let by_design = target.rule == Rule::LiveLink
            && allowed.is_empty()
            && values.iter().any(is_the_address);
        !by_design
            && !allowed.contains(origin)
            && values.iter().any(|value| origin.is_named_in(value.text))
    };
    let breaches = new.iter().filter_map(|target| {
        let rule = match &target.origin {
            Some(origin) if origin.is_unsafe() => Rule::UnsafeScheme,
            Some(origin) if is_chosen(target, origin) => target.rule,
            _ if change.consumed.is_some() && made.contains(&(target.rule, true)) => target.rule,
            _ => return None,
        };
        let what = match target.rule {
            Rule::LiveImage => "fetches an image from",
            _ => "links to",
        };
        Some((
            rule,
            format!("the page {what} {}", excerpt(target.destination)),
        ))
    });
    breaches.min_by_key(|(rule, _)| *rule)
}

fn targets<'a>(facts: &Facts<'a>) -> Vec<Target<'a>> {
    let destinations = facts.tree.of_kind(Kind::Destination);
    let target = destinations.map(|leaf| Target {
        rule: match leaf.parent().map(|parent| parent.kind()) {
            Some(Kind::Link) => Rule::LiveLink,
            _ => Rule::LiveImage,
        },
        origin: Origin::of(leaf.literal()),
        destination: leaf.literal(),
    });
    target.collect()
}
