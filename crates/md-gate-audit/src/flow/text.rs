//! A string as the audit knows it: literal parts, holes, and choices between them.

use super::{Content, Hole, SiteId};
use crate::escaper::Escape;

use std::rc::Rc;

/// The heaviest text that is copied into another. Without a bound, a chain of helpers that each
/// call the next twice would double the text at every step.
const MAX_INLINED_WEIGHT: usize = 4_000;
/// Alternatives without a hole add nothing after the first few.
const MAX_CONSTANT_ALTERNATIVES: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct Text {
    pieces: Rc<Vec<Piece>>,
    /// What it costs to visit, with shared parts counted each time.
    weight: usize,
    has_holes: bool,
}

#[derive(Clone)]
pub(crate) enum Piece {
    Literal(Rc<str>),
    Hole(Rc<Hole>),
    Choice(Rc<[Text]>),
    /// The end of a list's element, where `join` puts its argument.
    Separator,
    /// Nothing follows on this path: the code returned, or left a loop.
    Stop,
}

impl Piece {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Literal(a), Self::Literal(b)) => Rc::ptr_eq(a, b),
            (Self::Hole(a), Self::Hole(b)) => Rc::ptr_eq(a, b),
            (Self::Choice(a), Self::Choice(b)) => Rc::ptr_eq(a, b),
            (Self::Separator, Self::Separator) => true,
            _ => false,
        }
    }
}

impl FromIterator<Piece> for Text {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        let mut text = Self::default();
        pieces.into_iter().for_each(|piece| text.push(piece));
        text
    }
}

impl From<Piece> for Text {
    fn from(piece: Piece) -> Self {
        Self::from_iter([piece])
    }
}

impl From<Hole> for Text {
    fn from(hole: Hole) -> Self {
        Piece::Hole(Rc::new(hole)).into()
    }
}

impl From<Content> for Text {
    fn from(source: Content) -> Self {
        Hole::new(source).into()
    }
}

impl From<&str> for Text {
    fn from(literal: &str) -> Self {
        if literal.is_empty() {
            Self::default()
        } else {
            Piece::Literal(literal.into()).into()
        }
    }
}

impl Text {
    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub(super) fn has_holes(&self) -> bool {
        self.has_holes
    }

    pub(crate) fn holes(&self) -> Vec<&Rc<Hole>> {
        let (mut holes, mut texts) = (Vec::new(), vec![self]);
        while let Some(text) = texts.pop() {
            for piece in text.pieces() {
                match piece {
                    Piece::Hole(hole) => holes.push(hole),
                    Piece::Choice(alternatives) => texts.extend(alternatives.iter()),
                    _ => {}
                }
            }
        }
        holes
    }

    /// Whether someone other than the programmer may choose any of it.
    pub(super) fn is_runtime(&self) -> bool {
        self.holes().iter().any(|hole| hole.is_runtime())
    }

    /// Its characters, if they are all known.
    pub(super) fn as_literal(&self) -> Option<String> {
        let parts = self.pieces.iter().map(|piece| match piece {
            Piece::Literal(literal) => Some(&**literal),
            Piece::Hole(hole) if hole.source == Content::Constant => Some(""),
            _ => None,
        });
        parts.collect()
    }

    pub(super) fn push(&mut self, piece: Piece) {
        self.weight += 1;
        match &piece {
            Piece::Literal(literal) => self.weight += literal.len() / 64,
            Piece::Hole(_) => self.has_holes = true,
            Piece::Choice(alternatives) => {
                self.weight += alternatives.iter().map(|text| text.weight).sum::<usize>();
                self.has_holes |= alternatives.iter().any(Self::has_holes);
            }
            Piece::Separator | Piece::Stop => {}
        }
        Rc::make_mut(&mut self.pieces).push(piece);
    }

    pub(super) fn append(&mut self, other: &Self) {
        other
            .bounded()
            .pieces
            .iter()
            .for_each(|piece| self.push(piece.clone()));
    }

    pub(super) fn then(mut self, other: impl Into<Self>) -> Self {
        self.append(&other.into());
        self
    }

    /// Itself, or one hole if it is too heavy to copy.
    fn bounded(&self) -> Self {
        match (self.weight > MAX_INLINED_WEIGHT, self.has_holes) {
            (false, _) => self.clone(),
            (true, true) => Content::Unknown.into(),
            (true, false) => Content::Plain.into(),
        }
    }

    /// One of `texts`. What they all start with, such as a buffer before an `if`, is kept once.
    pub(super) fn either(texts: &[Self]) -> Self {
        let Some((first, others)) = texts.split_first() else {
            return Self::default();
        };
        let shared = others
            .iter()
            .map(|other| first.shared_start(other))
            .min()
            .unwrap_or(first.pieces.len());
        if texts.iter().all(|text| text.pieces.len() == shared) {
            return first.clone();
        }
        let mut constants = 0;
        let rests = texts.iter().map(|text| {
            text.pieces[shared..]
                .iter()
                .cloned()
                .collect::<Self>()
                .bounded()
        });
        let alternatives = rests.filter(|rest| {
            constants += usize::from(!rest.has_holes);
            rest.has_holes || constants <= MAX_CONSTANT_ALTERNATIVES
        });
        first.pieces[..shared]
            .iter()
            .cloned()
            .chain([Piece::Choice(alternatives.collect())])
            .collect()
    }

    /// Whether it is `start` with something appended.
    pub(super) fn extends(&self, start: &Self) -> bool {
        self.pieces.len() > start.pieces.len() && self.shared_start(start) == start.pieces.len()
    }

    fn shared_start(&self, other: &Self) -> usize {
        self.pieces
            .iter()
            .zip(other.pieces())
            .take_while(|(a, b)| a.is(b))
            .count()
    }

    /// Rewrites every piece but the choices, whose alternatives are rewritten in turn.
    pub(super) fn map(&self, rewrite: &impl Fn(&Piece) -> Self) -> Self {
        let mut text = Self::default();
        for piece in self.bounded().pieces() {
            match piece {
                Piece::Choice(alternatives) => text.push(Piece::Choice(
                    alternatives.iter().map(|text| text.map(rewrite)).collect(),
                )),
                _ => text.append(&rewrite(piece)),
            }
            if text.weight > MAX_INLINED_WEIGHT {
                return Content::Unknown.into();
            }
        }
        text
    }

    pub(super) fn map_holes(&self, rewrite: impl Fn(&Hole) -> Self) -> Self {
        self.map(&|piece| match piece {
            Piece::Hole(hole) => rewrite(hole),
            _ => piece.clone().into(),
        })
    }

    pub(super) fn edit_holes(&self, edit: impl Fn(&mut Hole)) -> Self {
        self.map_holes(|hole| {
            let mut hole = hole.clone();
            edit(&mut hole);
            hole.into()
        })
    }

    /// Notes that it passes through `site`.
    pub(super) fn through(&self, site: SiteId) -> Self {
        let text = if self.has_holes {
            self.clone()
        } else {
            Self::from(Content::Constant).then(self.clone())
        };
        text.edit_holes(|hole| hole.pass(site))
    }

    /// Its literal parts are no longer syntax, and its holes are escaped.
    pub(super) fn escaped(&self, escape: Escape) -> Self {
        let holes = self.map(&|piece| match piece {
            Piece::Hole(hole) if hole.is_runtime() => piece.clone().into(),
            _ => Self::default(),
        });
        let text = if holes.has_holes {
            holes
        } else {
            Content::Plain.into()
        };
        text.edit_holes(|hole| hole.escape(escape))
    }

    /// Puts `separator` between the elements of a list.
    pub(super) fn joined(&self, separator: &Self) -> Self {
        let inner = match self.pieces() {
            [inner @ .., Piece::Separator] => inner.iter().cloned().collect(),
            _ => self.clone(),
        };
        let parts_cells = separator.as_literal().is_some_and(|it| it.trim() == "|");
        inner.map(&|piece| match piece {
            Piece::Separator => separator.clone(),
            Piece::Hole(hole) if parts_cells => Hole {
                is_one_of_cells: true,
                ..Hole::clone(hole)
            }
            .into(),
            _ => piece.clone().into(),
        })
    }
}
