//! Finds the literals that a formatter tells from other words, and the fields where it does.
//!
//! A literal goes into many fields at once. The render is compared with one that has a control in
//! its place: the same marks, with other letters and digits. An arm may differ only in how it
//! escapes another field, so meanwhile the other fields hold a test value.

use std::collections::HashMap;
use std::sync::Arc;

use super::runner::{Runner, Stop, Values};
use super::treatment::MILD;
use crate::fill::Requests;
use crate::literals::Literal;

/// How many of the compared literals get every round. The rest get the first.
const MOST_IN_FULL: usize = 100;

/// The strings of one field.
pub(super) struct Field {
    pub(super) name: String,
    pub(super) strings: Vec<usize>,
    /// It keeps its value while others are tried, as it may be what makes them show.
    pub(super) is_key: bool,
    /// It is given the literals.
    pub(super) is_tried: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Round {
    /// The fields that hold the literal, and those that hold the test value.
    tried: Vec<usize>,
    tested: Vec<usize>,
    /// The literal lies at both ends of the test value, for a branch on a prefix or a suffix.
    is_affix: bool,
}

/// A field that steers on a literal. Several fields, if none does so alone.
pub(super) struct Steering {
    pub(super) fields: Vec<String>,
    pub(super) literal: String,
}

pub(super) fn search(
    runner: &Runner<'_>,
    requests: &Arc<Requests>,
    fields: &[Field],
    literals: &[Literal],
) -> Result<Vec<Steering>, Stop> {
    let rounds = rounds(fields);
    let mut search = Search {
        runner,
        requests,
        fields,
        controls: HashMap::new(),
    };
    let mut found = Vec::new();
    for (rank, Literal { text, is_compared }) in literals.iter().enumerate() {
        if runner.cuts_off() {
            break;
        }
        let count = if *is_compared && rank < MOST_IN_FULL {
            rounds.len()
        } else {
            1
        };
        let mut steering: Vec<Vec<usize>> = Vec::new();
        for round in rounds.iter().take(count) {
            let mut round = round.clone();
            round
                .tried
                .retain(|it| !steering.iter().any(|known| known.contains(it)));
            steering.extend(search.narrow(text, round)?);
        }
        found.extend(steering.into_iter().map(|indexes| Steering {
            fields: indexes.iter().map(|it| fields[*it].name.clone()).collect(),
            literal: text.clone(),
        }));
    }
    Ok(found)
}

/// The template in which a value starts and ends with `literal`, as its two sides.
pub(super) fn affixes(literal: &str) -> [String; 2] {
    let gap = |c: Option<char>| {
        if c.is_some_and(char::is_alphanumeric) {
            " "
        } else {
            ""
        }
    };
    [
        [literal, gap(literal.chars().last())].concat(),
        [gap(literal.chars().next()), literal].concat(),
    ]
}

/// For any two fields, some round has the literal in the first and the test value in the second.
fn rounds(fields: &[Field]) -> Vec<Round> {
    let (keys, free): (Vec<usize>, Vec<usize>) =
        (0..fields.len()).partition(|it| fields[*it].is_key);
    let round = |tried: &[usize], tested: &[usize], is_affix| Round {
        tried: tried
            .iter()
            .copied()
            .filter(|it| fields[*it].is_tried)
            .collect(),
        tested: tested.to_vec(),
        is_affix,
    };
    let all: Vec<usize> = (0..fields.len()).collect();
    let mut rounds = vec![round(&all, &[], false), round(&free, &[], true)];
    let keys_beside_free = keys.iter().filter(|_| !free.is_empty());
    rounds.extend(keys_beside_free.map(|key| round(&[*key], &free, false)));
    // A key may be none, as when its sample is written in the source. So keys are tested too.
    let groups = [Some(&free), (!keys.is_empty()).then_some(&all)];
    let halves = groups.into_iter().flatten().flat_map(|group| halves(group));
    rounds.extend(halves.map(|[tried, tested]| round(&tried, &tested, false)));
    rounds
}

/// Ways to part `group`, such that any two of it lie on each pair of different sides.
fn halves(group: &[usize]) -> impl Iterator<Item = [Vec<usize>; 2]> {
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
    runner: &'s Runner<'s>,
    requests: &'s Arc<Requests>,
    fields: &'s [Field],
    controls: HashMap<(String, Round), Option<Counts>>,
}

/// How often each ASCII character occurs, and in the last place all others. It has no order, as a
/// formatter may sort by what it is given.
type Counts = [u32; 129];

impl Search<'_> {
    /// The fewest of the round's fields in which `literal` makes a difference.
    fn narrow(&mut self, literal: &str, round: Round) -> Result<Vec<Vec<usize>>, Stop> {
        if round.tried.is_empty() || !self.differs(literal, &round)? {
            return Ok(Vec::new());
        }
        let mut found = Vec::new();
        if round.tried.len() > 1 {
            for half in round.tried.chunks(round.tried.len().div_ceil(2)) {
                let tried = half.to_vec();
                found.extend(self.narrow(
                    literal,
                    Round {
                        tried,
                        ..round.clone()
                    },
                )?);
            }
        }
        Ok(if found.is_empty() {
            vec![round.tried]
        } else {
            found
        })
    }

    fn differs(&mut self, literal: &str, round: &Round) -> Result<bool, Stop> {
        let control = control_of(literal);
        let key = (control.clone(), round.clone());
        let expected = match self.controls.get(&key) {
            Some(known) => *known,
            None => self.render(&control, round)?,
        };
        self.controls.insert(key, expected);
        let blurred = |counts: Option<Counts>| counts.map(|counts| blur(counts, literal));
        // A formatter that picks its words at random differs from itself.
        Ok(blurred(self.render(literal, round)?) != blurred(expected)
            && blurred(self.render(&control, round)?) == blurred(expected))
    }

    fn render(&self, word: &str, round: &Round) -> Result<Option<Counts>, Stop> {
        let strings = |indexes: &[usize]| -> Vec<usize> {
            indexes
                .iter()
                .flat_map(|it| &self.fields[*it].strings)
                .copied()
                .collect()
        };
        let test = |string_index: usize| MILD.between(&self.requests.strings[string_index].markers);
        let [before, after] = affixes(word);
        let tried = strings(&round.tried)
            .into_iter()
            .map(|string_index| match round.is_affix {
                true => (
                    string_index,
                    [&*before, &test(string_index), &after].concat(),
                ),
                false => (string_index, word.to_owned()),
            });
        let tested = strings(&round.tested)
            .into_iter()
            .map(|string_index| (string_index, test(string_index)));
        let values: Values = tried.chain(tested).collect();
        let markdown = self.runner.render(self.requests, &values)?.markdown();
        Ok(markdown.map(|markdown| {
            let mut counts = [0; 129];
            markdown.chars().for_each(|c| counts[place(c)] += 1);
            counts
        }))
    }
}

/// Other letters and digits than `literal` has, but for those that an escaper looks for.
fn control_of(literal: &str) -> String {
    let starts = [
        "https://www.",
        "http://www.",
        "https://",
        "http://",
        "www.",
        "GH-",
    ];
    let kept = starts.iter().find(|start| literal.starts_with(**start));
    let (kept, rest) = literal.split_at(kept.map_or(0, |start| start.len()));
    let other = rest.chars().map(|c| match c {
        '7' => '8',
        '0'..='9' => '7',
        _ if c.is_alphanumeric() => 'q',
        _ => c,
    });
    kept.chars().chain(other).collect()
}

fn place(c: char) -> usize {
    (c.to_ascii_lowercase() as usize).min(128)
}

/// Counts the literal's letters as `q`, and forgets digits, which a clock writes.
fn blur(mut counts: Counts, literal: &str) -> Counts {
    for c in literal.chars().filter(|c| c.is_alphabetic()) {
        counts[place('q')] += std::mem::take(&mut counts[place(c)]);
    }
    counts[place('0')..=place('9')].fill(0);
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_is_escaped_as_its_literal_is() {
        let md = md_safe::Escaper::new(md_safe::Target::Model);
        let marks = |text: &str| md.text(text).to_string().replace(char::is_alphanumeric, "");
        for literal in [
            "https://docs.example/v1",
            "www.docs.example",
            "1. step",
            "team",
        ] {
            let control = control_of(literal);
            assert_ne!(control, literal);
            assert_eq!(marks(&control), marks(literal), "{literal}");
        }
    }
}
