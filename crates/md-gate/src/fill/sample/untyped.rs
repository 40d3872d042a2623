//! A command's examples. JSON cannot tell a struct from a map, so no key is lost or renamed
//! unless its object is listed under `maps`, and no null is added.

use std::collections::BTreeSet;

use super::{Json, Key, Member, Sample, Samples, is_probed};
use crate::fill::{Scope, Step};

impl Samples {
    /// Fails with an entry of `maps` that names no object.
    pub(crate) fn of_json<'m>(values: &[Json], maps: &'m [String]) -> Result<Self, &'m str> {
        let mut walk = Walk {
            maps,
            scope: Scope::default(),
            met: BTreeSet::new(),
        };
        let samples = values.iter().map(|value| walk.sample(value)).collect();
        match maps.iter().find(|map| !walk.met.contains(map.as_str())) {
            Some(unmet) => Err(unmet),
            None => Ok(Self::new(samples, true)),
        }
    }
}

struct Walk<'m> {
    maps: &'m [String],
    scope: Scope,
    met: BTreeSet<&'m str>,
}

impl Walk<'_> {
    fn sample(&mut self, value: &Json) -> Sample {
        match value {
            Json::String(text) => Sample::Text(Some(text.clone())),
            Json::Bool(flag) => Sample::Flag(*flag),
            Json::Number(_) => Sample::Literal(value.clone()),
            Json::Array(items) if !items.is_empty() => {
                let each = items.iter().zip(is_probed(items)).map(|(item, is_probed)| {
                    if is_probed {
                        self.at(Step::Item(0), item)
                    } else {
                        Sample::Literal(item.clone())
                    }
                });
                Sample::List(each.collect())
            }
            Json::Null | Json::Array(_) => Sample::Gap(value.clone()),
            Json::Object(members) => {
                let map = self.maps.iter().find(|map| *map == self.scope.field());
                self.met.extend(map.map(String::as_str));
                let each = members.iter().map(|(key, value)| {
                    let (key, step) = match map {
                        Some(_) => (Key::Data(Some(key.clone())), Step::Entry(0)),
                        None => (Key::Name(key.clone()), Step::Member(key)),
                    };
                    Member {
                        key,
                        value: self.at(step, value),
                    }
                });
                match (map, members.is_empty()) {
                    (Some(_), true) => Sample::Gap(value.clone()),
                    _ => Sample::Object(each.collect()),
                }
            }
        }
    }

    fn at(&mut self, step: Step<'_>, value: &Json) -> Sample {
        let mark = self.scope.enter(step);
        let sample = self.sample(value);
        self.scope.leave(mark);
        sample
    }
}
