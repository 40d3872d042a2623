//! Judges what a value did to a document.
//!
//! A formatter may change a value as it likes. It is at fault only if the *reader* changed it.

use std::ops::Range;

use crate::align::without_marks;
use crate::blame::Blame;
use crate::change::{Change, Leeway};
use crate::clean::Clean;
use crate::fault::Fault;
use crate::inert::Inert;
use crate::limits::{LimitExceeded, Limits};
use crate::policy::{Markup, Policy};
use crate::profiles::Levels;
use crate::read::{Reading, normalise};
use crate::remedy::Remedy;
use crate::rules::{Observation, Rule, is_completed};
use crate::scene::{Located, Scene, Value};

/// No more showings of a value than this are judged one by one.
const MOST_SHOWINGS: usize = 12;

/// The outcome of a [`Trial`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Judgement {
    /// At most `control-char`, and one other rule for each place of the value. None of them is off.
    pub faults: Vec<Fault>,
    /// [`Policy::markup`] excused something.
    pub excused: bool,
    /// A value shows only in part, so some of the formatter's bytes may have been taken for its.
    pub is_in_doubt: bool,
}

/// One hostile render, to be judged.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// The clean render and its markers.
    pub clean: &'a Clean,
    /// One for each of those markers.
    pub values: &'a [Value<'a>],
    /// The render with the values in place.
    pub hostile: &'a Reading,
    /// What the formatter has declared.
    pub policy: Policy<'a>,
    /// The rules' levels.
    pub levels: &'a Levels,
}

/// Where the values of a [`Trial`] are.
pub struct Alignment<'a> {
    /// The render with stand-ins for the values.
    pub inert: Inert,
    /// Adds their trees to a page on which only one showing of a value acts.
    pub ask_outside_readers: Box<Ask<'a>>,
    twin: Option<&'a str>,
}

type Ask<'a> = dyn Fn(&mut Reading) -> Option<()> + 'a;

impl<'a> Alignment<'a> {
    fn new(inert: Inert, twin: Option<&'a str>) -> Self {
        Self {
            inert,
            ask_outside_readers: Box::new(|_| Some(())),
            twin,
        }
    }
}

impl Trial<'_> {
    /// Whether the page is the clean one with each value in its marker's place. If so, it can
    /// be judged with no [`Alignment`].
    pub fn is_faithful(&self) -> bool {
        let texts = self.values.iter().map(|value| value.text);
        // The outline does not show a URL that links to itself, which `origins` may forbid.
        (self.policy.origins.is_empty() || !texts.clone().any(|text| text.contains("://")))
            && self.clean.fits(self.hostile, texts)
    }

    /// Locates the values. `twin` is the render of their twins, if the formatter gave one.
    pub fn align<'t>(
        &self,
        twin: Option<&'t str>,
        limits: &Limits,
    ) -> Result<Alignment<'t>, LimitExceeded> {
        self.align_between("", twin, limits)
    }

    /// As [`Trial::align`], for twins that have the `kept` marks. Those count as the formatter's.
    pub fn align_between<'t>(
        &self,
        kept: &str,
        twin: Option<&'t str>,
        limits: &Limits,
    ) -> Result<Alignment<'t>, LimitExceeded> {
        let values = self.values.iter().zip(self.clean.markers());
        let values: Vec<(String, &str)> = values
            .map(|(value, marker)| (without_marks(value.text, kept), &**marker))
            .collect();
        let inert = Inert::new(&values, self.clean.reading(), twin, self.hostile, limits)?;
        Ok(Alignment::new(inert, twin))
    }

    /// Whether [`Trial::judge`] would find no fault. It spares the search for who is to blame.
    pub fn is_sound(&self, alignment: Option<&Alignment<'_>>) -> bool {
        self.observe(alignment, self.policy).is_empty()
    }

    /// Applies every rule about a value. Only a faithful render may go without `alignment`.
    pub fn judge(&self, alignment: Option<&Alignment<'_>>) -> Judgement {
        let seen = self.observe(alignment, self.policy);
        let as_text = Policy {
            markup: Markup::Text,
            ..self.policy
        };
        let excused = self.policy.markup != Markup::Text
            && !seen.iter().any(is_about_page)
            && (self.is_converted() || self.observe(alignment, as_text).iter().any(is_about_page));

        let (about_page, apart): (Vec<Seen>, Vec<Seen>) = seen.into_iter().partition(is_about_page);
        let inert = alignment.map(|it| &it.inert);
        let blame = |seen: &Seen| {
            Blame::of(
                self.clean,
                self.hostile,
                inert,
                &seen.observation,
                &seen.lost,
            )
        };
        let mut faults = Vec::new();
        if let Some(together) = self.worst(&about_page, blame) {
            faults = alignment.map_or_else(Vec::new, |it| self.judge_each_showing(it));
            // Two showings may act only together, as two backticks do.
            match faults.iter().position(|it| it.rule == together.rule) {
                Some(index) => faults[index].readers = together.readers,
                None => {
                    let blamed = faults.first().unwrap_or(&together).clone();
                    faults.insert(
                        0,
                        Fault {
                            placement: blamed.placement,
                            spans: blamed.spans,
                            characters: blamed.characters,
                            line: blamed.line,
                            ..together
                        },
                    );
                }
            }
        }
        faults.extend(self.worst(&apart, blame));
        Judgement {
            faults,
            excused,
            is_in_doubt: inert.is_some_and(|it| it.showings.iter().any(|it| !it.is_whole)),
        }
    }

    /// Whether the formatter wrote a value's markup in a chat's own syntax, where none of the value's bytes act.
    fn is_converted(&self) -> bool {
        let spans = |page: &Reading| {
            let kinds = page.reference_tree().nodes().map(|it| it.kind());
            kinds.filter(|it| Markup::Inline.may_make(*it)).count()
        };
        self.hostile.syntax().site.is_chat() && spans(self.hostile) > spans(self.clean.reading())
    }

    /// If the first value shows several times, its fault in each place while the others are inert.
    fn judge_each_showing(&self, together: &Alignment<'_>) -> Vec<Fault> {
        let inert = &together.inert;
        let showings: Vec<usize> = (0..inert.showings.len())
            .filter(|showing| inert.showings[*showing].value == 0)
            .take(MOST_SHOWINGS)
            .collect();
        if showings.len() < 2 {
            return Vec::new();
        }
        let judge = |showing: usize| {
            let (mut hostile, alone) = inert.with_only(showing, self.hostile)?;
            (together.ask_outside_readers)(&mut hostile)?;
            let trial = Trial {
                hostile: &hostile,
                ..*self
            };
            let alignment = Alignment::new(alone, together.twin);
            let mut seen = trial.observe(Some(&alignment), self.policy);
            // Two showings may be accepted together, where neither is alone.
            let is_refused = self.hostile.views().any(|it| it.tree.refusal.is_some());
            seen.retain(|it| is_about_page(it) && (is_refused || it.rule != Rule::Refused));
            let blame = |seen: &Seen| {
                Blame::of_showing(self.clean, inert, showing, self.hostile, &seen.lost)
            };
            let fault = self.worst(&seen, blame)?;
            let observed = fault.observed.replace(|c| inert.meaning(c).is_some(), "");
            fault
                .placement
                .is_some()
                .then_some(Fault { observed, ..fault })
        };
        showings.into_iter().filter_map(judge).collect()
    }

    /// What each rule that is on makes of the render, under each reader.
    fn observe(&self, alignment: Option<&Alignment<'_>>, policy: Policy<'_>) -> Vec<Seen> {
        let own_marks = policy.own_marks(self.clean);
        let leeway = Leeway {
            own_marks: &own_marks,
            markup: policy.markup,
            rest: policy.rest,
            ignored: self.levels.ignored_kinds(),
        };
        let is_own = |text: &str| {
            !self.clean.has_marker(text) && !policy.rest.iter().any(|it| it.contains(text))
        };
        let mut seen = Vec::new();
        let views = self.clean.reading().views().zip(self.hostile.views());
        let distinct = self.clean.reading().distinct_readers(self.hostile);
        for (reader, (clean, hostile)) in views.enumerate() {
            if reader == distinct
                && seen.is_empty()
                && alignment.is_none_or(|it| it.inert.edits.is_empty())
            {
                break;
            }
            let located = alignment.and_then(|Alignment { inert, twin, .. }| {
                let view = inert.reading.views().nth(reader)?;
                let is_closed_for_it = policy.markup == Markup::Markdown
                    && is_completed([clean.tree, view.tree, hostile.tree], is_own);
                Some(Located {
                    inert,
                    view,
                    twin: *twin,
                    is_completed: is_closed_for_it,
                    change: match is_closed_for_it {
                        true => Change::default(),
                        false => Change::between(inert, view, hostile, leeway),
                    },
                })
            });
            let scene = Scene {
                values: self.values,
                policy,
                marked: self.clean,
                clean,
                hostile,
                located,
            };
            let has_pages = scene.has_pages();
            let rules = self.levels.rules_on().iter();
            for &rule in rules.filter(|rule| has_pages || !rule.definition().needs_nodes) {
                if let Some(observation) =
                    rule.definition().on_value.and_then(|check| check(&scene))
                {
                    let lost = scene.change().into_iter().flat_map(|change| &change.lost);
                    seen.push(Seen {
                        rule,
                        reader,
                        observation,
                        lost: lost.filter_map(|glyph| glyph.stand_in).collect(),
                    });
                }
            }
        }
        seen
    }

    /// The first error of `all`, or else the first warning.
    fn worst(&self, all: &[Seen], blame: impl FnOnce(&Seen) -> Blame) -> Option<Fault> {
        let first = (all.iter()).min_by_key(|seen| (self.levels.of(seen.rule), seen.rule))?;
        let agreeing = all
            .iter()
            .filter(|seen| seen.rule == first.rule && !seen.observation.is_after_parsing);
        let reader = |seen: &Seen| {
            self.hostile
                .views()
                .nth(seen.reader)
                .map(|it| it.tree.reader().to_owned())
        };
        let mut blame = blame(first);
        let is_named = |span: &Range<usize>| {
            self.hostile.source()[span.clone()].starts_with(|c| first.observation.marks.contains(c))
        };
        if blame.spans.iter().any(is_named) {
            blame.spans.retain(is_named);
        }
        let line = |span: &Range<usize>| self.hostile.line_of(span.start);
        // What a site finds in the page's text acts however its characters are written.
        let acted = match first.observation.suspects {
            Some(_) => &first.observation.spans,
            None => &blame.spans,
        };
        Some(Fault {
            rule: first.rule,
            remedy: match first.observation.remedy.unwrap_or(first.rule.remedy()) {
                Remedy::Escape if blame.is_cut_escape => Remedy::CUT_FIRST,
                remedy => remedy,
            },
            observed: first.observation.text.clone(),
            readers: agreeing.filter_map(reader).collect(),
            placement: blame.placement,
            line: blame.spans.first().map(line),
            characters: self.characters(acted),
            spans: blame.spans,
        })
    }

    /// What the values had where the readers saw `spans`: a line may have ended in CR, say.
    fn characters(&self, spans: &[Range<usize>]) -> Vec<char> {
        let seen: String = spans
            .iter()
            .map(|span| &self.hostile.source()[span.clone()])
            .collect();
        let own = self.values.iter().flat_map(|value| value.text.chars());
        let mut characters: Vec<char> = own.filter(|c| !c.is_alphanumeric()).collect();
        characters.sort_unstable();
        characters.dedup();
        characters.retain(|c| {
            seen.contains(&*normalise(
                c.encode_utf8(&mut [0; 4]),
                self.hostile.syntax(),
            ))
        });
        characters
    }
}

fn is_about_page(seen: &Seen) -> bool {
    !seen.rule.definition().stands_apart
}

/// A rule's observation under one reader.
struct Seen {
    rule: Rule,
    reader: usize,
    observation: Observation,
    /// The stand-ins whose characters that reader did not show.
    lost: Vec<char>,
}
