//! What a value changed on the page: the hostile render against the inert one, under one reader.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::chars::{beyond, fold};
use crate::inert::Inert;
use crate::kind::Kind;
use crate::page::{Glyph, Page, Place, Places};
use crate::policy::Markup;
use crate::read::View;
use crate::tree::NodeRef;

#[derive(Default)]
pub(crate) struct Change {
    /// The kinds of which the page has more nodes than the value may make, and fewer.
    pub(crate) gained: Vec<Kind>,
    pub(crate) gone: Vec<Kind>,
    /// A node that the page has in a new place, or no longer has in an old one.
    pub(crate) displaced: Option<Kind>,
    /// Characters that are no longer on the page.
    pub(crate) lost: Vec<Glyph>,
    /// Characters that were syntax or hidden, and now show.
    pub(crate) shown: String,
    /// Characters that lie in other nodes than before, and the kinds that they left and entered.
    pub(crate) moved: Option<(String, Kind, Kind)>,
    /// The text of the inert and of the hostile page, if they differ in nothing but escapes.
    pub(crate) respelled: Option<[String; 2]>,
}

/// What does not count as a change.
#[derive(Clone, Copy)]
pub(crate) struct Leeway<'a> {
    pub(crate) markup: Markup,
    pub(crate) rest: [&'a str; 2],
    /// The marks of the spans that `rest` makes.
    pub(crate) own_marks: &'a str,
    /// The nodes that a rule has as its subject, where that rule is not an error.
    pub(crate) ignored: &'a [Kind],
}

impl Change {
    pub(crate) fn between(
        inert: &Inert,
        before: View<'_>,
        after: View<'_>,
        leeway: Leeway<'_>,
    ) -> Self {
        if inert.edits.is_empty() {
            return Self::default();
        }
        let own_kinds = leeway.own_marks.chars().flat_map(|mark| match mark {
            '`' => &[Kind::Code][..],
            _ => &[Kind::Emphasis, Kind::Strong],
        });
        let ignored = Vec::from_iter(leeway.ignored.iter().chain(own_kinds).copied());
        let mut places = Places::new(&ignored, leeway.markup.may_make(Kind::Alert));
        let [old, new] = [before, after].map(|view| Page::new(view.tree, inert, &mut places));
        let opened = leeway.markup.opened_by(leeway.rest[0]);
        let outside_own = |home: Place| {
            let mut lineage = places.lineage(home);
            let mut own = opened.iter().rev();
            let is_inside =
                own.all(|kind| lineage.next().is_some_and(|it| places.kind(it) == *kind));
            lineage.next().filter(|_| is_inside).unwrap_or(home)
        };
        let may_lie_in = |place: Place, home: Place| {
            let home = outside_own(home);
            let mut made = places.lineage(place).take_while(|each| *each != home);
            let is_within = places.lineage(place).any(|each| each == home);
            // A footnote is shown at the foot of the page, wherever it is defined.
            let is_footnote = || {
                places
                    .lineage(place)
                    .any(|each| places.kind(each) == Kind::Footnote)
            };
            (is_within && made.all(|each| leeway.markup.may_make(places.kind(each))))
                || (leeway.markup.may_make(Kind::Footnote) && is_footnote())
        };
        let is_allowed = |place: Place| old.homes.iter().any(|home| may_lie_in(place, *home));

        let mut change = Self::default();
        (change.gained, change.gone) = counted_kinds(before, after);
        change.gained.retain(|kind| !leeway.markup.may_make(*kind));
        let mut surplus: BTreeMap<Place, isize> = BTreeMap::new();
        for (page, sign) in [(&old, -1), (&new, 1)] {
            page.nodes
                .iter()
                .for_each(|node| *surplus.entry(*node).or_default() += sign);
        }
        let is_displaced = |(place, more): &(&Place, &isize)| {
            let holds = |home: &Place| places.lineage(outside_own(*home)).any(|it| it == **place);
            // A body may make the emphasis that the same value lies in elsewhere.
            let is_made_elsewhere = places.kind(**place).is_inline()
                && (old.homes.iter()).any(|home| !holds(home) && may_lie_in(**place, *home));
            let holds_value = old.homes.iter().any(holds) && !is_made_elsewhere;
            **more < 0 || (**more > 0 && (holds_value || !is_allowed(**place)))
        };
        change.displaced = surplus
            .iter()
            .find(is_displaced)
            .map(|(place, _)| places.kind(*place));

        let same = |a: &Glyph, b: &Glyph| (a.c, a.place) == (b.c, b.place);
        let (mut old_glyphs, mut new_glyphs) = (old.unescaped(), new.unescaped());
        let start = old_glyphs
            .iter()
            .zip(&new_glyphs)
            .take_while(|(a, b)| same(a, b))
            .count();
        let ends = old_glyphs[start..]
            .iter()
            .rev()
            .zip(new_glyphs[start..].iter().rev());
        let end = ends.take_while(|(a, b)| same(a, b)).count();
        for glyphs in [&mut old_glyphs, &mut new_glyphs] {
            glyphs.truncate(glyphs.len() - end);
            glyphs.drain(..start);
            glyphs.retain(|it| !leeway.own_marks.contains(it.c));
        }

        // The formatter's characters have the first claim to their own places.
        let mut left = Unclaimed::new(new_glyphs);
        old_glyphs
            .retain(|it| it.stand_in.is_some() || left.claim(it.c, |at| at == it.place).is_none());
        let rest = leeway.rest.iter().filter(|_| leeway.markup != Markup::Text);
        let rest: HashSet<char> = rest.flat_map(|it| it.chars().map(fold)).collect();
        let is_values = |glyph: &Glyph| glyph.stand_in.is_some() || rest.contains(&glyph.c);
        old_glyphs.retain(|it| {
            !is_values(it) || left.claim(it.c, |at| may_lie_in(at, it.place)).is_none()
        });
        let is_consumed = syntax_of(leeway, before, after);
        // Where emphasis misleads nobody, it does not matter whose marks made it.
        let is_harmless_mark =
            |glyph: &Glyph| leeway.ignored.contains(&Kind::Emphasis) && "*_~".contains(glyph.c);
        // One of a title's two marks may be in doubt, and so count as the formatter's.
        let is_kept_mark =
            |glyph: &Glyph| leeway.markup == Markup::Inline && "*_`".contains(glyph.c);
        for glyph in old_glyphs {
            let is_forgiven = |glyph: &Glyph| {
                (is_values(glyph) || is_harmless_mark(glyph) || is_kept_mark(glyph))
                    && is_consumed(glyph)
            };
            match left.claim(glyph.c, |at| !(is_forgiven(&glyph) && is_allowed(at))) {
                Some(to) => {
                    let moved = (String::new(), places.kind(glyph.place), places.kind(to));
                    change.moved.get_or_insert(moved).0.push(glyph.c);
                }
                None if is_forgiven(&glyph) => {}
                None => change.lost.push(glyph),
            }
        }
        let is_own = |glyph: &Glyph| leeway.markup == Markup::Markdown && is_allowed(glyph.place);
        change.shown = left
            .rest()
            .filter(|glyph| !is_own(glyph) && !is_harmless_mark(glyph))
            .map(|glyph| glyph.c)
            .collect();

        // A probe that pairs with such a mark moves the escapes into code, or out of it.
        let pairs = |it: &Glyph| it.stand_in.is_some() && leeway.own_marks.contains(it.c);
        if !change.is_in_shape() || old.glyphs.iter().any(pairs) {
            return change;
        }
        let texts = [old.text(), new.text()];
        change.respelled = (texts[0] != texts[1] && change.gained.is_empty()).then_some(texts);
        change
    }

    /// Whether every node and every character is where it was.
    pub(crate) fn is_in_shape(&self) -> bool {
        self.displaced.is_none()
            && self.lost.is_empty()
            && self.shown.is_empty()
            && self.moved.is_none()
    }
}

/// The kinds of which `after` has more nodes than `before`, and fewer.
fn counted_kinds(before: View<'_>, after: View<'_>) -> (Vec<Kind>, Vec<Kind>) {
    let mut surplus: BTreeMap<Kind, isize> = BTreeMap::new();
    for (view, sign) in [(before, -1), (after, 1)] {
        let kinds = view.tree.nodes().map(NodeRef::kind);
        let kinds = kinds.filter(|kind| kind.is_counted());
        kinds.for_each(|kind| *surplus.entry(kind).or_default() += sign);
    }
    let with = |sign| {
        surplus
            .iter()
            .filter(|(_, more)| more.signum() == sign)
            .map(|(kind, _)| *kind)
            .collect()
    };
    (with(1), with(-1))
}

/// Tells whether a value's character may have gone into the syntax of a node that it may make.
fn syntax_of(leeway: Leeway<'_>, before: View<'_>, after: View<'_>) -> impl Fn(&Glyph) -> bool {
    let is_free = |node: &NodeRef<'_>| {
        leeway.ignored.contains(&node.kind()) || leeway.markup.may_make(node.kind())
    };
    let syntax = |view: View<'_>| -> Vec<char> {
        let nodes = view
            .tree
            .nodes()
            .filter(|node| leeway.markup != Markup::Markdown && is_free(node));
        let text = nodes.flat_map(|node| view.reading.source_of(node).chars());
        text.map(fold).collect()
    };
    let consumed = beyond(syntax(after), syntax(before));
    let number = |view: View<'_>| view.tree.nodes().filter(is_free).count();
    let is_unknown = !after.tree.has_positions && number(after) > number(before);
    let is_markdown = leeway.markup == Markup::Markdown;
    move |glyph| {
        let ends_cell = glyph.c == '|' && glyph.is_in_row;
        (is_markdown && !ends_cell) || is_unknown || consumed.contains(&glyph.c)
    }
}

/// The characters of the hostile page that no character of the inert one has claimed yet.
struct Unclaimed {
    glyphs: Vec<Option<Glyph>>,
    /// For each character, its indexes in each place, last first.
    by_character: HashMap<char, BTreeMap<Place, Vec<usize>>>,
}

impl Unclaimed {
    fn new(glyphs: Vec<Glyph>) -> Self {
        let mut by_character: HashMap<char, BTreeMap<Place, Vec<usize>>> = HashMap::new();
        for (index, glyph) in glyphs.iter().enumerate().rev() {
            by_character
                .entry(glyph.c)
                .or_default()
                .entry(glyph.place)
                .or_default()
                .push(index);
        }
        Self {
            glyphs: glyphs.into_iter().map(Some).collect(),
            by_character,
        }
    }

    fn claim(&mut self, c: char, suits: impl Fn(Place) -> bool) -> Option<Place> {
        let mut places = self.by_character.get_mut(&c)?.iter_mut();
        let index = places.find_map(|(place, indexes)| suits(*place).then(|| indexes.pop())?)?;
        self.glyphs[index].take().map(|glyph| glyph.place)
    }

    fn rest(self) -> impl Iterator<Item = Glyph> {
        self.glyphs.into_iter().flatten()
    }
}
