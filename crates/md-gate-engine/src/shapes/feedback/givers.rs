//! A branch that is found in one input can write nothing of the fields which that input lacks. So
//! it is tried again with the arms and the supplies that gave those fields to other inputs.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::input::{InputString, Requests, SAMPLE, Shape, arms_to, has_supplies, lies_in};

/// A field, and whether it is of the items after the first.
type Key = (String, bool);

/// What gave an input a field.
#[derive(Clone)]
pub(super) struct Giver {
    field: String,
    sample: Option<String>,
    arms: Shape,
    has_shown: bool,
}

#[derive(Default)]
pub(super) struct Givers {
    all: BTreeMap<Key, Giver>,
}

impl Givers {
    pub(super) fn note(&mut self, requests: &Requests, output: &str) {
        let shown = requests.markers_in(output).into_iter().map(|it| it.string);
        let shown = HashSet::<usize>::from_iter(shown);
        for (index, string) in requests.strings.iter().enumerate() {
            let is_known = self.all.get(&key(string)).is_some_and(|it| it.has_shown);
            if is_known || (has_supplies(&requests.shape) && self.is_needless(&string.field)) {
                continue;
            }
            let giver = self.all.entry(key(string)).or_insert_with(|| Giver {
                field: string.field.clone(),
                sample: requests.shape.get(SAMPLE).cloned(),
                arms: arms_to(&requests.shape, &string.field),
                has_shown: false,
            });
            giver.has_shown = shown.contains(&index);
        }
    }

    /// The givers of the fields that `base` lacks, in groups that can share an input, the likeliest
    /// first. A supply counts only at one of the paths that its code `asked` for.
    pub(super) fn groups(&self, base: &Requests, asked: &[String]) -> Vec<Vec<Giver>> {
        let own = HashSet::<Key>::from_iter(base.strings.iter().map(key));
        let lacking = self.all.iter().filter(|(key, _)| !own.contains(*key));
        // `user.login` is likelier to be what the code expects than `user`, and that than `user[]`.
        let mut lacking = Vec::from_iter(lacking.rev().map(|(_, giver)| giver.clone()));
        lacking.sort_by_key(|it| (!it.has_shown, it.field.ends_with("[]")));
        let (mut groups, sample) = (Vec::<Vec<Giver>>::new(), base.shape.get(SAMPLE));
        for mut giver in lacking {
            let is_supplied = has_supplies(&giver.arms);
            if is_supplied {
                giver.sample = sample.cloned();
            }
            let is_idle = giver.sample.as_ref() == sample && giver.arms.is_empty();
            let is_unasked = is_supplied && !asked.iter().any(|it| lies_in(&giver.field, it));
            if is_idle || is_unasked || !giver.fits(&base.shape) {
                continue;
            }
            let agrees = |it: &Giver| it.sample == giver.sample && giver.fits(&it.arms);
            match groups.iter_mut().find(|group| group.iter().all(agrees)) {
                Some(group) => group.push(giver),
                None => groups.push(vec![giver]),
            }
        }
        groups
    }

    pub(super) fn drop_needless(&self, group: &mut Vec<Giver>) {
        group.retain(|it| !has_supplies(&it.arms) || !self.is_needless(&it.field));
    }

    /// Where a text has shown, a list or an object in its place shows only by being made a text.
    fn is_needless(&self, field: &str) -> bool {
        let mut shown = self.all.values().filter(|it| it.has_shown);
        shown.any(|it| it.field != field && lies_in(field, &it.field))
    }
}

impl Giver {
    fn fits(&self, shape: &Shape) -> bool {
        (self.arms.iter()).all(|(branch, arm)| shape.get(branch).is_none_or(|it| it == arm))
    }
}

pub(super) fn fields(group: &[Giver]) -> BTreeSet<String> {
    group.iter().map(|it| it.field.clone()).collect()
}

/// `shape` with the fields of `group`.
pub(super) fn given(shape: &Shape, group: &[Giver]) -> Shape {
    let mut shape = shape.clone();
    shape.remove(SAMPLE);
    for giver in group {
        shape.extend(giver.sample.clone().map(|it| (SAMPLE.to_owned(), it)));
        shape.extend(giver.arms.clone());
    }
    shape
}

fn key(string: &InputString) -> Key {
    (string.field.clone(), string.position > 0)
}
