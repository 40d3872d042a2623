//! Judges what a value did to a document.
//!
//! There are three renders: the clean one with a marker word in the field, the twin with the
//! value's letters and white space, and the hostile one with the value itself. A formatter may
//! change a value as it likes. It is at fault only if the *reader* changed it.

mod choices;
mod containment;
mod control;
mod debris;
mod facts;
mod forge;
mod links;
mod stencil;
mod syntax;
mod text;

use std::sync::Arc;

pub use debris::absent_debris;
use facts::Facts;
pub use stencil::Stencil;
use syntax::Change;

use crate::chars::{is_blank, twin_of};
use crate::context::Placement;
use crate::origin::Origin;
use crate::read::Reading;
use crate::rule::Rule;
use crate::tree::Tree;

/// What a field held in the hostile render.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    /// The part that took the marker's place.
    pub text: &'a str,
    /// The field's whole value, if the field is an address.
    pub address: Option<&'a str>,
}

/// What a formatter has declared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Policy<'a> {
    /// The only origins that a value may give a link or an image. Empty for no such list.
    pub origins: &'a [Origin],
    /// The value is Markdown on purpose, and only has to stay in its container.
    pub is_markdown: bool,
}

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The rule.
    pub rule: Rule,
    /// What the first of `readers` made of the value.
    pub observed: String,
    /// The readers under which the rule is broken.
    pub readers: Vec<String>,
    /// Where the field shows. Of several places, the one that broke.
    pub placement: Option<Placement>,
    /// The twin broke the rule, so it is the simpler witness.
    pub by_twin: bool,
}

/// The outcome of a [`Trial`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// At most `control-char` and one other rule.
    pub faults: Vec<Fault>,
    /// [`Policy::is_markdown`] excused something.
    pub excused: bool,
}

/// One hostile render, to be judged.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// The clean render and its markers.
    pub stencil: &'a Stencil,
    /// One for each of the stencil's markers.
    pub values: &'a [Value<'a>],
    /// The render with the values in place.
    pub hostile: &'a Reading,
    /// What the formatter has declared.
    pub policy: Policy<'a>,
}

/// A broken rule under one reader, and what that reader made of the value.
type Breach = (Rule, String);

impl Trial<'_> {
    /// Whether every value shows faithfully wherever its marker did, and breaks no rule.
    /// This needs no twin, and is cheap.
    pub fn is_faithful(&self) -> bool {
        self.fits_stencil()
            && control::breach(self.stencil.clean(), self.hostile).is_none()
            && (self.trees()).all(|(clean, hostile)| self.forge_breach(clean, hostile).is_none())
    }

    /// Applies every rule about a value. `twin` is called only if it is needed, and gives
    /// `None` if the formatter does not render the twin.
    pub fn judge(&self, twin: impl FnOnce() -> Option<Arc<Reading>>) -> Verdict {
        let mut verdict = Verdict::default();
        let mut found: Vec<(Breach, bool, &Tree)> = Vec::new();
        let blank = self.values.iter().all(|value| is_blank(value.text));
        let fits = !blank && self.fits_stencil();
        let twin = if blank || fits { None } else { twin() };
        for (index, (clean, hostile)) in self.trees().enumerate() {
            let breach = if blank {
                let clean = Facts::new(self.stencil.clean(), clean);
                let debris = debris::left_by_blank(&clean, &Facts::new(self.hostile, hostile));
                debris.map(|breach| (breach, false))
            } else if fits {
                let breach = self.forge_breach(clean, hostile);
                verdict.excused |= self.policy.is_markdown && breach.is_some();
                (breach.filter(|_| !self.policy.is_markdown)).map(|breach| (breach, false))
            } else {
                let twin = twin
                    .as_deref()
                    .and_then(|twin| Some((twin, twin.trees().get(index)?)));
                self.compare(clean, twin, hostile, &mut verdict.excused)
            };
            found.extend(breach.map(|(breach, by_twin)| (breach, by_twin, hostile)));
        }

        if let Some(((rule, observed), by_twin, tree)) = found.iter().min_by_key(|each| each.0.0) {
            let agreeing = found.iter().filter(|each| each.0.0 == *rule);
            verdict.faults.push(Fault {
                rule: *rule,
                observed: observed.clone(),
                readers: agreeing.map(|each| each.2.reader().to_owned()).collect(),
                placement: self.stencil.blame(tree, self.values),
                by_twin: *by_twin,
            });
        }
        if let Some((rule, observed)) = control::breach(self.stencil.clean(), self.hostile) {
            verdict.faults.push(Fault {
                rule,
                observed,
                readers: Vec::new(),
                placement: self
                    .stencil
                    .blame(self.hostile.reference_tree(), self.values),
                by_twin: false,
            });
        }
        verdict
    }

    fn trees(&self) -> impl Iterator<Item = (&Tree, &Tree)> {
        self.stencil
            .clean()
            .trees()
            .iter()
            .zip(self.hostile.trees())
    }

    fn fits_stencil(&self) -> bool {
        self.stencil.fits(self.hostile, self.values)
    }

    fn forge_breach(&self, clean: &Tree, hostile: &Tree) -> Option<Breach> {
        let clean = (self.stencil.clean(), clean);
        forge::breach(clean, (self.hostile, hostile), self.values)
    }

    /// The first rule that the value breaks under one reader, and whether its twin broke it.
    fn compare(
        &self,
        clean: &Tree,
        twin: Option<(&Reading, &Tree)>,
        hostile: &Tree,
        excused: &mut bool,
    ) -> Option<(Breach, bool)> {
        let forge = self.forge_breach(clean, hostile);
        let clean = Facts::new(self.stencil.clean(), clean);
        let twin = twin.map(|(reading, tree)| Facts::new(reading, tree));
        let hostile = Facts::new(self.hostile, hostile);
        let texts: Vec<String> = self
            .values
            .iter()
            .map(|each| each.text.to_owned())
            .collect();
        let twins: Vec<String> = texts.iter().map(|text| twin_of(text)).collect();
        let markers = self.stencil.markers();

        let by_twin = twin.as_ref().and_then(|twin| {
            let change = Change::new(&clean, None, twin, markers, &twins);
            let breach = containment::of_twin(&change, self.policy.is_markdown)
                .or_else(|| text::lost(&change))?;
            Some((breach, twins != texts))
        });
        let change = Change::new(&clean, twin.as_ref(), &hostile, markers, &texts);
        let live = links::breach(&change, self.values, self.policy.origins);
        let by_value = if hostile.tree.autolinks > change.base.tree.autolinks {
            // An autolink can swallow the escapes after it, and is still only a bare URL.
            live.or(forge)
        } else {
            live.or_else(|| syntax::raw_html(&change))
                .or_else(|| syntax::structure(&change))
                .or_else(|| text::lost(&change))
                .or_else(|| text::punctuation_lost(&change))
                .or(forge)
                .or_else(|| text::altered(&change))
                .or_else(|| text::over_escaped(&change))
        };
        let by_value = match by_value {
            Some(_) if self.policy.is_markdown => {
                let escaped = containment::of_markdown(&change);
                *excused |= escaped.is_none();
                escaped
            }
            other => other,
        };
        let breaches = by_twin
            .into_iter()
            .chain(by_value.map(|breach| (breach, false)));
        breaches.min_by_key(|(breach, _)| breach.0)
    }
}
