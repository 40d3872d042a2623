//! Finds in an input the values that a test saw. A test does not tell where they came from.

use serde_json::Value;

use super::{Changes, USUAL_DATES};
use crate::form::{Form, is_numeric};
use crate::input::{Part, held};

impl<'a> Changes<'a> {
    /// Its fields of text, once each.
    pub(crate) fn texts(&self) -> Vec<&'a str> {
        let mut fields =
            Vec::from_iter(self.parts(|it| matches!(it, Part::Text(_))).map(|it| it.0));
        fields.dedup();
        fields
    }

    /// The paths whose value is `value`.
    pub(crate) fn paths_of(&self, value: &Value) -> Vec<&'a str> {
        let is_it = |part: &Part| match (part, value) {
            (Part::Text(own), Value::String(text)) => own == text,
            (Part::Number(own), Value::Number(number)) => Some(*own) == number.as_f64(),
            (Part::List(length), Value::Array(items)) => *length == items.len(),
            (Part::Object(keys), Value::Object(members)) => {
                // A trace has only the first keys of a large object.
                (keys.len() == members.len() || members.len() >= 64)
                    && members.keys().all(|key| keys.contains(key))
            }
            _ => false,
        };
        self.parts(is_it).map(|(path, _)| path).collect()
    }

    /// What follows the date that `field` starts with, if it does.
    pub(super) fn time_after_date(&self, field: &str) -> Option<&'a str> {
        let string = self.base.strings.iter().find(|it| it.field == field)?;
        let (date, time) = string.resting.split_at_checked(USUAL_DATES[0].len())?;
        (is_numeric(date) && date.matches('-').count() == 2).then_some(time)
    }

    /// Whether `text` is a value of the input, or a key of one of its maps.
    pub(crate) fn is_data(&self, text: &str) -> bool {
        !self.base.markers_in(text).is_empty() || !self.paths_of(&text.into()).is_empty()
    }

    /// Whether it takes any text, and not one of a list of values.
    pub(super) fn is_free(&self, field: &str) -> bool {
        self.base.strings.iter().any(|it| it.field == field)
            || self.base.shape.contains_key(&held(field, "").0)
    }

    pub(super) fn takes_form(&self, field: &str) -> bool {
        let mut own = self.base.strings.iter().filter(|it| it.field == field);
        self.declared.wrap(field).is_none()
            && self.is_free(field)
            && !own.any(|it| matches!(it.form, Form::Fixed(_)))
    }

    pub(super) fn allows(&self, field: &str, text: &str) -> bool {
        self.declared
            .charset(field)
            .is_none_or(|it| it.allows(text))
    }

    pub(super) fn fields_with(&self, text: &str) -> Vec<&'a str> {
        let mut fields = Vec::from_iter(self.parts_with(text).into_iter().map(|it| it.0));
        fields.dedup();
        fields
    }

    /// The strings that `text` may have been made from: those that it equals, if there are any.
    pub(super) fn parts_with(&self, text: &str) -> Vec<(&'a str, &'a Part)> {
        let skeleton = |text: &str| {
            text.replace(|c: char| !c.is_alphanumeric(), "")
                .to_lowercase()
        };
        let sought = skeleton(text);
        let those = |is_near: &dyn Fn(&str) -> bool| {
            Vec::from_iter(self.parts(|it| matches!(it, Part::Text(own) if is_near(own))))
        };
        let equal = those(&|own| own == text || (!sought.is_empty() && skeleton(own) == sought));
        match equal.is_empty() && !sought.is_empty() {
            false => equal,
            true => those(&|own| {
                let own = skeleton(own);
                !own.is_empty() && (own.contains(&sought) || sought.contains(&own))
            }),
        }
    }

    /// Those that the test names come first.
    pub(super) fn parts<F: Fn(&Part) -> bool>(
        &self,
        is_wanted: F,
    ) -> std::vec::IntoIter<(&'a str, &'a Part)> {
        let wanted = self.base.parts.iter().filter(|(_, part)| is_wanted(part));
        let mut all = Vec::from_iter(wanted.map(|(path, part)| (path.as_str(), part)));
        all.sort_by_cached_key(|(path, _)| (!self.is_named(path), *path));
        all.into_iter()
    }

    pub(super) fn is_named(&self, path: &str) -> bool {
        let mut words = self
            .source
            .split(|c: char| !(c.is_alphanumeric() || c == '_'));
        let mut names = path.rsplit(|c: char| !(c.is_alphanumeric() || c == '_'));
        (names.find(|name| !name.is_empty()))
            .is_some_and(|it| words.any(|word| spelling(word) == spelling(it)))
    }
}

/// The same for `dueDate` and `due_date`.
fn spelling(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}
