//! What the audit knows of an expression's value.

use super::hole::Content;
use super::text::{Piece, Text};
use crate::index::TypeId;
use std::rc::Rc;

/// Tuples of tuples can double in size with each `let`.
const MAX_PARTS: usize = 128;

#[derive(Clone, Default)]
pub(super) enum Value {
    /// No value: `None`, `()`, or an expression that never finishes.
    #[default]
    Nothing,
    /// A number, a flag or a time.
    Plain(Plain),
    Text(Text),
    /// The characters of a text. They are still that text until code looks at them one by one.
    Chars(Text),
    /// Any number of one thing: a collection, an iterator, an `Option` or a `Result`.
    Items(Rc<Items>),
    /// Keys and values.
    Map(Rc<[Value; 2]>),
    Tuple(Rc<[Value]>),
    /// A struct or enum of the audited source.
    Record(TypeId),
    /// A closure, and how many locals it can see.
    Closure(Rc<syn::ExprClosure>, usize),
    /// A function, by its resolved path.
    Function(Rc<str>),
    /// md-safe's `Card`, `Table` or `DynTable`.
    Builder,
    /// md-safe's `Escaper`.
    Escaper,
    Stdout,
    Stderr,
    Unknown,
}

/// The house-style rules tell these apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Plain {
    Flag,
    Instant,
    Other,
}

pub(super) struct Items {
    pub(super) element: Value,
    /// The text of the elements in order, each with a [`Piece::Separator`], where that is known.
    pub(super) sequence: Option<Text>,
}

impl Value {
    pub(super) const PLAIN: Self = Self::Plain(Plain::Other);

    pub(super) fn items(element: Self) -> Self {
        Self::Items(Rc::new(Items {
            element,
            sequence: None,
        }))
    }

    pub(super) fn list(element: Self, sequence: Option<Text>) -> Self {
        Self::Items(Rc::new(Items { element, sequence }))
    }

    pub(super) fn pair(first: Self, second: Self) -> Self {
        Self::Tuple(Rc::new([first, second]))
    }

    pub(super) fn text(text: impl Into<Text>) -> Self {
        Self::Text(text.into())
    }

    /// What iterating over it yields.
    pub(super) fn element(&self) -> Self {
        match self {
            Self::Items(items) => items.element.clone(),
            Self::Map(entry) => Self::Tuple(entry.clone()),
            Self::Nothing | Self::Plain(_) => self.clone(),
            _ => Self::Unknown,
        }
    }

    /// What `?` or `unwrap` gives. Wrappers such as a lock are not modelled, and unwrap to themselves.
    pub(super) fn unwrapped(&self) -> Self {
        match self {
            Self::Items(items) => items.element.clone(),
            _ => self.clone(),
        }
    }

    /// A part of a tuple.
    pub(super) fn part(&self, at: usize) -> Self {
        match self {
            Self::Tuple(parts) => parts.get(at).cloned().unwrap_or(Self::Unknown),
            Self::Nothing | Self::Plain(_) => self.clone(),
            _ => Self::Unknown,
        }
    }

    /// One of `values`.
    pub(super) fn either(values: impl IntoIterator<Item = Self>) -> Self {
        Self::one_of(values.into_iter().collect())
    }

    fn one_of(mut values: Vec<Self>) -> Self {
        values.retain(|value| !matches!(value, Self::Nothing));
        let all = |test: fn(&Self) -> bool| values.iter().all(test);
        let mut known = values
            .iter()
            .filter(|value| !matches!(value, Self::Unknown));
        match (&values[..], known.next()) {
            ([], _) => Self::Nothing,
            ([only], _) => only.clone(),
            _ if values.iter().any(|value| matches!(value, Self::Text(_))) => Self::Text(
                Text::either(&values.iter().map(Self::as_text).collect::<Vec<_>>()),
            ),
            (_, Some(Self::Items(_))) => {
                let sequences: Option<Vec<_>> = values.iter().map(Self::sequence).collect();
                Self::list(
                    Self::either(values.iter().map(Self::element)),
                    sequences.map(|texts| Text::either(&texts)),
                )
            }
            (_, Some(Self::Tuple(first))) => Self::Tuple(
                (0..first.len())
                    .map(|at| Self::either(values.iter().map(|value| value.part(at))))
                    .collect(),
            ),
            (_, Some(Self::Map(_))) => {
                Self::Map(Rc::new([0, 1].map(|at| {
                    Self::either(values.iter().map(|map| map.element().part(at)))
                })))
            }
            // The branches of an expression have one type, so one known branch gives it.
            (_, Some(first @ Self::Record(ty)))
                if known.all(|other| matches!(other, Self::Record(other) if other == ty)) =>
            {
                first.clone()
            }
            _ if all(|value| matches!(value, Self::Plain(_))) => Self::PLAIN,
            _ if all(|value| matches!(value, Self::Builder)) => Self::Builder,
            _ if all(|value| matches!(value, Self::Escaper)) => Self::Escaper,
            _ => Self::Unknown,
        }
    }

    pub(super) fn sequence(&self) -> Option<Text> {
        match self {
            Self::Items(items) => items.sequence.clone(),
            _ => None,
        }
    }

    /// Its text, short of calling a `Display` implementation.
    pub(super) fn as_text(&self) -> Text {
        match self {
            Self::Nothing => Text::default(),
            Self::Plain(Plain::Other) => Content::Plain.into(),
            Self::Plain(Plain::Flag) => Content::Flag.into(),
            Self::Plain(Plain::Instant) => Content::Instant.into(),
            Self::Text(text) | Self::Chars(text) => text.clone(),
            Self::Items(items) => match &items.sequence {
                Some(sequence) => sequence.joined(&Text::default()),
                None => items.element.as_text(),
            },
            Self::Builder => Text::from(Content::Unknown).escaped(crate::escaper::Escape::Builder),
            _ => Content::Unknown.into(),
        }
    }

    /// Rewrites every text in it. A closure cannot leave the function that holds its locals.
    pub(super) fn map_texts(&self, rewrite: &impl Fn(&Text) -> Text) -> Self {
        match self {
            Self::Text(text) => Self::Text(rewrite(text)),
            Self::Chars(text) => Self::Chars(rewrite(text)),
            Self::Items(items) => Self::list(
                items.element.map_texts(rewrite),
                items.sequence.as_ref().map(rewrite),
            ),
            Self::Map(entry) => Self::Map(Rc::new(
                entry.each_ref().map(|part| part.map_texts(rewrite)),
            )),
            Self::Tuple(parts) => {
                Self::Tuple(parts.iter().map(|part| part.map_texts(rewrite)).collect())
            }
            Self::Closure(..) => Self::Unknown,
            _ => self.clone(),
        }
    }

    /// Adds what a type annotation says to what the expression showed.
    pub(super) fn refined(self, declared: Self) -> Self {
        match (self, declared) {
            (_, declared @ (Self::Plain(_) | Self::Record(_) | Self::Builder | Self::Escaper))
            | (Self::Unknown, declared) => declared,
            (Self::Items(items), Self::Items(declared)) => Self::list(
                items.element.clone().refined(declared.element.clone()),
                items.sequence.clone(),
            ),
            (items @ Self::Items(_), Self::Map(entry)) => Self::Map(Rc::new(
                [0, 1].map(|at| items.element().part(at).refined(entry[at].clone())),
            )),
            (value @ (Self::Items(_) | Self::Chars(_)), Self::Text(_)) => {
                Self::Text(value.as_text())
            }
            (value, _) => value,
        }
    }

    /// This value as a branch leaves it that does not come back: only what it appended counts.
    pub(super) fn stopped(&self, before: &Self) -> Self {
        match (self, before) {
            (Self::Text(text), Self::Text(before)) if text.extends(before) => {
                Self::Text(text.clone().then(Piece::Stop))
            }
            _ => Self::Nothing,
        }
    }

    /// Itself, or unknown if it has too many parts.
    pub(super) fn bounded(self) -> Self {
        let mut budget = MAX_PARTS;
        if self.fits(&mut budget) {
            self
        } else {
            Self::Unknown
        }
    }

    fn fits(&self, budget: &mut usize) -> bool {
        let Some(rest) = budget.checked_sub(1) else {
            return false;
        };
        *budget = rest;
        match self {
            Self::Items(items) => items.element.fits(budget),
            Self::Map(entry) => entry.iter().all(|part| part.fits(budget)),
            Self::Tuple(parts) => parts.iter().all(|part| part.fits(budget)),
            _ => true,
        }
    }
}
