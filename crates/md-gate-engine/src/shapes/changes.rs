//! Changes to an input that may take it down another branch.

mod for_tests;
mod lookup;

use std::collections::BTreeMap;

use crate::declare::Declared;
use crate::input::{Basis, Guess, MIXED, MOST_ITEMS, Part, Requests, SAMPLE, Unit, between, held};
use crate::literals::literals;
use crate::pattern::Pattern;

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
const MOST_PLACES: usize = 5;

/// Guesses that are tried together.
pub(crate) type Change = Vec<Guess>;

/// An input, and the changes to try on it. The likeliest come first.
pub(crate) struct Changes<'a> {
    base: &'a Requests,
    declared: &'a Declared,
    /// The text of the test, which may name a field.
    source: &'a str,
    pub(crate) all: Vec<Change>,
}

impl<'a> Changes<'a> {
    pub(crate) fn new(base: &'a Requests, declared: &'a Declared, source: &'a str) -> Self {
        Self {
            base,
            declared,
            source,
            all: Vec::new(),
        }
    }

    /// Each other arm, or only those of the branches that the test names.
    pub(crate) fn add_arms(&mut self, is_named: bool) {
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
    pub(crate) fn add_any(&mut self, source: &str) {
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
    pub(crate) fn add_usual(&mut self, fields: &[&str]) {
        for field in fields {
            if let Some(time) = self.time_after_date(field) {
                (USUAL_DATES.iter()).for_each(|date| self.add_word(field, &[date, time].concat()));
            }
            (USUAL_FORMS.iter()).for_each(|(before, after)| self.add_form(field, before, after));
            (USUAL_WORDS.iter()).for_each(|word| self.add_word(field, word));
        }
    }

    pub(crate) fn add_matches(&mut self, field: &str, pattern: &str) {
        // Python's name for the end of the text.
        let Some(pattern) = Pattern::parse(&pattern.replace("\\Z", "\\z")) else {
            return self.add_usual(&[field]);
        };
        let mut places = pattern.parts();
        places.retain(|it| it.takes_marks());
        for place in places.iter().take(MOST_PLACES) {
            match place.characters {
                Some(_) => self.add_form(field, &place.before, &place.after),
                None => self.add_affix(field, &place.before, &place.after),
            }
        }
        self.add_word(field, &pattern.example());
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

    fn add(&mut self, guess: Guess) {
        self.all.push(vec![guess]);
    }

    /// As a form, with a space between a word of it and the marker.
    fn add_affix(&mut self, field: &str, before: &str, after: &str) {
        match before {
            "http" | "https" | "https:" | "https://" | "://" => self.add_form(field, SITE, ""),
            "http:" | "http://" => self.add_form(field, &SITE.replacen('s', "", 1), ""),
            // White space at an edge may be trimmed before the test.
            _ if before.starts_with(char::is_whitespace) => {
                self.add_form(field, &["q", before].concat(), "");
            }
            _ => {}
        }
        let gap = |c: Option<char>| {
            if c.is_some_and(char::is_alphanumeric) {
                " "
            } else {
                ""
            }
        };
        let (first, last) = (after.chars().next(), before.chars().last());
        self.add_form(
            field,
            &[before, gap(last)].concat(),
            &[gap(first), after].concat(),
        );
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
}

/// The path of the items or the entries of what is at `path`.
pub(crate) fn below(path: &str, step: &str) -> String {
    [if path == "." { "" } else { path }, step].concat()
}

pub(crate) fn member(path: &str, key: &str) -> String {
    match path {
        "." => key.to_owned(),
        _ => [path, ".", key].concat(),
    }
}
