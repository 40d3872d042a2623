//! Changes to an input that may give a test its other outcome.
//!
//! A test tells only the values that it saw. They are found in the input by what they are.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::declare::Declared;
use crate::form::{Form, is_numeric};
use crate::input::{
    Basis, EQUAL, Guess, MIXED, MOST_CHARACTERS, MOST_ITEMS, Part, Requests, SAMPLE, Supply, Unit,
    between, held, shared,
};
use crate::literals::literals;
use crate::pattern;
use crate::trace::{Operation, Test};

/// Takes the arm that a formatter has for every other word.
pub(crate) const OTHER_WORD: &str = "qqqq";
const SITE: &str = "https://site.example/";
/// What a function that cannot be seen into may tell from a plain word.
const USUAL_FORMS: [(&str, &str); 5] = [
    (SITE, ""),
    ("", "@site.example"),
    ("", "\nq"),
    ("Q ", ""),
    ("/q/", ".q"),
];
const USUAL_WORDS: [&str; 6] = ["", "1", "QQQQ", "2030-01-02T03:04:05", "{}", " "];
/// A Saturday long ago, and a Sunday and a Monday far ahead.
const USUAL_DATES: [&str; 3] = ["2000-01-01", "2090-01-01", "2090-01-02"];
const MOST_OPTIONS: usize = 8;
/// For a list that a test may not be about at all.
const MOST_GUESSED_ITEMS: f64 = 200.0;

/// Guesses that are tried together.
pub(crate) type Change = Vec<Guess>;

/// An input, and the changes to try on it. The likeliest come first.
pub(crate) struct Changes<'a> {
    base: &'a Requests,
    declared: &'a Declared,
    /// The words of the test's source, which may name a field.
    words: Vec<String>,
    pub(crate) all: Vec<Change>,
}

impl<'a> Changes<'a> {
    pub(crate) fn new(base: &'a Requests, declared: &'a Declared, source: &str) -> Self {
        let words = source.split(|c: char| !(c.is_alphanumeric() || c == '_'));
        Self {
            base,
            declared,
            words: words.map(spelling).collect(),
            all: Vec::new(),
        }
    }

    pub(super) fn add_for(&mut self, test: &Test) {
        let Test { left, right, .. } = test;
        let texts = || options(right).filter_map(Value::as_str);
        match (test.op, left, right) {
            (Operation::Compare, ..) => self.add_both_ways(left, right),
            (Operation::In, Value::String(sought), Value::String(text)) => {
                self.add_around(text, &[(sought, ""), ("", sought)]);
                self.add_toward_text(sought, text);
            }
            (Operation::In, _, Value::Object(table)) => {
                let keys = table.keys().take(MOST_OPTIONS);
                keys.for_each(|key| self.add_both_ways(left, &key.as_str().into()));
            }
            (Operation::In, ..) => {
                (options(right).take(MOST_OPTIONS)).for_each(|it| self.add_both_ways(left, it));
            }
            (Operation::Lookup, ..) => {
                for key in options(right) {
                    self.add_equal(left, key);
                    self.add_toward(left, key);
                }
            }
            (Operation::Starts, Value::String(text), _) => {
                self.add_around(text, &Vec::from_iter(texts().map(|it| (it, ""))));
            }
            (Operation::Ends, Value::String(text), _) => {
                self.add_around(text, &Vec::from_iter(texts().map(|it| ("", it))));
            }
            (Operation::Matches, Value::String(text), Value::String(pattern)) => {
                for field in self.fields_with(text) {
                    self.add_matches(field, pattern);
                }
            }
            (Operation::Null, ..) => self.add_supplies(left, &[Supply::Null]),
            (Operation::Type, ..) => self.add_supplies(left, &Supply::VALUES),
            (Operation::Truth, Value::String(text), _) => self.add_toward_text(text, ""),
            (Operation::Truth, Value::Number(_) | Value::Array(_), _) => {
                let paths = self.paths_of(left);
                let is_alike = |part: &Part| matches!(part, Part::Number(_)) == left.is_number();
                for (path, part) in self.parts(is_alike).filter(|it| paths.contains(&it.0)) {
                    self.add_number(path, part, f64::from(!test.outcome));
                }
            }
            (Operation::Truth, ..) => self.add_supplies(left, &[Supply::Null]),
            (Operation::Call, ..) => {
                let texts = options(left).filter_map(Value::as_str);
                let fields = Vec::from_iter(texts.flat_map(|it| self.fields_with(it)));
                self.add_usual(&fields);
            }
            _ => {}
        }
        for text in [left, right].into_iter().filter_map(Value::as_str) {
            self.add_toward_text(text, OTHER_WORD);
        }
        self.add_arms(true);
    }

    /// Each other arm, or only those of the branches that the test names.
    pub(super) fn add_arms(&mut self, is_named: bool) {
        for branch in self.base.branches.iter().filter(|it| it.name != SAMPLE) {
            if !is_named || self.is_named(&branch.name) {
                let small = branch
                    .others
                    .iter()
                    .filter(|(_, it)| !is_named || *it != Basis::Large);
                (self.all).extend(small.map(|(arm, _)| vec![(branch.name.clone(), arm.clone())]));
            }
        }
    }

    /// Those of one depth together, as they never lie in each other.
    pub(crate) fn add_mixed_lists(&mut self) {
        let mut by_depth: BTreeMap<usize, Change> = BTreeMap::new();
        for list in self.base.lists() {
            let own = by_depth
                .entry(list.matches([']', '}']).count())
                .or_default();
            own.push((list.clone(), MIXED.to_owned()));
        }
        self.all.extend(by_depth.into_values());
    }

    /// For code that nothing leads to. `source` is the text of its function's conditions.
    pub(super) fn add_blind(&mut self, source: &str) {
        self.add_mixed_lists();
        let numbers = Vec::from_iter(self.parts(|it| matches!(it, Part::Number(_))));
        self.all.push(
            numbers
                .iter()
                .map(|it| (it.0.to_owned(), "0".to_owned()))
                .collect(),
        );
        self.add_arms(false);
        let texts = self.texts();
        for literal in literals([source].into_iter()).iter().take(MOST_OPTIONS) {
            texts
                .iter()
                .for_each(|field| self.add_word(field, &literal.text));
        }
        self.add_usual(&texts);
    }

    /// The forms that a plain word lacks.
    pub(super) fn add_usual(&mut self, fields: &[&str]) {
        for field in fields {
            if let Some(time) = self.time_after_date(field) {
                (USUAL_DATES.iter()).for_each(|date| self.add_word(field, &[date, time].concat()));
            }
            (USUAL_FORMS.iter()).for_each(|(before, after)| self.add_form(field, before, after));
            (USUAL_WORDS.iter()).for_each(|word| self.add_word(field, word));
        }
    }

    pub(crate) fn add_matches(&mut self, field: &str, pattern: &str) {
        let Some(matches) = pattern::matches(pattern) else {
            return self.add_usual(&[field]);
        };
        for (before, after) in &matches.around {
            self.add_form(field, before, after);
        }
        self.add_affixes(field, &[(&matches.whole, ""), ("", &matches.whole)]);
        self.add_word(field, &matches.whole);
    }

    /// Gives the `part` at `path` the value, the count or the length `number`.
    pub(crate) fn add_number(&mut self, path: &str, part: &Part, number: f64) {
        let count = (number >= 0.0 && number.fract() == 0.0).then_some(number as usize);
        match (part, count) {
            (Part::Number(_), _) => self.add((path.to_owned(), number.to_string())),
            (Part::List(_), Some(count @ ..=MOST_ITEMS)) => {
                self.add((below(path, "[]"), count.to_string()));
            }
            (Part::Object(_), Some(count @ ..=MOST_ITEMS))
                if self.base.has_branch(&below(path, "{}")) =>
            {
                self.add((below(path, "{}"), count.to_string()));
            }
            (Part::Text(_), Some(count @ ..5)) => self.add_word(path, &"q".repeat(count)),
            (Part::Text(_), Some(count)) if self.takes_form(path) => {
                self.add(Unit::Characters.times(count, path));
            }
            _ => {}
        }
    }

    /// Its fields of text, once each.
    pub(crate) fn texts(&self) -> Vec<&'a str> {
        let mut fields =
            Vec::from_iter(self.parts(|it| matches!(it, Part::Text(_))).map(|it| it.0));
        fields.dedup();
        fields
    }

    /// The paths whose value is `value`.
    pub(super) fn paths_of(&self, value: &Value) -> Vec<&'a str> {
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
    fn time_after_date(&self, field: &str) -> Option<&'a str> {
        let string = self.base.strings.iter().find(|it| it.field == field)?;
        let (date, time) = string.resting.split_at_checked(USUAL_DATES[0].len())?;
        (is_numeric(date) && date.matches('-').count() == 2).then_some(time)
    }

    fn add(&mut self, guess: Guess) {
        self.all.push(vec![guess]);
    }

    fn add_both_ways(&mut self, left: &Value, right: &Value) {
        self.add_equal(left, right);
        self.add_toward(left, right);
        self.add_toward(right, left);
    }

    /// If both are strings of the input.
    fn add_equal(&mut self, left: &Value, right: &Value) {
        let field = |text: &Value| {
            self.fields_with(text.as_str().filter(|it| self.is_data(it))?)
                .first()
                .copied()
        };
        if let (Some(a), Some(b)) = (field(left), field(right))
            && a != b
        {
            self.all.push(vec![shared(a, a), shared(b, a)]);
        }
    }

    fn add_toward(&mut self, had: &Value, wanted: &Value) {
        match (had, wanted, had.as_f64().zip(wanted.as_f64())) {
            (.., Some((had, wanted))) => self.add_toward_number(had, wanted),
            (Value::String(had), Value::String(wanted), _) => self.add_toward_text(had, wanted),
            (Value::Array(had), Value::Array(wanted), _) if had.len() == wanted.len() => {
                let mut together = Change::new();
                for (had, wanted) in had.iter().zip(wanted).filter(|(a, b)| a != b) {
                    let known = self.all.len();
                    self.add_toward(had, wanted);
                    together.extend(self.all.drain(known..).next().into_iter().flatten());
                }
                self.all.push(together);
            }
            (_, Value::Null, _) => self.add_supplies(had, &[Supply::Null]),
            _ => {}
        }
    }

    fn add_toward_text(&mut self, had: &str, wanted: &str) {
        let lower = had.to_lowercase();
        for (field, part) in self.parts_with(had) {
            let Part::Text(own) = part else { continue };
            let own_lower = own.to_lowercase();
            // The code may test a piece of the value, or the value with text around it.
            if let Some((before, after)) = own.split_once(had).filter(|_| own != had) {
                match (before, after) {
                    ("", _) => self.add_form(field, wanted, ""),
                    (_, "") => self.add_form(field, "", wanted),
                    _ => {}
                }
                self.add_word(field, &[before, wanted, after].concat());
            } else if let Some((before, after)) = had.split_once(own).filter(|_| own != had) {
                let inner = wanted
                    .strip_prefix(before)
                    .and_then(|it| it.strip_suffix(after));
                self.add_word(field, inner.unwrap_or(wanted));
            } else if own_lower == lower && own != had {
                self.add_word(field, &wanted.to_lowercase());
            }
            self.add_word(field, wanted);
        }
        self.add_key_beside(had, wanted);
    }

    fn add_toward_number(&mut self, had: f64, wanted: f64) {
        let near = |number: f64| [number, number + 1.0, number - 1.0];
        for (path, part) in self.parts(|it| size(it) == had) {
            near(wanted)
                .into_iter()
                .for_each(|it| self.add_number(path, part, it));
        }
        // The code may count the items that are alike, and a probe has to keep them so.
        if had == 1.0 && (2.0..100.0).contains(&wanted) {
            for list in self.base.lists().take(MOST_OPTIONS) {
                self.add((list.clone(), format!("{} {EQUAL}", wanted + 1.0)));
            }
        }
        let counts = near(wanted)
            .map(|it| it as usize)
            .into_iter()
            .filter(|it| *it > 1);
        for (path, part) in self.parts(|_| true) {
            let Part::Text(text) = part else { continue };
            let words = (Unit::Words, text.split_whitespace().count());
            for (unit, own) in [(Unit::Lines, text.lines().count()), words] {
                if own as f64 == had && self.takes_form(path) {
                    counts.clone().for_each(|it| self.add(unit.times(it, path)));
                }
            }
        }
        // It may be a sum, a share or a size that some part makes.
        let step = (wanted - had).signum();
        let is_size = (2.0..=MOST_CHARACTERS as f64).contains(&wanted);
        let mut parts = Vec::from_iter(self.parts(|it| is_size || matches!(it, Part::Number(_))));
        // A long list is the dearest to probe.
        parts.sort_by_key(|(_, part)| match part {
            Part::Number(_) => 0,
            Part::Text(_) => 1,
            Part::List(_) | Part::Object(_) => 2,
        });
        for (path, part) in parts {
            let moved = (size(part) + wanted - had).round();
            let scaled = |more: f64| (size(part) * (wanted + more) / had).round();
            let numbers = match part {
                Part::Number(_) => vec![moved + step, moved, scaled(0.0), scaled(step)],
                Part::Text(_) => vec![moved + step],
                Part::List(_) | Part::Object(_) => {
                    let counts = [scaled(step) + step, moved + step].into_iter();
                    counts.filter(|it| *it <= MOST_GUESSED_ITEMS).collect()
                }
            };
            for number in numbers.into_iter().filter(|it| it.is_finite()) {
                self.add_number(path, part, number);
            }
        }
    }

    fn add_around(&mut self, text: &str, affixes: &[(&str, &str)]) {
        for field in self.fields_with(text) {
            self.add_affixes(field, affixes);
        }
        for (before, after) in affixes {
            self.add_key_beside(text, &[before, "q", after].concat());
        }
    }

    /// For code that goes through an object's keys, and tests each.
    fn add_key_beside(&mut self, known: &str, key: &str) {
        let has_known =
            |it: &Part| matches!(it, Part::Object(keys) if keys.iter().any(|it| it == known));
        let is_name = !key.is_empty() && key != OTHER_WORD && !key.contains(['.', '[', '{']);
        for (path, _) in self
            .parts(has_known)
            .filter(|_| is_name && !self.is_data(known))
            .collect::<Vec<_>>()
        {
            self.add(Supply::Text.at(&member(path, key)));
        }
    }

    /// Whether `text` is a value of the input, or a key of one of its maps.
    pub(super) fn is_data(&self, text: &str) -> bool {
        !self.base.markers_in(text).is_empty() || !self.paths_of(&text.into()).is_empty()
    }

    fn add_affixes(&mut self, field: &str, affixes: &[(&str, &str)]) {
        let gap = |c: Option<char>| {
            if c.is_some_and(char::is_alphanumeric) {
                " "
            } else {
                ""
            }
        };
        for (before, after) in affixes {
            match *before {
                "http" | "https" | "https:" | "https://" | "://" => self.add_form(field, SITE, ""),
                "http:" | "http://" => self.add_form(field, &SITE.replacen('s', "", 1), ""),
                // White space at an edge may be trimmed before the test.
                _ if before.starts_with(char::is_whitespace) => {
                    self.add_form(field, &["q", before].concat(), "");
                }
                _ => {}
            }
            let (first, last) = (after.chars().next(), before.chars().last());
            self.add_form(
                field,
                &[before, gap(last)].concat(),
                &[gap(first), after].concat(),
            );
        }
        for (before, after) in affixes {
            self.add_word(field, &[*before, after].concat());
        }
    }

    fn add_form(&mut self, field: &str, before: &str, after: &str) {
        let text = [before, after].concat();
        if !text.is_empty() && self.takes_form(field) && self.allows(field, &text) {
            self.add(between(field, before, after));
        }
    }

    /// As an arm, if the field has a list of values.
    fn add_word(&mut self, field: &str, word: &str) {
        let mut arms = self
            .base
            .branch(field)
            .into_iter()
            .flat_map(|it| &it.others);
        if !self.is_free(field) && arms.any(|(arm, _)| arm == word) {
            self.add((field.to_owned(), word.to_owned()));
        } else if self.is_free(field)
            && self.allows(field, word)
            && self.base.markers_in(word).is_empty()
        {
            self.add(held(field, word));
        }
    }

    /// Whether it takes any text, and not one of a list of values.
    fn is_free(&self, field: &str) -> bool {
        self.base.strings.iter().any(|it| it.field == field)
            || self.base.shape.contains_key(&held(field, "").0)
    }

    fn add_supplies(&mut self, value: &Value, supplies: &[Supply]) {
        let strings = self.base.strings.iter();
        let is_typed = |path: &str| strings.clone().any(|it| it.field == path && !it.is_untyped);
        for path in (self.paths_of(value).into_iter()).filter(|it| *it != "." && !is_typed(it)) {
            supplies.iter().for_each(|it| self.add(it.at(path)));
        }
    }

    fn takes_form(&self, field: &str) -> bool {
        let mut own = self.base.strings.iter().filter(|it| it.field == field);
        self.declared.wrap(field).is_none()
            && self.is_free(field)
            && !own.any(|it| matches!(it.form, Form::Fixed(_)))
    }

    fn allows(&self, field: &str, text: &str) -> bool {
        self.declared
            .charset(field)
            .is_none_or(|it| it.allows(text))
    }

    fn fields_with(&self, text: &str) -> Vec<&'a str> {
        let mut fields = Vec::from_iter(self.parts_with(text).into_iter().map(|it| it.0));
        fields.dedup();
        fields
    }

    /// The strings that `text` may have been made from: those that it equals, if there are any.
    fn parts_with(&self, text: &str) -> Vec<(&'a str, &'a Part)> {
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
    fn parts<F: Fn(&Part) -> bool>(&self, is_wanted: F) -> std::vec::IntoIter<(&'a str, &'a Part)> {
        let wanted = self.base.parts.iter().filter(|(_, part)| is_wanted(part));
        let mut all = Vec::from_iter(wanted.map(|(path, part)| (path.as_str(), part)));
        all.sort_by_cached_key(|(path, _)| (!self.is_named(path), *path));
        all.into_iter()
    }

    fn is_named(&self, path: &str) -> bool {
        let mut names = path.rsplit(|c: char| !(c.is_alphanumeric() || c == '_'));
        (names.find(|name| !name.is_empty())).is_some_and(|it| self.words.contains(&spelling(it)))
    }
}

/// The path of the items or the entries of what is at `path`.
pub(super) fn below(path: &str, step: &str) -> String {
    [if path == "." { "" } else { path }, step].concat()
}

pub(super) fn member(path: &str, key: &str) -> String {
    match path {
        "." => key.to_owned(),
        _ => [path, ".", key].concat(),
    }
}

/// The same for `dueDate` and `due_date`.
fn spelling(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

fn size(part: &Part) -> f64 {
    match part {
        Part::Number(number) => *number,
        Part::Text(text) => text.chars().count() as f64,
        Part::List(length) => *length as f64,
        Part::Object(keys) => keys.len() as f64,
    }
}

/// The items of a list, or else the value itself.
fn options(value: &Value) -> std::slice::Iter<'_, Value> {
    (value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice))
    .iter()
}
