//! A value in a text: where it came from, and what has been done to it.

use super::SiteId;
use crate::escaper::Escape;
use crate::index::TypeId;
use std::rc::Rc;

const MAX_TRAIL: usize = 64;

/// A value on its way into text.
#[derive(Clone)]
pub(crate) struct Hole {
    pub(crate) source: Content,
    pub(crate) escapes: Vec<Escape>,
    /// The characters that `replace` calls took out of it.
    pub(crate) replaced: String,
    /// It is an item of a list that was joined with pipes.
    pub(crate) is_one_of_cells: bool,
    /// The expressions that it passed through, earliest first.
    pub(crate) trail: Vec<SiteId>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Content {
    /// Takes no room: it marks the literal that follows as having filled a hole.
    Constant,
    /// A number, or a constant whose text is not known.
    Plain,
    Flag,
    /// A run of backticks or tildes whose length is computed.
    Delimiter,
    /// A date with a time, in the form that machines read.
    Instant,
    Field(FieldId),
    /// A field of a type that is not known, whose name says that it is text.
    ForeignField(Rc<str>),
    /// A string among the parameters of the function being summarised, or with `is_string` false
    /// anything that can be displayed.
    Parameter {
        slot: usize,
        name: Rc<str>,
        is_string: bool,
    },
    Unknown,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct FieldId {
    pub(crate) owner: TypeId,
    pub(crate) name: Rc<str>,
}

impl Hole {
    pub(super) fn new(source: Content) -> Self {
        Self {
            source,
            escapes: Vec::new(),
            replaced: String::new(),
            is_one_of_cells: false,
            trail: Vec::new(),
        }
    }

    /// Whether someone other than the programmer may choose its text.
    pub(crate) fn is_runtime(&self) -> bool {
        !matches!(
            self.source,
            Content::Constant
                | Content::Plain
                | Content::Flag
                | Content::Instant
                | Content::Delimiter
        )
    }

    /// This argument, after all that a callee does to `parameter`.
    pub(crate) fn passed_as(&self, parameter: &Self) -> Self {
        let mut hole = self.clone();
        parameter
            .escapes
            .iter()
            .for_each(|escape| hole.escape(*escape));
        hole.replace(&parameter.replaced);
        parameter.trail.iter().for_each(|site| hole.pass(*site));
        hole
    }

    pub(super) fn escape(&mut self, escape: Escape) {
        if !self.escapes.contains(&escape) {
            self.escapes.push(escape);
        }
    }

    pub(super) fn replace(&mut self, characters: &str) {
        for character in characters.chars() {
            if !self.replaced.contains(character) {
                self.replaced.push(character);
            }
        }
    }

    pub(super) fn pass(&mut self, site: SiteId) {
        // The start of a trail says what to change, and its end where the value is now.
        if self.trail.len() == MAX_TRAIL {
            self.trail.remove(MAX_TRAIL / 2);
        }
        self.trail.push(site);
    }
}
