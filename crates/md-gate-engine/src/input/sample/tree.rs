//! An example, with what is known about how each part may vary.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::json::Json;
use crate::form::Form;
use crate::input::branch::{FLAG_ARMS, Size};
use crate::input::{Basis, Fill, Step};

#[derive(Clone)]
pub(super) enum Sample {
    Literal(Json),
    /// A null or an empty list, which may stand for strings that no example shows.
    Gap(Json),
    /// The member is left out.
    Absent,
    Text(Text),
    /// A branch, by the suffix of its name.
    Either(&'static str, Vec<Arm>),
    /// A longer list repeats the items.
    List(Vec<Item>, Size),
    /// A list that never varies. Each position is a field of its own.
    Tuple(Vec<Sample>),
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
    /// In characters.
    pub(super) lengths: RangeInclusive<usize>,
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
    /// A map's key, as in [`Text::given`].
    Data(Option<String>),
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
            lengths: 0..=usize::MAX,
            is_untyped: false,
        }
    }

    fn fill(&self, fill: &Fill<'_>) -> Result<String, String> {
        let given = self.given.as_deref();
        let like_given = || given.and_then(Form::address_like);
        let form = || match &self.form {
            Some(Form::Address(_)) => {
                like_given().unwrap_or_else(|| Form::address(&fill.declared.origins))
            }
            Some(form) => form.clone(),
            None => like_given().unwrap_or(Form::Text),
        };
        fill.is_untyped.set(self.is_untyped);
        let value = fill.string(form, given);
        let is_free = self.lengths == (0..=usize::MAX) || Some(&*value) == given;
        match is_free || self.lengths.contains(&value.chars().count()) {
            true => Ok(value),
            false => Err("the schema allows no string of that length".to_owned()),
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
        let arm = |text: &'n str| (text, Self::Literal(Json::Number(text.to_owned())));
        Self::either("", numbers.map(arm), Basis::Guess)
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

    /// `None` for a member that is left out. `level` is the path length of the outermost level.
    pub(super) fn fill(
        &self,
        fill: &Fill<'_>,
        level: Option<usize>,
    ) -> Result<Option<Json>, String> {
        Ok(Some(match self {
            Self::Absent => return Ok(None),
            Self::Literal(value) => value.clone(),
            Self::Gap(value) => {
                if let Some(mut discovery) = fill.discovery() {
                    discovery.requests.gaps.push(fill.field());
                }
                value.clone()
            }
            Self::Text(text) => Json::String(text.fill(fill)?),
            Self::Either(suffix, arms) => {
                let names = arms.iter().map(|arm| (&*arm.name, arm.basis));
                return arms[fill.branch(suffix, names)].sample.fill(fill, level);
            }
            Self::List(items, size) => {
                let (length, mut list) = (fill.length("[]", size), Vec::new());
                for index in 0..length.count {
                    let position = length.position(index);
                    let item = &items[position % items.len()];
                    let is_repeat =
                        length.is_inner(index) && (item.is_repeat || index >= items.len());
                    let value = || item.sample.fill(fill, level);
                    list.extend(fill.item(Step::Item(position), is_repeat, value)?);
                }
                Json::Array(list)
            }
            Self::Tuple(items) => {
                let mut list = Vec::new();
                for (index, item) in items.iter().enumerate() {
                    let value = || item.fill(fill, level);
                    list.extend(fill.within(Step::Member(&index.to_string()), value)?);
                }
                Json::Array(list)
            }
            Self::Object(members, size) => Json::Object(object(members, size, fill, level)?),
            Self::Level(inner) => {
                let path_len = level.unwrap_or_else(|| fill.path_len());
                return fill.folded(path_len, || inner.fill(fill, Some(path_len)));
            }
        }))
    }
}

fn object(
    members: &[Member],
    size: &Size,
    fill: &Fill<'_>,
    level: Option<usize>,
) -> Result<Vec<(String, Json)>, String> {
    let entries: Vec<&Member> = members.iter().filter(|it| it.name().is_none()).collect();
    let length = (!entries.is_empty()).then(|| fill.length("{}", size));
    let count = length.map_or(0, |length| length.count);
    let more = entries.iter().copied().cycle();
    let more = more.take(count.saturating_sub(entries.len()));
    let (mut object, mut index) = (Vec::with_capacity(members.len()), 0);
    for Member { key, value } in members.iter().chain(more) {
        let value = || value.fill(fill, level);
        let (key, value) = match key {
            Key::Name(name) => (name.clone(), fill.within(Step::Member(name), value)?),
            Key::Data(_) if index == count => continue,
            Key::Data(given) => {
                // A repeated entry needs a key of its own.
                let is_added = index >= entries.len();
                let key = Text::new(given.clone().filter(|_| !is_added));
                let is_repeat = is_added && length.is_some_and(|length| length.is_inner(index));
                index += 1;
                (
                    fill.item(Step::Key(index), is_repeat, || key.fill(fill))?,
                    fill.item(Step::Entry(index), is_repeat, value)?,
                )
            }
        };
        object.extend(value.map(|value| (key, value)));
    }
    Ok(object)
}
