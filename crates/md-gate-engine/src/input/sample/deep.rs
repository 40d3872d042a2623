//! Gives an example that holds a smaller one of its own kind a deep form.

use super::tree::{Item, Member, Sample};
use crate::input::Basis;
use crate::input::branch::{DEEP_LEVELS, DEPTH, DEPTH_ARMS, Size};

/// Adds a branch at each outermost object that recurs.
pub(super) fn add_depth(sample: &mut Sample) {
    if let Some(deep) = deepened(sample) {
        let shallow = std::mem::replace(sample, Sample::Absent);
        let arms = DEPTH_ARMS.into_iter().zip([shallow, deep]);
        *sample = Sample::either(DEPTH, arms, Basis::Large);
        return;
    }
    match sample {
        Sample::Either(_, arms) => arms.iter_mut().for_each(|it| add_depth(&mut it.sample)),
        Sample::List(items, _) => items.iter_mut().for_each(|it| add_depth(&mut it.sample)),
        Sample::Tuple(items) | Sample::Chain(items) => items.iter_mut().for_each(add_depth),
        Sample::Object(members, _) => members.iter_mut().for_each(|it| add_depth(&mut it.value)),
        _ => {}
    }
}

/// `outer` inside itself many times over, down to its own descendant.
fn deepened(outer: &Sample) -> Option<Sample> {
    let Sample::Object(members, size) = outer else {
        return None;
    };
    members.iter().enumerate().find_map(|(index, member)| {
        let name = member.name()?;
        let is_alike = |inner: &[Member]| {
            let has = |members: &[Member], name| members.iter().any(|it| it.name() == name);
            let covers = |a: &[Member], b: &[Member]| {
                b.iter().all(|it| a.iter().any(|x| x.name() == it.name()))
            };
            inner.len().min(members.len()) > 1
                && has(inner, Some(name))
                && (covers(members, inner) || covers(inner, members))
        };
        let around = |inner: &dyn Fn(&Sample) -> Sample| {
            let level = |old: &Sample| Sample::Level(Box::new(inner(old)));
            let value = line_to(&member.value, &is_alike, &level)?;
            let mut members = members.clone();
            members[index].value = value;
            Some(Sample::Object(members, size.clone()))
        };
        (1..DEEP_LEVELS).try_fold(around(&Sample::clone)?, |inner, _| {
            around(&|_| inner.clone())
        })
    })
}

/// `sample` with its first object that `is_alike` replaced, and no branch on the way there.
fn line_to(
    sample: &Sample,
    is_alike: &dyn Fn(&[Member]) -> bool,
    replace: &dyn Fn(&Sample) -> Sample,
) -> Option<Sample> {
    let below = |sample| line_to(sample, is_alike, replace);
    match sample {
        Sample::Object(members, _) if is_alike(members) => Some(replace(sample)),
        Sample::Object(members, size) => members.iter().enumerate().find_map(|(index, member)| {
            let value = below(&member.value)?;
            let mut members = members.clone();
            members[index].value = value;
            Some(Sample::Object(members, size.clone()))
        }),
        Sample::Either(_, arms) => arms.iter().find_map(|arm| below(&arm.sample)),
        Sample::List(items, _) => {
            let only = Item {
                sample: items.iter().find_map(|item| below(&item.sample))?,
                is_repeat: false,
            };
            let size = Size {
                allowed: 1..=1,
                ..Size::ANY
            };
            Some(Sample::List(vec![only], size))
        }
        _ => None,
    }
}
