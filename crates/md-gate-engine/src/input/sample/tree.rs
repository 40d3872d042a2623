//! An example, with what is known about how each part may vary.

use std::collections::HashSet;
use std::sync::Arc;

use super::json::Json;
use crate::form::Form;
use crate::input::branch::{FLAG_ARMS, Size};
use crate::input::{Basis, Room};

#[derive(Clone)]
pub(super) enum Sample {
    Literal(Json),
    /// A null or an empty list, which may stand for strings that no example shows.
    Gap(Json),
    /// The member is left out.
    Absent,
    Text(Text),
    /// The numbers to try, the example's first.
    Number(Vec<String>),
    /// A branch, by the suffix of its name.
    Either(&'static str, Vec<Arm>),
    /// A longer list repeats the items.
    List(Vec<Item>, Size),
    /// A list that never varies. Each position is a field of its own.
    Tuple(Vec<Sample>),
    /// Lists, one after the other.
    Chain(Vec<Sample>),
    /// The size counts the members whose keys are data.
    Object(Vec<Member>, Size),
    /// A level of a deep tree. It has the fields of the outermost such level.
    Level(Box<Sample>),
}

#[derive(Clone)]
pub(super) struct Text {
    /// The example's value, unless that is noise from `arbitrary`.
    pub(super) given: Option<String>,
    /// What a schema's format asks for.
    pub(super) form: Option<Form>,
    pub(super) room: Option<Arc<Room>>,
    pub(super) is_untyped: bool,
}

#[derive(Clone)]
pub(super) struct Arm {
    pub(super) name: String,
    pub(super) basis: Basis,
    pub(super) sample: Sample,
}

#[derive(Clone)]
pub(super) struct Item {
    pub(super) sample: Sample,
    /// It equals an earlier item.
    pub(super) is_repeat: bool,
}

#[derive(Clone)]
pub(super) struct Member {
    pub(super) key: Key,
    pub(super) value: Sample,
}

#[derive(Clone)]
pub(super) enum Key {
    Name(String),
    /// A map's key.
    Data(Text),
}

impl Member {
    pub(super) fn name(&self) -> Option<&str> {
        match &self.key {
            Key::Name(name) => Some(name),
            Key::Data(_) => None,
        }
    }
}

impl Text {
    pub(super) fn new(given: Option<String>) -> Self {
        Self {
            given,
            form: None,
            room: None,
            is_untyped: false,
        }
    }
}

impl Sample {
    pub(super) fn text(given: Option<String>) -> Self {
        Self::Text(Text::new(given))
    }

    /// `arms` is not empty. `basis` is that of all but the first, which is the example's.
    pub(super) fn either(
        suffix: &'static str,
        arms: impl IntoIterator<Item = (impl Into<String>, Self)>,
        basis: Basis,
    ) -> Self {
        let bases = std::iter::once(Basis::Vouched).chain(std::iter::repeat(basis));
        let arms = arms.into_iter().zip(bases);
        let mut arms: Vec<Arm> = (arms.map(|((name, sample), basis)| Arm {
            name: name.into(),
            basis,
            sample,
        }))
        .collect();
        match arms.len() {
            1 => arms.remove(0).sample,
            _ => Self::Either(suffix, arms),
        }
    }

    pub(super) fn flag(given: bool, basis: Basis) -> Self {
        let arm = |flag: bool| {
            (
                FLAG_ARMS[usize::from(!flag)],
                Self::Literal(Json::Bool(flag)),
            )
        };
        Self::either("", [given, !given].map(arm), basis)
    }

    pub(super) fn number<'n>(given: &'n str, others: impl Iterator<Item = &'n str>) -> Self {
        let numbers = std::iter::once(given).chain(others.filter(|other| *other != given));
        Self::Number(numbers.map(str::to_owned).collect())
    }

    /// `written` are the items as the example has them.
    pub(super) fn list(items: Vec<Self>, written: &[Json], size: Size) -> Self {
        let mut seen = HashSet::new();
        let each = items.into_iter().enumerate().map(|(index, sample)| Item {
            sample,
            is_repeat: written.get(index).is_some_and(|item| !seen.insert(item)),
        });
        Self::List(each.collect(), size)
    }
}
