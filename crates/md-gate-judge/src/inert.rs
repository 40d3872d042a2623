//! The inert render: the hostile one, with a stand-in for each word, mark and space of a value.
//!
//! A stand-in is a private-use character, which no reader takes as syntax. All that the
//! formatter wrote stays, so whatever differs between the two pages is the value's doing.

mod edit;
mod review;
mod space;

use std::collections::HashMap;
use std::ops::Range;

pub(crate) use edit::Edit;
use edit::{Moves, edited};
use review::Review;
pub(crate) use space::Join;

use crate::align::{Owned, Showing, Sought, Spelling, align};
use crate::chars::{FIRST_STAND_IN, fold, is_visible};
use crate::entity::without_entities;
use crate::kind::Kind;
use crate::limits::{LimitExceeded, Limits};
use crate::origin::{deciding_part, is_web_scheme};
use crate::read::{Reading, normalise};
use crate::tree::NodeRef;

/// A hostile render in which no value can act.
pub struct Inert {
    pub(crate) reading: Reading,
    pub(crate) showings: Vec<Showing>,
    /// In the order of the hostile render.
    pub(crate) edits: Vec<Edit>,
    /// Where the formatter wrote a line break of its own inside a value.
    pub(crate) joins: Vec<Join>,
    moves: Moves,
    meanings: HashMap<char, Meaning>,
    limits: Limits,
}

/// What a stand-in stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Meaning {
    /// What the page should show, in lower case. Empty for white space.
    pub(crate) text: String,
    pub(crate) spelling: Spelling,
    /// Which value it is from, and its position there. Labels that were equal stay equal.
    place: (usize, usize),
}

impl Inert {
    /// `values` are each a text and its marker.
    pub(crate) fn new(
        values: &[(String, &str)],
        clean: &Reading,
        twin: Option<&str>,
        hostile: &Reading,
        limits: &Limits,
    ) -> Result<Self, LimitExceeded> {
        let (source, syntax) = (hostile.source(), hostile.syntax());
        let texts = values
            .iter()
            .map(|(text, _)| normalise(text, syntax).chars().collect());
        let texts: Vec<Vec<char>> = texts.collect();
        let sought = texts
            .iter()
            .zip(values)
            .map(|(text, (_, marker))| Sought { text, marker });
        let sought: Vec<Sought<'_>> = sought.collect();
        let twin = twin.map(|twin| normalise(twin, syntax));
        let showings = match texts.iter().flatten().any(|c| is_visible(*c)) {
            true => align(&sought, clean.source(), twin.as_deref(), source),
            false => Vec::new(),
        };

        let mut stand_ins = StandIns::new(source);
        let space = stand_ins.of(Meaning {
            text: String::new(),
            spelling: Spelling::Raw,
            place: (0, 0),
        });
        let mut kept = origins(hostile, &showings);
        kept.extend(mailboxes(hostile, &showings));
        let (mut edits, mut joins) = (Vec::new(), Vec::new());
        for (index, showing) in showings.iter().enumerate() {
            let value = &sought[showing.value];
            let marks = (0..showing.owned.len())
                .filter(|at| {
                    !kept
                        .iter()
                        .any(|it| it.contains(&showing.owned[*at].source.start))
                })
                .filter(|at| !is_autolinks_scheme(&showing.owned, *at, value.text, source))
                .map(|at| &showing.owned[at]);
            let marks = marks.map(|owned| {
                let meaning = meaning(owned, showing.value, value.text, source);
                (owned.source.clone(), stand_ins.of(meaning).to_string())
            });
            let inner = space::inner(showing, value.text, source, space, &mut joins);
            let outer = space::outer(showing, value, clean.source(), source);
            edits.extend(marks.chain(inner).chain(outer).map(|(source, text)| Edit {
                source,
                text,
                showing: index,
            }));
        }
        edits.sort_by_key(|edit| (edit.source.start, edit.source.end));
        edits.dedup_by(|later, first| later.source.start < first.source.end);

        let limits = Limits {
            output_bytes: limits.output_bytes.saturating_mul(4),
            ..*limits
        };
        let read = |edits: &[Edit]| match edits.is_empty() {
            true => Ok(hostile.by_built_in_readers()),
            false => Reading::new(edited(source, edits), syntax, &limits),
        };
        let mut reading = read(&edits)?;
        if let Some(review) = Review::of(&reading, [hostile, clean], twin.as_deref(), &limits) {
            let mut is_sound = review.sound_edits(&edits, &showings)?.into_iter();
            for Edit { source, .. } in edits.extract_if(.., |_| is_sound.next() == Some(false)) {
                joins.retain(|Join(gap)| gap.end != source.start && gap.start != source.end);
            }
            reading = read(&edits)?;
        }
        Ok(Self {
            reading,
            showings,
            moves: Moves::of(&edits),
            edits,
            joins,
            meanings: stand_ins
                .known
                .into_iter()
                .map(|(meaning, c)| (c, meaning))
                .collect(),
            limits,
        })
    }

    /// For outside readers to read it too.
    pub fn reading_mut(&mut self) -> &mut Reading {
        &mut self.reading
    }

    pub(crate) fn meaning(&self, c: char) -> Option<&Meaning> {
        (c >= FIRST_STAND_IN).then(|| self.meanings.get(&c))?
    }

    pub(crate) fn has_stand_in(&self, text: &str) -> bool {
        !text.is_ascii() && text.chars().any(|c| self.meaning(c).is_some())
    }

    /// Where the byte at `offset` of the hostile render is in this one.
    pub(crate) fn offset_of(&self, offset: usize) -> usize {
        self.moves.moved(offset)
    }

    /// `hostile` with all showings but one inert, and where that one is in it.
    pub(crate) fn with_only(&self, index: usize, hostile: &Reading) -> Option<(Reading, Self)> {
        let others = || self.edits.iter().filter(|edit| edit.showing != index);
        let moves = Moves::of(others());
        let moved = |range: &Range<usize>| {
            let start = moves.moved(range.start);
            start..start + range.len()
        };
        let mut showing = self.showings[index].clone();
        let within = showing.source();
        // Showings can be found in each other's bytes, which then do not move as one.
        let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
        let mut inside = others().filter(|edit| overlap(&edit.source, &within));
        if inside.any(|edit| (showing.owned.iter()).any(|it| overlap(&it.source, &edit.source))) {
            return None;
        }
        (showing.owned.iter_mut()).for_each(|owned| owned.source = moved(&owned.source));
        let edits = self.edits.iter().filter(|edit| edit.showing == index);
        let edits = edits.map(|edit| Edit {
            source: moved(&edit.source),
            text: edit.text.clone(),
            showing: 0,
        });
        let edits = Vec::from_iter(edits);
        let joins = (self.joins.iter()).filter(|Join(gap)| within.contains(&gap.start));
        let inert = Self {
            reading: self.reading.clone(),
            showings: vec![showing],
            moves: Moves::of(&edits),
            edits,
            joins: joins.map(|Join(gap)| Join(moved(gap))).collect(),
            meanings: self.meanings.clone(),
            limits: self.limits,
        };
        let alone = edited(hostile.source(), others());
        Some((
            Reading::new(alone, hostile.syntax(), &self.limits).ok()?,
            inert,
        ))
    }
}

/// Whether `all[at]` is in the `https:/` after a `<` of the formatter's. It stays, so that the
/// link which the formatter meant is on both pages.
fn is_autolinks_scheme(all: &[Owned], at: usize, value: &[char], source: &str) -> bool {
    let back =
        |at: usize, mark| at.saturating_sub(usize::from(&source[all[at].source.clone()] == mark));
    let at = back(back(at, "/"), ":");
    let scheme = &all[at];
    let Some(before) = source[..scheme.source.start].strip_suffix('<') else {
        return false;
    };
    let is_values_bracket = value[..scheme.positions.start].ends_with(&['<'])
        && !["\\<", "&lt;"].iter().any(|it| before.ends_with(it));
    is_web_scheme(&source[scheme.source.clone()]) && !is_values_bracket
}

/// The scheme and the host of each address in a chat whose link no value opened. They stay, as
/// there is no link without them.
fn origins(hostile: &Reading, showings: &[Showing]) -> Vec<Range<usize>> {
    let addresses = hostile.reference_tree().of_kind(Kind::Destination);
    let addresses = addresses.take_while(|_| hostile.syntax().site.is_chat());
    let origins = addresses.map(|it| {
        let Range { start, end } = it.source_range();
        start..end.min(start + deciding_part(hostile.source_of(it)).len() + "/".len())
    });
    let is_opened_by_value = |origin: &Range<usize>| {
        let mut owned = showings.iter().flat_map(|it| &it.owned);
        owned.any(|it| it.source.end == origin.start)
    };
    origins.filter(|it| !is_opened_by_value(it)).collect()
}

/// Each e-mail address between angle brackets of the formatter's. It stays whole, for the same reason.
fn mailboxes(hostile: &Reading, showings: &[Showing]) -> Vec<Range<usize>> {
    let links = hostile.reference_tree().of_kind(Kind::Link);
    let links = links.filter(|it| {
        let to = it.child(Kind::Destination).map(NodeRef::literal);
        it.is_self_link()
            && to.is_some_and(|to| to.starts_with("mailto:"))
            && hostile.source_of(*it).starts_with('<')
    });
    let has_values_bracket = |link: &Range<usize>| {
        let mut owned = showings.iter().flat_map(|it| &it.owned);
        owned.any(|it| it.source.contains(&link.start) || it.source.contains(&(link.end - 1)))
    };
    links
        .map(NodeRef::source_range)
        .filter(|it| !has_values_bracket(it))
        .collect()
}

fn meaning(owned: &Owned, index: usize, value: &[char], source: &str) -> Meaning {
    let written = &source[owned.source.clone()];
    let text = match owned.spelling {
        Spelling::Escaped if !owned.is_word => value[owned.positions.clone()].iter().collect(),
        _ if owned.is_word => without_entities(written),
        _ => written.to_owned(),
    };
    Meaning {
        text: text.chars().filter(|c| is_visible(*c)).map(fold).collect(),
        spelling: owned.spelling,
        place: (index, owned.positions.start),
    }
}

/// Hands out private-use characters that the render does not have.
struct StandIns {
    known: HashMap<Meaning, char>,
    next: u32,
    in_use: Vec<char>,
}

impl StandIns {
    /// Past this many, marks that read the same share one, so that there are always enough.
    const MOST_PLACED: usize = 60_000;

    fn new(source: &str) -> Self {
        let in_use = source.chars().filter(|c| *c >= FIRST_STAND_IN);
        Self {
            known: HashMap::new(),
            next: FIRST_STAND_IN.into(),
            in_use: in_use.collect(),
        }
    }

    fn of(&mut self, mut meaning: Meaning) -> char {
        if self.known.len() > Self::MOST_PLACED && !self.known.contains_key(&meaning) {
            meaning.place = (0, 0);
        }
        *self.known.entry(meaning).or_insert_with(|| {
            let mut free = (self.next..=u32::from(char::MAX)).filter_map(char::from_u32);
            let c = free.find(|c| !self.in_use.contains(c)).unwrap_or(char::MAX);
            self.next = u32::from(c) + 1;
            c
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Profile;

    #[test]
    fn a_showing_whose_bytes_another_claims_is_not_set_apart() {
        let (limits, syntax) = (
            Limits::default(),
            crate::read::Syntax::from(Profile::Github),
        );
        let read = |text: &str| Reading::new(text.to_owned(), syntax, &limits).unwrap();
        let (clean, hostile) = (read("zwbbb, zwbbb"), read("zwbbb(*x, zwbbb(*x"));
        let mut inert = Inert::new(
            &[("zwbbb(*x".into(), "zwbbb")],
            &clean,
            None,
            &hostile,
            &limits,
        )
        .unwrap();
        assert!(inert.with_only(0, &hostile).is_some());
        inert.edits[0].showing = 1;
        assert!(inert.with_only(0, &hostile).is_none());
    }
}
