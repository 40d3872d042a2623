//! The path from an input's root to the value being filled.

use std::fmt::Write;

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Member(&'a str),
    Item(usize),
    Key(usize),
    Entry(usize),
}

#[derive(Default)]
pub(super) struct Scope {
    /// Such as `rows[].title`.
    field: String,
    /// With positions, such as `rows[]1.title`.
    place: String,
}

/// The lengths to go back to.
pub(super) struct Mark(usize, usize);

impl Scope {
    pub(super) fn enter(&mut self, step: Step<'_>) -> Mark {
        let mark = Mark(self.field.len(), self.place.len());
        let (text, position) = match step {
            Step::Member(name) => {
                if !name.is_empty() && !self.field.is_empty() {
                    self.field.push('.');
                    self.place.push('.');
                }
                (name, None)
            }
            Step::Item(index) => ("[]", Some(index)),
            Step::Key(index) => ("{key}", Some(index)),
            Step::Entry(index) => ("{}", Some(index)),
        };
        self.field.push_str(text);
        self.place.push_str(text);
        if let Some(index) = position {
            let _infallible = write!(self.place, "{index}");
        }
        mark
    }

    pub(super) fn leave(&mut self, Mark(field, place): Mark) {
        self.field.truncate(field);
        self.place.truncate(place);
    }

    pub(super) fn path_len(&self) -> usize {
        self.field.len()
    }

    /// Cuts the field's path, but not the place, and gives what it cut.
    pub(super) fn fold(&mut self, path_len: usize) -> String {
        self.field.split_off(path_len)
    }

    pub(super) fn unfold(&mut self, rest: &str) {
        self.field.push_str(rest);
    }

    pub(super) fn field(&self) -> &str {
        if self.field.is_empty() {
            "."
        } else {
            &self.field
        }
    }

    pub(super) fn place(&self) -> &str {
        &self.place
    }

    /// The position of the item that this lies in, counted from 0 in its innermost list or map.
    pub(super) fn position(&self) -> usize {
        let rest = self.place.rsplit([']', '}']).next().unwrap_or_default();
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next();
        let number = digits.and_then(|it| it.parse().ok()).unwrap_or(0_usize);
        // The entries of a map count from 1.
        let is_entry = self.place[..self.place.len() - rest.len()].ends_with('}');
        number.saturating_sub(is_entry.into())
    }

    /// The position of the item that this lies in, of the list whose branch is called `list`.
    pub(super) fn position_in(&self, list: &str) -> Option<usize> {
        let depth = list.matches("[]").count();
        let rest = self.place.split("[]").nth(depth)?;
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        (digits.parse().ok()).filter(|_| list.ends_with("[]") && self.field.starts_with(list))
    }

    pub(super) fn branch(&self, suffix: &str) -> String {
        match suffix {
            "" => self.field().to_owned(),
            _ => [&self.field, suffix].concat(),
        }
    }
}
