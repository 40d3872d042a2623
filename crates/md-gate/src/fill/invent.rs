//! Invents a value from its `Deserialize` implementation.
//!
//! A visitor can be tried only once, so each refusal teaches a lesson (this string is a date,
//! that field name is an alias) and the whole value is made again.

mod access;
mod deserializer;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::{PoisonError, RwLock};

use deserializer::Invent;
use serde::de::DeserializeOwned;

use super::{Fill, Form, Markers};

const USE_SAMPLES: &str =
    "register it with `Formatter::from_samples`, `from_arbitrary` or `from_fn`";

#[derive(Default)]
pub(crate) struct Inventor {
    lessons: RwLock<Lessons>,
}

#[derive(Clone, Default)]
struct Lessons {
    /// By field, an index for [`Form::well_known`].
    forms: BTreeMap<String, usize>,
    /// By struct, the field names that only repeat another.
    aliases: BTreeSet<(&'static str, &'static str)>,
    /// By enum, the variant that ends a recursion.
    exits: BTreeMap<&'static str, usize>,
}

/// One attempt at a value.
struct Attempt<'a, 'f> {
    fill: &'a Fill<'f>,
    lessons: &'a Lessons,
    /// The visitors' types, from the root down.
    enclosing: RefCell<Vec<&'static str>>,
    /// How many of them are past the bound of a recursion.
    past_bound: Cell<usize>,
    /// The path of the last scalar, and whether it was a string. A `try_from` refuses a value
    /// only after it was handed over.
    last_scalar: RefCell<(String, bool)>,
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("{0}")]
    Value(String),
    #[error("`{0}` is given twice")]
    Duplicate(&'static str),
    #[error("`{1}` is an alias")]
    Alias(&'static str, &'static str),
    /// With the innermost enum that may have a way out.
    #[error("its recursion has no end")]
    Endless(Option<&'static str>),
    #[error("serde hides the shape of `{field}` ({cause}); {USE_SAMPLES}")]
    Hidden { field: String, cause: &'static str },
    #[error("it holds more than {} strings; {USE_SAMPLES}", Markers::DISTINCT)]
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

impl Inventor {
    pub(crate) fn invent<T: DeserializeOwned>(&self, fill: &Fill<'_>) -> Result<T, String> {
        let known = self.lessons.read().unwrap_or_else(PoisonError::into_inner);
        if fill.discovery().is_none() {
            return T::deserialize(Invent(&Attempt::new(fill, &known)))
                .map_err(|why| why.to_string());
        }
        // Lessons are kept only if they lead to a value: a wrong guess must not spoil others.
        let mut lessons = known.clone();
        drop(known);
        let mut first_refusals = BTreeMap::new();
        loop {
            let attempt = Attempt::new(fill, &lessons);
            let result = T::deserialize(Invent(&attempt));
            let (field, is_string) = attempt.last_scalar.take();
            match result {
                Ok(value) => {
                    *self.lessons.write().unwrap_or_else(PoisonError::into_inner) = lessons;
                    return Ok(value);
                }
                Err(Refusal::Value(why)) => {
                    let why = first_refusals.entry(field.clone()).or_insert(why);
                    let form = lessons.forms.entry(field.clone()).or_default();
                    *form += 1;
                    if !is_string || Form::well_known(*form, fill.declared).is_none() {
                        return Err(format!(
                            "`{field}` refuses every invented value ({why}); {USE_SAMPLES}"
                        ));
                    }
                }
                Err(Refusal::Alias(owner, name)) if lessons.aliases.insert((owner, name)) => {}
                Err(Refusal::Endless(Some(owner))) => *lessons.exits.entry(owner).or_default() += 1,
                Err(other) => return Err(other.to_string()),
            }
            if let Some(mut discovery) = fill.discovery() {
                discovery.requests.slots.clear();
                discovery.requests.places.clear();
            }
        }
    }
}

impl<'a, 'f> Attempt<'a, 'f> {
    fn new(fill: &'a Fill<'f>, lessons: &'a Lessons) -> Self {
        Self {
            fill,
            lessons,
            enclosing: RefCell::default(),
            past_bound: Cell::new(0),
            last_scalar: RefCell::default(),
        }
    }

    fn string(&self) -> Result<String, Refusal> {
        self.note_scalar(true);
        if (self.fill.discovery())
            .is_some_and(|found| found.requests.slots.len() >= Markers::DISTINCT)
        {
            return Err(Refusal::TooLarge);
        }
        let form = || {
            let index = self
                .lessons
                .forms
                .get(&self.fill.field())
                .copied()
                .unwrap_or(0);
            Form::well_known(index, self.fill.declared).unwrap_or(Form::Text)
        };
        Ok(self.fill.string(form, None))
    }

    /// Small numbers, so that a branch on `count > 0` or `page < pages` is taken both ways.
    fn number(&self) -> u8 {
        self.note_scalar(false);
        [2, 1, 0][self.fill.branch("", &["2", "1", "0"], true)]
    }

    fn note_scalar(&self, is_string: bool) {
        if self.fill.discovery().is_some() {
            self.last_scalar.replace((self.fill.field(), is_string));
        }
    }

    /// Whether options, lists and enums here take their smallest arm.
    fn is_past_bound(&self) -> bool {
        self.past_bound.get() > 0
    }

    /// Fills a struct or an enum. A type is explored in full inside itself once, as children
    /// are often written by other code than their root.
    fn nested<V, T>(&self, inside: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
        const FULL_REPEATS: usize = 2;
        const FULL_DEPTH: usize = 12;
        let name = std::any::type_name::<V>();
        let (repeats, depth) = {
            let enclosing = self.enclosing.borrow();
            (
                enclosing.iter().filter(|each| **each == name).count(),
                enclosing.len(),
            )
        };
        if repeats > FULL_REPEATS + 2 {
            return Err(Refusal::Endless(None));
        }
        let past = usize::from(repeats >= FULL_REPEATS || depth >= FULL_DEPTH);
        self.enclosing.borrow_mut().push(name);
        self.past_bound.update(|count| count + past);
        let result = inside();
        self.past_bound.update(|count| count - past);
        self.enclosing.borrow_mut().pop();
        result
    }
}
