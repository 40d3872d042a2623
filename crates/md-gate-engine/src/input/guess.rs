//! What a shape may say beyond the arms of an input's own branches. The formatter's code is the
//! only cause to try these.

use serde::{Deserialize, Serialize};

use super::branch::{HELD, INSTEAD, Shape};
use crate::form::Form;

/// Each ends the name under which a shape says something of a field.
pub(super) const FORM: &str = "(form)";
pub(super) const LENGTH: &str = "(length)";
pub(super) const HELD_AT: &str = "(at)";
pub(super) const SHARED: &str = "(shared)";
pub(super) const SUPPLIED: &str = "(as)";

pub(crate) const MOST_CHARACTERS: usize = 200_000;

/// One entry of a shape.
pub(crate) type Guess = (String, String);

/// A kind of value to put at a path, in place of what the samples have there or lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Supply {
    Text,
    List,
    Object,
    Number,
    Flag,
    Null,
}

/// What a string's length is counted in.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Characters,
    Words,
    Lines,
}

/// What an input held at one path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Part {
    Text(String),
    Number(f64),
    List(usize),
    Object(Vec<String>),
}

impl Supply {
    pub(crate) const VALUES: [Self; 5] = [
        Self::Text,
        Self::Object,
        Self::List,
        Self::Number,
        Self::Flag,
    ];

    pub(super) fn named(name: &str) -> Option<Self> {
        let mut all = Self::VALUES.into_iter().chain([Self::Null]);
        all.find(|it| it.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::List => "list",
            Self::Object => "object",
            Self::Number => "number",
            Self::Flag => "flag",
            Self::Null => "null",
        }
    }

    pub(crate) fn at(self, path: &str) -> Guess {
        ([path, SUPPLIED].concat(), self.name().to_owned())
    }
}

impl Unit {
    fn name(self) -> &'static str {
        match self {
            Self::Characters => "characters",
            Self::Words => "words",
            Self::Lines => "lines",
        }
    }

    /// Makes each string of `field` so long.
    pub(crate) fn times(self, count: usize, field: &str) -> Guess {
        ([field, LENGTH].concat(), format!("{count} {}", self.name()))
    }
}

/// Gives every string of `field` this value, and no probe.
pub(crate) fn held(field: &str, literal: &str) -> Guess {
    ([field, HELD].concat(), literal.to_owned())
}

/// Leaves the held value only to the items at `positions`, in the innermost list of `field`.
pub(crate) fn held_at(field: &str, positions: &[usize]) -> Guess {
    let each = Vec::from_iter(positions.iter().map(usize::to_string));
    ([field, HELD_AT].concat(), each.join(" "))
}

/// The fields that `shape` holds in every item, each with its literal.
pub(crate) fn wholly_held(shape: &Shape) -> impl Iterator<Item = (&str, &str)> {
    let each = (shape.iter()).filter_map(|(name, it)| Some((name.strip_suffix(HELD)?, &**it)));
    each.filter(|(field, _)| !shape.contains_key(&[field, HELD_AT].concat()))
}

/// Puts the markers and the probes of `field` between two texts.
pub(crate) fn between(field: &str, before: &str, after: &str) -> Guess {
    ([field, FORM].concat(), [before, "{}", after].concat())
}

/// Makes one string of all those whose fields have the same `name`, so that they stay equal under
/// a probe.
pub(crate) fn shared(field: &str, name: &str) -> Guess {
    ([field, SHARED].concat(), name.to_owned())
}

/// Whether a guess, and not only arms, made `shape`.
pub(crate) fn is_guessed(shape: &Shape) -> bool {
    let is_guess = |name: &String| {
        [HELD, FORM, LENGTH, SHARED, SUPPLIED]
            .iter()
            .any(|it| name.ends_with(it))
    };
    shape.keys().any(is_guess)
}

/// The values that `shape` gives its strings, with a letter in the hole of each form.
pub fn guessed_texts(shape: &Shape) -> impl Iterator<Item = String> {
    let is_text = |name: &String| name.ends_with(HELD) || name.ends_with(FORM);
    let guesses = shape.iter().filter(move |(name, _)| is_text(name));
    guesses.map(|(name, it)| it.replacen("{}", "q", name.ends_with(FORM).into()))
}

pub(crate) fn is_form((name, _): &Guess) -> bool {
    name.ends_with(FORM)
}

pub(crate) fn has_supplies(shape: &Shape) -> bool {
    shape.keys().any(|name| name.ends_with(SUPPLIED))
}

/// The arms and the supplies of `shape` at the paths that `field` lies in.
pub(crate) fn arms_to(shape: &Shape, field: &str) -> Shape {
    let field = &field.replace("{key}", "{}");
    let leads = |name: &str| {
        let path = [SUPPLIED, INSTEAD]
            .iter()
            .find_map(|it| name.strip_suffix(it));
        let path = path.unwrap_or(name).trim_end_matches(['?', '|']);
        matches!(path, "" | ".") || lies_in(field, path)
    };
    let own = shape.iter().filter(|(name, _)| leads(name));
    own.map(|(name, arm)| (name.clone(), arm.clone())).collect()
}

/// Whether `field` is what is at `path`, or a part of that.
pub(crate) fn lies_in(field: &str, path: &str) -> bool {
    (field.strip_prefix(path)).is_some_and(|it| it.is_empty() || it.starts_with(['.', '[', '{']))
}

/// `shape` with `guesses`. Each takes the place of what else was said of its strings.
pub(crate) fn with_guesses(shape: &Shape, guesses: impl IntoIterator<Item = Guess>) -> Shape {
    const OF_STRINGS: [&str; 3] = [HELD, FORM, LENGTH];
    let mut shape = shape.clone();
    for (name, arm) in guesses {
        if let Some(field) = OF_STRINGS.iter().find_map(|it| name.strip_suffix(it)) {
            shape.remove(&[field, HELD].concat());
            shape.remove(&[field, HELD_AT].concat());
        }
        shape.insert(name, arm);
    }
    shape
}

/// The form that `shape` gives the strings of `field` in place of their `own`. Their marker has `marker_length`.
pub(super) fn form_in(
    shape: &Shape,
    field: &str,
    own: &Form,
    marker_length: usize,
) -> Option<Form> {
    let [form, length] = [FORM, LENGTH].map(|it| shape.get(&[field, it].concat()));
    let (before, after) = match form {
        Some(form) => form.split_once("{}")?,
        None => match (length?, own) {
            (_, Form::Address(before)) => (&**before, ""),
            (_, Form::Wrapped { before, after }) => (&**before, &**after),
            _ => ("", ""),
        },
    };
    let filler = length.and_then(|it| filler(it, before.len() + marker_length + after.len()));
    let address = Form::address_like(before).filter(|it| it.holding("") == before);
    let address = address.filter(|_| filler.is_none() && after.is_empty());
    Some(address.unwrap_or_else(|| Form::around(before, &(filler.unwrap_or_default() + after))))
}

/// What makes one word of `written` characters as long as `length` says.
fn filler(length: &str, written: usize) -> Option<String> {
    let (count, unit) = length.split_once(' ')?;
    let count = count.parse::<usize>().ok()?.min(MOST_CHARACTERS);
    Some(match unit {
        // With no space, which would end a link.
        "characters" => "q".repeat(count.saturating_sub(written)),
        "words" => " q".repeat(count.saturating_sub(1)),
        _ => "\nq".repeat(count.saturating_sub(1)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_met_exactly_inside_a_form() {
        for count in [9, 10, 11, 12, 8001] {
            let guesses = [between("a", "v1 ", "!"), Unit::Characters.times(count, "a")];
            let form = form_in(&with_guesses(&Shape::new(), guesses), "a", &Form::Text, 5);
            let value = form.map(|it| it.holding("zwbbb")).unwrap_or_default();
            assert_eq!(value.len(), count);
            assert!(
                value.starts_with("v1 zwbbb") && value.ends_with('!'),
                "{value}"
            );
        }
    }
}
