//! Makes the JSON that a shape asks of an example.

use super::json::Json;
use super::supplied;
use super::tree::{Key, Member, Sample, Text};
use crate::form::Form;
use crate::input::branch::Size;
use crate::input::{Fill, Gap, Part, Step};

impl Text {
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
        fill.room.set(self.room.clone());
        let value = fill.string(form, given);
        let Some(room) = self.room.as_ref().filter(|_| Some(&*value) != given) else {
            return Ok(value);
        };
        let value = room.padded(&value);
        match room.holds(&value) {
            true => Ok(value.into_owned()),
            false => Err("the schema allows no string of that length".to_owned()),
        }
    }
}

impl Sample {
    /// `None` for a member that is left out. `level` is the path length of the outermost level.
    pub(super) fn fill(
        &self,
        fill: &Fill<'_>,
        level: Option<usize>,
    ) -> Result<Option<Json>, String> {
        let supplied = fill.has_supplies.then(|| supplied::value(fill)).flatten();
        let value = supplied.as_ref().unwrap_or(self).fill_own(fill, level)?;
        fill.note_part(|| match value.as_ref()? {
            Json::String(text) => Some(Part::Text(text.clone())),
            Json::Object(members) => Some(Part::Object(
                members.iter().map(|it| it.0.clone()).collect(),
            )),
            other => other.as_f64().map(Part::Number),
        });
        Ok(value)
    }

    fn fill_own(&self, fill: &Fill<'_>, level: Option<usize>) -> Result<Option<Json>, String> {
        Ok(Some(match self {
            Self::Absent => return Ok(None),
            Self::Literal(value) => value.clone(),
            Self::Gap(value) => {
                if let Some(mut discovery) = fill.discovery() {
                    let gap = match value {
                        Json::Array(_) => Gap::List,
                        Json::Object(_) => Gap::Map,
                        _ => Gap::Null,
                    };
                    discovery.requests.gaps.push((fill.field(), gap));
                }
                value.clone()
            }
            Self::Text(text) => Json::String(text.fill(fill)?),
            Self::Number(numbers) => Json::Number(fill.number(numbers)),
            Self::Either(suffix, arms) => {
                let names = arms.iter().map(|arm| (&*arm.name, arm.basis));
                return arms[fill.branch(suffix, names)]
                    .sample
                    .fill_own(fill, level);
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
            Self::Chain(lists) => {
                let mut all = Vec::new();
                for list in lists {
                    all.extend_from_slice(
                        list.fill_own(fill, level)?.unwrap_or(Json::Null).items(),
                    );
                }
                Json::Array(all)
            }
            Self::Object(members, size) => Json::Object(object(members, size, fill, level)?),
            Self::Level(inner) => {
                let path_len = level.unwrap_or_else(|| fill.path_len());
                return fill.folded(path_len, || inner.fill_own(fill, Some(path_len)));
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
    let supplied = match fill.has_supplies {
        true => supplied::members(fill, members),
        false => Vec::new(),
    };
    for Member { key, value } in members.iter().chain(more).chain(&supplied) {
        let value = || value.fill(fill, level);
        let (key, value) = match key {
            Key::Name(name) => (name.clone(), fill.within(Step::Member(name), value)?),
            Key::Data(_) if index == count => continue,
            Key::Data(key) => {
                // A repeated entry needs a key of its own.
                let is_added = index >= entries.len();
                let mut key = key.clone();
                key.given.take_if(|_| is_added);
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
