//! What a rule is made of.

use std::ops::Range;

use crate::context::{Context, Placement};
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const STAYS_TEXT: &str = "the value shows as text, in the same place as a plain word";

/// The methods of `Rule` describe the fields that have no comment.
pub(crate) struct Definition {
    pub(crate) name: &'static str,
    pub(crate) level: Level,
    pub(crate) summary: &'static str,
    pub(crate) explanation: &'static str,
    pub(crate) expected: &'static str,
    pub(crate) remedy: Remedy,
    /// An attacker gains something by it.
    pub(crate) is_exploitable: bool,
    pub(crate) on_value: Option<fn(&Scene<'_>) -> Option<Observation>>,
    pub(crate) on_document: Option<fn(View<'_>) -> Vec<Observation>>,
    /// The nodes that it reports a value for making.
    pub(crate) subject: &'static [Kind],
    /// It is reported beside the one rule that a render otherwise gets.
    pub(crate) stands_apart: bool,
    /// pulldown-cmark alone misses some tables that GitHub shows, which is no fault of theirs.
    pub(crate) needs_reference: bool,
    /// It reads the tree's nodes. If not, it also holds where an outside reader gives no page, or no positions.
    pub(crate) needs_nodes: bool,
    pub(crate) in_check: bool,
    pub(crate) in_audit: bool,
    pub(crate) contexts: &'static [Context],
    /// The name of the profile that the fixtures are judged under.
    pub(crate) fixture_profile: &'static str,
    pub(crate) value_fixtures: &'static [(&'static str, &'static str, &'static str)],
    pub(crate) document_fixtures: &'static [(&'static str, usize, &'static str)],
}

impl Definition {
    pub(super) const USUAL: Self = Self {
        name: "",
        level: Level::Error,
        summary: "",
        explanation: "",
        expected: "",
        remedy: Remedy::Escape,
        is_exploitable: false,
        on_value: None,
        on_document: None,
        subject: &[],
        stands_apart: false,
        needs_reference: false,
        needs_nodes: true,
        in_check: true,
        in_audit: false,
        contexts: &[Context::Prose, Context::ListItem],
        fixture_profile: "github",
        value_fixtures: &[],
        document_fixtures: &[],
    };
}

/// What a rule's check saw under one reader.
pub(crate) struct Observation {
    pub(crate) text: String,
    /// The bytes of the source that it is about. Left empty, they are the value's that acted.
    pub(crate) spans: Vec<Range<usize>>,
    /// If the value has one of these among the bytes that acted, the others did not.
    pub(crate) marks: &'static str,
    /// The places of the value that can be to blame, where the page did not change its shape.
    pub(crate) suspects: Option<fn(&Placement) -> bool>,
    /// It is the site that acts, and no reader.
    pub(crate) is_after_parsing: bool,
    /// Set where the rule's own remedy would not mend it.
    pub(crate) remedy: Option<Remedy>,
}

impl Observation {
    pub(super) fn new(text: String) -> Self {
        Self {
            text,
            spans: Vec::new(),
            marks: "",
            suspects: None,
            is_after_parsing: false,
            remedy: None,
        }
    }

    pub(super) fn mended_by(self, remedy: Remedy) -> Self {
        Self {
            remedy: Some(remedy),
            ..self
        }
    }

    pub(super) fn at(offset: usize, text: String) -> Self {
        Self {
            spans: std::iter::once(offset..offset).collect(),
            ..Self::new(text)
        }
    }
}
