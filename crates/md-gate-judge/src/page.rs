//! A page as its reader sees it: each visible character, and the nodes that it lies in.

use std::collections::HashMap;

use crate::chars::{fold, is_visible};
use crate::entity::decode_entity;
use crate::inert::Inert;
use crate::kind::Kind;
use crate::tree::{NodeRef, Tree};

/// Names a chain of nested nodes. Paragraphs and line breaks are left out: a value may have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place(usize);

/// The places of the pages that are compared.
pub(crate) struct Places<'a> {
    /// The parent and the kind of each.
    steps: Vec<(Place, Kind)>,
    known: HashMap<(Place, Kind, u16), Place>,
    /// Kinds of node that are left out as well.
    ignored: &'a [Kind],
    /// An alert counts as the quote that it is made of.
    has_plain_alerts: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Glyph {
    /// In lower case.
    pub(crate) c: char,
    pub(crate) place: Place,
    /// Set for a value's character on the inert page.
    pub(crate) stand_in: Option<char>,
    /// It is in a cell that a pipe would end, which one of HTML is not.
    pub(crate) is_in_row: bool,
}

#[derive(Default)]
pub(crate) struct Page {
    pub(crate) glyphs: Vec<Glyph>,
    /// Each node that is not left out, as the place that it makes.
    pub(crate) nodes: Vec<Place>,
    /// The places that hold a stand-in, on the page or not.
    pub(crate) homes: Vec<Place>,
}

impl<'a> Places<'a> {
    const ROOT: Place = Place(0);

    pub(crate) fn new(ignored: &'a [Kind], has_plain_alerts: bool) -> Self {
        Self {
            steps: vec![(Self::ROOT, Kind::Document)],
            known: HashMap::new(),
            ignored,
            has_plain_alerts,
        }
    }

    pub(crate) fn kind(&self, place: Place) -> Kind {
        self.steps[place.0].1
    }

    /// `place`, then each one around it.
    pub(crate) fn lineage(&self, place: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(place), |place| {
            (*place != Self::ROOT).then(|| self.steps[place.0].0)
        })
    }

    fn enter(&mut self, parent: Place, node: NodeRef<'_>) -> Option<Place> {
        let kind = match node.kind() {
            Kind::Alert if self.has_plain_alerts => Kind::Quote,
            kind => kind,
        };
        if matches!(kind, Kind::Paragraph | Kind::Break | Kind::Text)
            || self.ignored.contains(&kind)
        {
            return None;
        }
        Some(
            *self
                .known
                .entry((parent, kind, node.rank()))
                .or_insert_with(|| {
                    self.steps.push((parent, kind));
                    Place(self.steps.len() - 1)
                }),
        )
    }
}

impl Page {
    /// Each stand-in of `inert` shows as what it stands for.
    pub(crate) fn new(tree: &Tree, inert: &Inert, places: &mut Places<'_>) -> Self {
        let mut page = Self::default();
        let mut place_of = vec![Places::ROOT];
        for node in tree.nodes() {
            // It has a rule of its own, as a stand-in can spoil an escape of YAML's.
            if node.kind() == Kind::FrontMatter {
                place_of.push(Places::ROOT);
                continue;
            }
            let parent = node
                .parent()
                .map_or(Places::ROOT, |it| place_of[it.index() as usize]);
            let made = places.enter(parent, node);
            let place = made.unwrap_or(parent);
            page.nodes.extend(made);
            place_of.push(place);
            if inert.has_stand_in(node.literal()) && !page.homes.contains(&place) {
                page.homes.push(place);
            }
            if node.kind() == Kind::Text {
                // An outside reader gives every cell as HTML.
                let is_piped = |it: NodeRef<'_>| {
                    it.kind() == Kind::Cell && !(tree.has_positions && it.is_html())
                };
                page.push_text(node.literal(), place, node.lineage().any(is_piped), inert);
            }
        }
        page
    }

    fn push_text(&mut self, text: &str, place: Place, is_in_row: bool, inert: &Inert) {
        for c in text.chars().filter(|c| is_visible(*c)) {
            let glyph = |c, stand_in| Glyph {
                c,
                place,
                stand_in,
                is_in_row,
            };
            match inert.meaning(c) {
                Some(meaning) => self
                    .glyphs
                    .extend(meaning.text.chars().map(|it| glyph(it, Some(c)))),
                None => self.glyphs.push(glyph(fold(c), None)),
            }
        }
    }

    /// The glyphs less every backslash, with each entity undone: what is left when it does not
    /// matter whether a reader undid an escape.
    pub(crate) fn unescaped(&self) -> Vec<Glyph> {
        let mut kept: Vec<Glyph> = Vec::with_capacity(self.glyphs.len());
        for mut glyph in self.glyphs.iter().copied() {
            while glyph.c == ';'
                && let Some(length) = kept.iter().rev().take(32).position(|it| it.c == '&')
                && let start = kept.len() - length - 1
                && let name = kept[start..]
                    .iter()
                    .map(|it| it.c)
                    .chain([';'])
                    .collect::<String>()
                && let Some((_, c)) =
                    decode_entity(&name).filter(|(length, _)| *length == name.len())
            {
                kept.truncate(start);
                glyph.c = fold(c);
            }
            if glyph.c != '\\' && is_visible(glyph.c) {
                kept.push(glyph);
            }
        }
        kept
    }

    pub(crate) fn text(&self) -> String {
        self.glyphs.iter().map(|glyph| glyph.c).collect()
    }
}
