//! All that a rule is told about a hostile render under one reader.

use crate::change::Change;
use crate::clean::Clean;
use crate::inert::Inert;
use crate::policy::{Markup, Policy};
use crate::read::View;
use crate::remedy::Remedy;

/// What a field held in the hostile render.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    /// The part that took the marker's place.
    pub text: &'a str,
    /// The field's whole value, if the field is an address.
    pub address: Option<&'a str>,
}

pub(crate) struct Scene<'a> {
    pub(crate) values: &'a [Value<'a>],
    pub(crate) policy: Policy<'a>,
    /// The markers, and where they show.
    pub(crate) marked: &'a Clean,
    pub(crate) clean: View<'a>,
    pub(crate) hostile: View<'a>,
    /// `None` if the page is the clean one with the values in the markers' places.
    pub(crate) located: Option<Located<'a>>,
}

/// Where the values are, and what they changed.
pub(crate) struct Located<'a> {
    pub(crate) inert: &'a Inert,
    pub(crate) view: View<'a>,
    pub(crate) twin: Option<&'a str>,
    /// The formatter closed a block that the value left open. The inert page is then the broken one.
    pub(crate) is_completed: bool,
    pub(crate) change: Change,
}

impl Scene<'_> {
    pub(crate) fn change(&self) -> Option<&Change> {
        self.located.as_ref().map(|located| &located.change)
    }

    /// Whether there are pages to compare. An outside reader that refuses one gives none.
    pub(crate) fn has_pages(&self) -> bool {
        let inert = self.located.as_ref().map(|located| located.view);
        let mut views = [self.clean, self.hostile].into_iter().chain(inert);
        views.all(|view| view.tree.has_positions || view.tree.refusal.is_none())
    }

    pub(crate) fn any_value(&self, test: impl Fn(&str) -> bool) -> bool {
        self.values.iter().any(|value| test(value.text))
    }

    /// `remedy` for a field that is meant as Markdown, which an escaper would flatten.
    pub(crate) fn if_markdown(&self, remedy: Remedy) -> Option<Remedy> {
        (self.policy.markup == Markup::Markdown).then_some(remedy)
    }

    /// Whether nothing of the values is in the render.
    pub(crate) fn is_vacant(&self) -> bool {
        (self.located.as_ref()).is_some_and(|located| located.inert.showings.is_empty())
    }
}
