//! The changes that may give a test its other outcome.

use serde_json::Value;

use super::{Change, Changes, MOST_OPTIONS, OTHER_WORD, member};
use crate::input::{EQUAL, MOST_CHARACTERS, Part, Supply, Unit, shared};
use crate::trace::{Operation, Test};

/// For a list that a test may not be about at all.
const MOST_GUESSED_ITEMS: f64 = 200.0;

impl Changes<'_> {
    pub(crate) fn add_for(&mut self, test: &Test) {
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
            (affixes.iter()).for_each(|(before, after)| self.add_affix(field, before, after));
            (affixes.iter())
                .for_each(|(before, after)| self.add_word(field, &[*before, after].concat()));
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

    fn add_supplies(&mut self, value: &Value, supplies: &[Supply]) {
        let strings = self.base.strings.iter();
        let is_typed = |path: &str| strings.clone().any(|it| it.field == path && !it.is_untyped);
        for path in (self.paths_of(value).into_iter()).filter(|it| *it != "." && !is_typed(it)) {
            supplies.iter().for_each(|it| self.add(it.at(path)));
        }
    }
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
