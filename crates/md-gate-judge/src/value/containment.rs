//! Does a value stay in its container, and does everything else keep its place?

use std::collections::{BTreeMap, BTreeSet};

use super::Breach;
use super::facts::{Facts, word_offsets};
use super::syntax::{Change, Shown};
use super::text;
use crate::chars::{excerpt, is_line_break, words};
use crate::clean::left_open;
use crate::rule::Rule;
use crate::tree::{Kind, NodeRef};

/// Judges a twin against the clean render. A twin has no punctuation, so any new syntax in
/// the source is the formatter's own, and only white space can have done harm.
pub(super) fn of_twin(change: &Change<'_>, is_markdown: bool) -> Option<Breach> {
    let has_line_break = change
        .values
        .iter()
        .any(|value| value.text.contains(is_line_break));
    let left = container_left(change).filter(|kind| has_line_break || kind.is_hidden());
    let same_syntax = || punctuation_runs(change.clean) == punctuation_runs(change.after);
    let observed = (left.map(leaves))
        .or_else(|| syntax_broken(change))
        .or_else(|| indented_into_code(change).filter(|_| !is_markdown))
        .or_else(|| same_syntax().then(|| word_moved(change)).flatten())?;
    Some((Rule::Structure, observed))
}

/// Judges a value that is Markdown on purpose.
pub(super) fn of_markdown(change: &Change<'_>) -> Option<Breach> {
    let observed = value_leaves(change)
        .or_else(|| word_moved(change))
        .or_else(|| delimiter_shows(change));
    (observed.map(|observed| (Rule::Structure, observed))).or_else(|| text::neighbour_lost(change))
}

pub(super) fn value_leaves(change: &Change<'_>) -> Option<String> {
    container_left(change).map(leaves)
}

fn leaves(kind: Kind) -> String {
    format!("the value runs out of its {}", kind.noun())
}

pub(super) fn syntax_broken(change: &Change<'_>) -> Option<String> {
    let is_left_open = left_open(change.after.tree).len() > left_open(change.base.tree).len();
    delimiter_shows(change)
        .or_else(|| is_left_open.then(|| "a fence, comment or <details> is left open".into()))
}

fn delimiter_shows(change: &Change<'_>) -> Option<String> {
    let delimiter = excerpt(change.delimiter_shown()?);
    Some(format!("a {delimiter} that was syntax shows as text"))
}

fn indented_into_code(change: &Change<'_>) -> Option<String> {
    let is_indented =
        |line: &str| line.starts_with("    ") || line.trim_start_matches(' ').starts_with('\t');
    let more =
        change.after.number_of(Kind::IndentedCode) > change.base.number_of(Kind::IndentedCode);
    let mut lines = change
        .values
        .iter()
        .flat_map(|value| value.text.split(is_line_break));
    (more && lines.any(is_indented))
        .then(|| "the value's indentation makes a code block".to_owned())
}

/// The first and last words of a value that the rest of the clean render does not have.
pub(super) fn anchors<'v>(value: &'v Shown<'_>, clean: &Facts<'_>) -> Option<(&'v str, &'v str)> {
    let rest = clean.decoded.replace(value.marker, " ");
    let mut own = words(&value.text).filter(|word| word_offsets(&rest, word).next().is_none());
    let first = own.next()?;
    Some((first, own.rfind(|word| *word != first).unwrap_or(first)))
}

/// The kind of container that a value starts in and does not end in.
pub(super) fn container_left(change: &Change<'_>) -> Option<Kind> {
    change.values.iter().find_map(|value| {
        let (first, last) = anchors(value, change.clean).filter(|(first, last)| first != last)?;
        let in_clean = change.clean.find(value.marker);
        let bounds: BTreeSet<Kind> = (in_clean.iter().flat_map(|(leaf, _)| containers(*leaf)))
            .map(NodeRef::kind)
            .collect();
        let position = |(leaf, offset): &(NodeRef<'_>, usize)| (leaf.index(), *offset);

        // A field may show several times. Each end claims the nearest start that holds it.
        let mut starts = change.after.find(first);
        let mut strays = Vec::new();
        for end in change.after.find(last) {
            let holder = starts.iter().rposition(|start| {
                position(start) < position(&end)
                    && escape(start.0, end.0, &bounds, change).is_none()
            });
            match holder {
                Some(index) => drop(starts.remove(index)),
                None => strays.push(end),
            }
        }
        strays.iter().find_map(|end| {
            let start = starts
                .iter()
                .rfind(|start| position(start) < position(end))?;
            escape(start.0, end.0, &bounds, change)
        })
    })
}

fn containers(leaf: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    leaf.lineage().filter(|node| node.kind().is_container())
}

/// The innermost container of `start`, of a kind in `bounds`, that `end` has no right to be out of.
fn escape(
    start: NodeRef<'_>,
    end: NodeRef<'_>,
    bounds: &BTreeSet<Kind>,
    change: &Change<'_>,
) -> Option<Kind> {
    let left = containers(start).find(|node| bounds.contains(&node.kind()) && !node.holds(end))?;
    // A footnote is shown at the foot of the page, wherever it is defined.
    if end.is_within(|kind| kind == Kind::Footnote) {
        return None;
    }
    let kind = left.kind();
    // What the mildest render with this white space has gained, the formatter wrote: a bullet
    // for each line, say, or a quote for all lines but the first.
    let is_twin = std::ptr::eq(change.base, change.clean);
    let mildest = if is_twin { change.after } else { change.base };
    let is_added = |node: NodeRef<'_>| {
        !node.holds(start)
            && !matches!(node.kind(), Kind::Cell | Kind::IndentedCode)
            && !node.kind().is_hidden()
            && mildest.number_of(node.kind()) > change.clean.number_of(node.kind())
    };
    (!containers(end).any(is_added)).then_some(kind)
}

/// The kind and rank of each container around a word, from the innermost.
type Place = Vec<(Kind, u16)>;

/// A word of the formatter's own that lies in other containers than before.
pub(super) fn word_moved(change: &Change<'_>) -> Option<String> {
    let is_own = |word: &str| {
        // Digits may be a clock's.
        !word.contains(|c: char| c.is_ascii_digit())
            && (change.values.iter())
                .all(|value| !word.contains(value.marker) && !value.text.contains(word))
    };
    let own_words: BTreeSet<&str> = words(&change.clean.page)
        .filter(|word| is_own(word))
        .collect();
    let mut moves: BTreeMap<&str, BTreeMap<Place, isize>> = BTreeMap::new();
    for (facts, sign) in [(change.base, -1), (change.after, 1)] {
        for leaf in facts.tree.leaves() {
            let place: Vec<_> = containers(leaf)
                .map(|node| (node.kind(), node.rank()))
                .collect();
            let text = leaf.literal().to_ascii_lowercase();
            for word in words(&text).filter_map(|word| own_words.get(word)) {
                *moves
                    .entry(word)
                    .or_default()
                    .entry(place.clone())
                    .or_default() += sign;
            }
        }
    }
    moves.iter().find_map(|(word, places)| {
        let (from, _) = places.iter().find(|(_, change)| **change < 0)?;
        let (to, _) = places.iter().find(|(_, change)| **change > 0)?;
        let noun = |place: &[(Kind, u16)]| place.first().map_or("prose", |(kind, _)| kind.noun());
        Some(match (noun(from), noun(to)) {
            (from, to) if from == to => format!("{} moves to another {to}", excerpt(word)),
            (from, to) => format!("{} moves from {from} to {to}", excerpt(word)),
        })
    })
}

/// How many runs there are of each punctuation character. Padding a column changes none.
fn punctuation_runs(facts: &Facts<'_>) -> [usize; 128] {
    let mut runs = [0; 128];
    for run in facts.unescaped.as_bytes().chunk_by(|a, b| a == b) {
        if run[0].is_ascii_punctuation() {
            runs[usize::from(run[0])] += 1;
        }
    }
    runs
}
