//! A broken rule.

use std::ops::Range;

use crate::context::Placement;
use crate::remedy::Remedy;
use crate::rules::Rule;

/// A rule that a render breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The rule.
    pub rule: Rule,
    /// What a reader or the site made of the render.
    pub observed: String,
    /// What mends it.
    pub remedy: Remedy,
    /// The readers that saw it. None did if the site acts after parsing.
    pub readers: Vec<String>,
    /// Where the field shows. Of several places, the one that broke.
    pub placement: Option<Placement>,
    /// The bytes of [`Reading::source`](crate::Reading::source) that acted.
    pub spans: Vec<Range<usize>>,
    /// The characters of the value that acted, as the value had them.
    pub characters: Vec<char>,
    /// The line of the first of them, from 1.
    pub line: Option<usize>,
}

impl Fault {
    /// A fault that lies nowhere in particular.
    pub fn new(rule: Rule, observed: String) -> Self {
        Self {
            rule,
            observed,
            remedy: rule.remedy(),
            readers: Vec::new(),
            placement: None,
            spans: Vec::new(),
            characters: Vec::new(),
            line: None,
        }
    }
}
