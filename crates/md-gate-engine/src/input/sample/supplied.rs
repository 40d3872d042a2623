//! Values that no example has: a key that the code asks for, or text in place of a null.

use super::json::Json;
use super::tree::{Key, Member, Sample, Text};
use crate::hash::stable_hash;
use crate::input::branch::{NUMBERS, Size};
use crate::input::guess::{SUPPLIED, Supply};
use crate::input::{Basis, Fill};

/// What the shape puts at the current path.
pub(super) fn value(fill: &Fill<'_>) -> Option<Sample> {
    let text = || {
        Sample::Text(Text {
            is_untyped: true,
            ..Text::new(None)
        })
    };
    let size = Size {
        basis: Basis::Guess,
        ..Size::ANY
    };
    let supply = fill.arm(|scope| scope.branch(SUPPLIED), |arm| Supply::named(arm?))?;
    Some(match supply {
        Supply::Text => text(),
        Supply::List => Sample::list(vec![text()], &[], size),
        // An empty one would be false in Python. A trace tells objects apart by their keys.
        Supply::Object => {
            let key = Key::Name(format!("q{}", stable_hash(&[&fill.field()]) % 1000));
            let value = Sample::Literal(Json::Bool(true));
            Sample::Object(vec![Member { key, value }], size)
        }
        Supply::Number => Sample::number(NUMBERS[0], std::iter::empty()),
        Supply::Flag => Sample::flag(true, Basis::Guess),
        Supply::Null => Sample::Literal(Json::Null),
    })
}

/// Those that the shape adds to the `known` members of the object at the current path.
pub(super) fn members(fill: &Fill<'_>, known: &[Member]) -> Vec<Member> {
    let path = fill.scope.borrow().branch(".");
    let path = path.strip_prefix('.').unwrap_or(&path);
    fill.mode.with_shape(|shape| {
        let below = shape
            .keys()
            .filter_map(|name| name.strip_prefix(path)?.strip_suffix(SUPPLIED));
        let is_new = |name: &&str| {
            !name.is_empty()
                && !name.contains(['.', '[', '{'])
                && known.iter().all(|it| it.name() != Some(name))
        };
        let member = |name: &str| Member {
            key: Key::Name(name.to_owned()),
            value: Sample::Absent,
        };
        below.filter(is_new).map(member).collect()
    })
}
