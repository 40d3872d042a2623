//! One attempt at a value, why it can fail, and what earlier failures taught.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use crate::form::Form;
use crate::input::Part;
use crate::input::branch::{DEEP_LEVELS, DEPTH, DEPTH_ARMS, NUMBERS};
use crate::input::{Basis, Fill, Markers, Requests};

pub(super) const USE_SAMPLES: &str =
    "register it with `Formatter::from_samples`, `from_arbitrary` or `from_fn`";

#[derive(Clone, Default)]
pub(super) struct Lessons {
    /// By field, an index for [`Form::well_known`].
    pub(super) forms: BTreeMap<String, usize>,
    /// By struct, the field names that only repeat another.
    pub(super) aliases: BTreeSet<(&'static str, &'static str)>,
    /// By enum, the variant that ends a recursion.
    pub(super) exits: BTreeMap<&'static str, usize>,
}

/// One attempt at a value.
pub(super) struct Attempt<'a, 'f> {
    pub(super) fill: &'a Fill<'f>,
    pub(super) lessons: &'a Lessons,
    /// The visitors' types from the root down, each with the length of its path.
    pub(super) enclosing: RefCell<Vec<(&'static str, usize)>>,
    /// How many of them are past the bound of a recursion.
    past_bound: Cell<usize>,
    descent: Cell<Descent>,
    /// The path of the last scalar, and whether it was a string. A `try_from` refuses a value
    /// only after it was handed over.
    pub(super) last_scalar: RefCell<(String, bool)>,
}

/// A deep tree has one long line of descent, as a full one would be huge.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Descent {
    NotBegun,
    Going,
    Done,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("{0}")]
    Value(String),
    #[error("`{0}` is given twice")]
    Duplicate(&'static str),
    #[error("`{1}` is an alias")]
    Alias(&'static str, &'static str),
    /// With the innermost enum that may have a way out.
    #[error("its type contains itself with no way to stop, such as an `Option` or a list")]
    Endless(Option<&'static str>),
    #[error("serde hides the shape of `{field}` ({cause}); {USE_SAMPLES}")]
    Hidden { field: String, cause: &'static str },
    #[error("it holds more than {} strings; {USE_SAMPLES}", Markers::SHORT)]
    TooLarge,
}

impl serde::de::Error for Refusal {
    fn custom<T: Display>(message: T) -> Self {
        Self::Value(message.to_string())
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::Duplicate(field)
    }
}

impl<'a, 'f> Attempt<'a, 'f> {
    pub(super) fn new(fill: &'a Fill<'f>, lessons: &'a Lessons) -> Self {
        Self {
            fill,
            lessons,
            enclosing: RefCell::default(),
            past_bound: Cell::new(0),
            descent: Cell::new(Descent::NotBegun),
            last_scalar: RefCell::default(),
        }
    }

    pub(super) fn string(&self) -> Result<String, Refusal> {
        self.note_scalar(true);
        // Only a long list may take it past the short markers.
        let is_full = |requests: &Requests| match requests.shape.is_empty() {
            true => requests.strings.len() >= Markers::SHORT,
            false => requests.strings.len() >= Markers::DISTINCT,
        };
        if (self.fill.discovery()).is_some_and(|found| is_full(&found.requests)) {
            return Err(Refusal::TooLarge);
        }
        let form = || {
            let index = self
                .lessons
                .forms
                .get(&self.fill.field())
                .copied()
                .unwrap_or(0);
            Form::well_known(index, &self.fill.declared.origins).unwrap_or(Form::Text)
        };
        Ok(self.fill.string(form, None))
    }

    /// One of the first `sorts` of [`NUMBERS`].
    pub(super) fn number(&self, sorts: usize) -> f64 {
        self.note_scalar(false);
        let number = self
            .fill
            .number(&NUMBERS[..sorts])
            .parse()
            .unwrap_or_default();
        self.fill.note_part(|| Some(Part::Number(number)));
        number
    }

    pub(super) fn note_scalar(&self, is_string: bool) {
        if self.fill.discovery().is_some() {
            self.last_scalar.replace((self.fill.field(), is_string));
        }
    }

    /// Whether options, lists and enums here take their smallest arm.
    pub(super) fn is_past_bound(&self) -> bool {
        self.past_bound.get() > 0
    }

    /// Fills a struct or an enum. A type is explored in full inside itself once, as children
    /// are often written by other code than their root.
    pub(super) fn nested<V, T>(
        &self,
        inside: impl FnOnce() -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        const FULL_REPEATS: usize = 2;
        const FULL_DEPTH: usize = 12;
        let name = std::any::type_name::<V>();
        let (repeats, depth, second_path) = {
            let enclosing = self.enclosing.borrow();
            let same = enclosing.iter().filter(|(each, _)| *each == name);
            let second_path = same.clone().nth(1).map(|(_, path_len)| *path_len);
            (same.count(), enclosing.len(), second_path)
        };
        if repeats == FULL_REPEATS
            && self.descent.get() == Descent::NotBegun
            && !self.is_past_bound()
        {
            let arms = DEPTH_ARMS.into_iter().map(|arm| (arm, Basis::Large));
            if self.fill.branch(DEPTH, arms) == 1 {
                self.descent.set(Descent::Going);
            }
        }
        let most_repeats = match self.descent.get() {
            Descent::NotBegun => FULL_REPEATS,
            Descent::Going | Descent::Done => DEEP_LEVELS,
        };
        if repeats > most_repeats + 2 {
            return Err(Refusal::Endless(None));
        }
        if repeats >= DEEP_LEVELS {
            self.descent.set(Descent::Done);
        }
        let is_going = self.descent.get() == Descent::Going;
        let past = usize::from(!is_going && (repeats >= FULL_REPEATS || depth >= FULL_DEPTH));
        let here = self.fill.path_len();
        let folded = second_path.filter(|_| self.descent.get() != Descent::NotBegun);
        let path_len = folded.map_or(here, |path_len| path_len.min(here));
        self.enclosing.borrow_mut().push((name, path_len));
        self.past_bound.update(|count| count + past);
        let result = self.fill.folded(path_len, inside);
        self.past_bound.update(|count| count - past);
        self.enclosing.borrow_mut().pop();
        result
    }
}
