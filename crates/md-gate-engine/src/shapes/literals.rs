//! Finds the literals that a formatter tells from other words, and the fields where it does.
//!
//! A literal goes into many fields at once. The render is compared with one that has a control in
//! its place: the same marks, with other letters and digits. An arm may differ only in how it
//! escapes another field, so meanwhile the other fields hold marks.

use std::collections::HashMap;
use std::sync::Arc;

use super::batches::culprits;
use crate::classes::fingerprints::MILD;
use crate::form::Form;
use crate::input::Requests;
use crate::literals::Literal;
use crate::run::{Run, Stop};

/// How many of the compared literals get every round. The rest get the first.
const MOST_IN_FULL: usize = 100;

/// The strings of one field. Items are parted by position, as one may choose how another is written.
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) position: usize,
    pub(crate) strings: Vec<usize>,
    /// It keeps its value while others are tried, as it may be what makes them show.
    pub(crate) is_key: bool,
    pub(crate) is_shown: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Round {
    /// The fields that hold the literal, and those that hold marks.
    tried: Vec<usize>,
    tested: Vec<usize>,
    /// The literal lies at both ends of some marks, for a branch on a prefix or a suffix.
    is_affix: bool,
}

/// Each literal that makes a difference, with its field. Several fields, if none does so alone.
pub(crate) fn search(
    run: &Run<'_>,
    requests: &Arc<Requests>,
    fields: &[Field],
    literals: &[Literal],
) -> Result<Vec<(Vec<String>, String)>, Stop> {
    let rounds = rounds(fields);
    let mut search = Search {
        run,
        requests,
        fields,
        controls: HashMap::new(),
    };
    let mut found = Vec::new();
    for (rank, Literal { text, is_compared }) in literals.iter().enumerate() {
        let is_in_full = *is_compared && rank < MOST_IN_FULL;
        let mut steering: Vec<Vec<usize>> = Vec::new();
        for round in rounds.iter().take(if is_in_full { usize::MAX } else { 1 }) {
            let mut round = round.clone();
            (round.tried).retain(|it| !steering.iter().any(|known| known.contains(it)));
            steering.extend(search.narrow(text, &round)?);
        }
        let names = |all: Vec<usize>| {
            let mut names = Vec::from_iter(all.iter().map(|it| fields[*it].name.clone()));
            names.dedup();
            names
        };
        found.extend(steering.into_iter().map(|it| (names(it), text.clone())));
    }
    Ok(found)
}

/// What comes before and after a value that starts and ends with `literal`.
pub(crate) fn affixes(literal: &str) -> [String; 2] {
    let gap = |c: Option<char>| match c.is_some_and(char::is_alphanumeric) {
        true => " ",
        false => "",
    };
    [
        [literal, gap(literal.chars().last())].concat(),
        [gap(literal.chars().next()), literal].concat(),
    ]
}

/// For any field and any other that shows, some round has the literal in the first and marks in
/// the second.
fn rounds(fields: &[Field]) -> Vec<Round> {
    let those =
        |is: fn(&Field) -> bool| Vec::from_iter((0..fields.len()).filter(|it| is(&fields[*it])));
    let (all, keys, free) = (
        those(|_| true),
        those(|it| it.is_key),
        those(|it| !it.is_key),
    );
    let shown = those(|it| it.is_shown && !it.is_key);
    let round = |tried: &[usize], tested: &[usize], is_affix| Round {
        tried: tried.to_vec(),
        tested: tested.to_vec(),
        is_affix,
    };
    let mut rounds = vec![round(&all, &[], false), round(&free, &[], true)];
    rounds.push(round(
        &those(|it| !it.is_shown && !it.is_key),
        &shown,
        false,
    ));
    // A key may be none, as when its sample is written in the source. So keys are tested too.
    let groups = [&shown, &keys].into_iter().flat_map(|group| halves(group));
    rounds.extend(groups.map(|[tried, tested]| round(&tried, &tested, false)));
    rounds.extend([round(&free, &keys, false), round(&keys, &free, false)]);
    rounds.retain(|it| it.tried == all || it.is_affix || !it.tested.is_empty());
    rounds
}

/// Ways to part `group`, such that any two of it lie on each pair of different sides.
pub(super) fn halves(group: &[usize]) -> impl Iterator<Item = [Vec<usize>; 2]> {
    // Of two numbers with equally many ones, each has a one where the other has none.
    let codes = |width: u32| (0_u32..1 << width).filter(move |it| it.count_ones() == width / 2);
    let width = (0..)
        .find(|width| codes(*width).count() >= group.len())
        .unwrap_or(0);
    (0..width).map(move |bit| {
        [1, 0].map(|value| {
            let coded = group.iter().zip(codes(width));
            let side = coded.filter(|(_, code)| code >> bit & 1 == value);
            side.map(|(index, _)| *index).collect()
        })
    })
}

struct Search<'s> {
    run: &'s Run<'s>,
    requests: &'s Arc<Requests>,
    fields: &'s [Field],
    controls: HashMap<(String, Round), Option<Counts>>,
}

/// How often each ASCII mark and letter occurs, and under `a` how many words. It has no order, as a
/// formatter may sort by what it is given.
type Counts = [u32; 128];

impl Search<'_> {
    /// The fewest of the round's fields in which `literal` makes a difference.
    fn narrow(&mut self, literal: &str, round: &Round) -> Result<Vec<Vec<usize>>, Stop> {
        if round.tried.is_empty() || !self.differs(literal, round)? {
            return Ok(Vec::new());
        }
        // The literal's own marks may be what showed that another field is escaped otherwise.
        for are_others_tested in [false, true] {
            let alone = culprits(&round.tried, &mut |tried: &[usize]| {
                let others = round.tried.iter().filter(|it| {
                    are_others_tested && !tried.contains(it) && !self.fields[**it].is_key
                });
                let narrower = Round {
                    tried: tried.to_vec(),
                    tested: round.tested.iter().chain(others).copied().collect(),
                    is_affix: round.is_affix,
                };
                self.differs(literal, &narrower)
            })?;
            if !alone.is_empty() {
                return Ok(alone.into_iter().map(|field| vec![field]).collect());
            }
        }
        Ok(vec![round.tried.clone()])
    }

    fn differs(&mut self, literal: &str, round: &Round) -> Result<bool, Stop> {
        // Most literals are one word, and share the control that is one letter.
        let control = control_of(literal);
        let mut short: Vec<char> = control.chars().collect();
        short.dedup_by(|a, b| a == b && a.is_alphanumeric());
        let blurred = |counts: Option<Counts>| counts.map(|it| blurred(it, literal));
        let counts = blurred(self.render(literal, round)?);
        if counts == blurred(self.control(String::from_iter(short), round)?) {
            return Ok(false);
        }
        // A formatter that picks its words at random differs from itself.
        let expected = self.control(control.clone(), round)?;
        Ok(counts != blurred(expected) && self.render(&control, round)? == expected)
    }

    fn control(&mut self, control: String, round: &Round) -> Result<Option<Counts>, Stop> {
        let key = (control, round.clone());
        if let Some(known) = self.controls.get(&key) {
            return Ok(*known);
        }
        let counts = self.render(&key.0, round)?;
        self.controls.insert(key, counts);
        Ok(counts)
    }

    fn render(&self, word: &str, round: &Round) -> Result<Option<Counts>, Stop> {
        let strings = |field: &usize| self.fields[*field].strings.iter().copied();
        let marks =
            |string: usize| MILD.text(self.run, &self.requests.strings[string], &Form::Text, 1);
        let [before, after] = affixes(word);
        let tried = (round.tried.iter().flat_map(strings)).map(|string| match round.is_affix {
            true => (string, [&*before, &marks(string), &after].concat()),
            false => (string, word.to_owned()),
        });
        let tested = (round.tested.iter().flat_map(strings)).map(|string| (string, marks(string)));
        // One value that the schema forbids would spoil the call for all the others.
        let is_allowed = |(string, value): &(usize, String)| {
            let string = &self.requests.strings[*string];
            let charset = self.run.declared.charset(&string.field);
            (string.room.iter()).all(|room| {
                room.holds(&room.padded(value)) && charset.is_none_or(|it| it.allows(value))
            })
        };
        let values = tried.chain(tested).filter(is_allowed);
        let answer = (self.run).render(self.requests, values.collect())?;
        Ok(answer.markdown().as_deref().map(counts))
    }
}

/// Spaces and runs of dashes are left out, as they pad a table.
fn counts(markdown: &str) -> Counts {
    let (mut counts, mut previous) = ([0; 128], b' ');
    for byte in markdown.bytes() {
        let is_in_word = byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let sort = if is_in_word { b'a' } else { byte };
        let is_in_run = sort == previous && matches!(sort, b'a' | b'-');
        counts[usize::from(sort)] += u32::from(sort != b' ' && !is_in_run);
        // Not the letters of a hash.
        if let letter @ b'g'..=b'z' = byte.to_ascii_lowercase() {
            counts[usize::from(letter)] += 1;
        }
        previous = sort;
    }
    counts
}

/// Without the letters that `literal` or its control put there.
fn blurred(mut counts: Counts, literal: &str) -> Counts {
    let letters = literal
        .bytes()
        .chain([b'q'])
        .map(|it| it.to_ascii_lowercase());
    for letter in letters.filter(|it| (b'g'..=b'z').contains(it)) {
        counts[usize::from(letter)] = 0;
    }
    counts
}

/// Other letters and digits than `literal` has, but for those that an escaper looks for.
fn control_of(literal: &str) -> String {
    const STARTS: [&str; 6] = [
        "https://www.",
        "http://www.",
        "https://",
        "http://",
        "www.",
        "GH-",
    ];
    let kept = STARTS.iter().find(|start| literal.starts_with(**start));
    let (kept, rest) = literal.split_at(kept.map_or(0, |start| start.len()));
    let other = rest.chars().map(|c| match c {
        '7' => '8',
        '0'..='9' => '7',
        _ if c.is_alphanumeric() => 'q',
        _ => c,
    });
    kept.chars().chain(other).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_is_escaped_as_its_literal_is() {
        let md = md_safe::Escaper::new(md_safe::Target::Model);
        let marks = |text: &str| counts(&md.text(text).to_string());
        for literal in [
            "https://docs.example/v1",
            "www.docs.example",
            "1. step",
            "team",
        ] {
            let control = control_of(literal);
            assert_ne!(control, literal);
            let [control, own] = [&*control, literal].map(|it| blurred(marks(it), literal));
            assert_eq!(control, own, "{literal}");
        }
    }

    #[test]
    fn each_field_holds_the_literal_while_each_other_that_shows_holds_marks() {
        let field = |index: usize| Field {
            name: index.to_string(),
            position: 0,
            strings: vec![index],
            is_key: index.is_multiple_of(5),
            is_shown: !index.is_multiple_of(3),
        };
        let fields = Vec::from_iter((0..40).map(field));
        let rounds = rounds(&fields);
        assert!(rounds.len() <= 18, "{}", rounds.len());
        for (a, b) in (0..40).flat_map(|a| (0..40).map(move |b| (a, b))) {
            let parts = |it: &Round| it.tried.contains(&a) && it.tested.contains(&b);
            assert!(a == b || !fields[b].is_shown || rounds.iter().any(parts));
        }
    }
}
