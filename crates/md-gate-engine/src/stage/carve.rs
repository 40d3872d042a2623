//! Tells whose bytes are whose, in a render that has several hostile values.
//!
//! Between any two values lies some of the formatter's own text. Where that is found in just one
//! place, both renders are cut in its middle. Each value then has a piece, with whatever the
//! formatter changed for its sake: a longer fence, more padding, a count.
//!
//! Values that are escaped as one string, as in a dumped record, change how the marks between them
//! are escaped. Such a backslash may be for any value's sake. It is left out if the page reads the
//! same without it, which can only make a value more suspect.

use std::ops::Range;

use md_gate_judge::boundary_before;
use memchr::memmem;

use crate::input::Found;

/// Where a member's marker is in the clean render.
#[derive(Clone)]
pub(super) struct Hole {
    pub(super) source: Range<usize>,
    pub(super) member: usize,
}

/// `text` takes the place of some bytes of the clean render.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub(crate) source: Range<usize>,
    pub(crate) text: String,
}

/// A place in the clean render, and the same place in the hostile one.
type Cut = (usize, usize);

/// `edits` are in order.
pub(crate) fn edited(clean: &str, edits: &[Edit]) -> String {
    let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
    let (mut text, mut copied) = (String::with_capacity(clean.len() + added), 0);
    for edit in edits {
        text.extend([&clean[copied..edit.source.start], &edit.text]);
        copied = edit.source.end;
    }
    text + &clean[copied..]
}

/// The edits of each member, or `None` where they are in doubt. A lone member's never are.
///
/// `found` are the members' markers in `hostile`, each with its member for a string, and
/// `is_marked` says which values have one. `is_idle` says whether a backslash before that byte of
/// `clean` would change nothing.
pub(super) fn carve(
    clean: &str,
    holes: &[Hole],
    hostile: &str,
    found: &[Found],
    is_marked: &[bool],
    is_idle: impl Fn(usize) -> bool,
) -> Vec<Option<Vec<Edit>>> {
    let is_alone = is_marked.len() == 1;
    let mut all = vec![is_alone.then(Vec::new); is_marked.len()];
    holes
        .iter()
        .for_each(|hole| all[hole.member] = Some(Vec::new()));
    let ends = [Some((clean.len(), hostile.len()))];
    let cuts = cuts(clean, holes, hostile, &pins(holes, found, is_marked.len()));
    let (mut first, mut from) = (0, (0, 0));
    for (last, to) in cuts.into_iter().chain(ends).enumerate() {
        let Some(to) = to else {
            continue;
        };
        let own = holes.get(first..=last).unwrap_or_default();
        let member = own.first().map_or(0, |hole| hole.member);
        let start = found.partition_point(|it| it.start < from.1);
        let markers = found[start..].iter().take_while(|it| it.start < to.1);
        // A value that has lost its marker may have been hidden by another.
        let heads = markers.clone().filter(|it| !it.is_tail).count();
        let mut owners = markers
            .map(|it| it.string)
            .chain(own.iter().map(|it| it.member));
        let is_whole = !own.is_empty() && (!is_marked[member] || heads >= own.len());
        if is_alone || (is_whole && owners.clone().all(|it| it == member)) {
            let (mut source, mut text) = (from.0..to.0, &hostile[from.1..to.1]);
            if !is_alone {
                let values = own[0].source.start..own[own.len() - 1].source.end;
                (source, text) = without_escapes(clean, source, values, text, &is_idle);
            }
            let edit = difference(clean, source, text);
            all[member]
                .iter_mut()
                .for_each(|edits| edits.extend(edit.clone()));
        } else {
            owners.by_ref().for_each(|it| all[it] = None);
        }
        (first, from) = (last + 1, to);
    }
    all
}

/// Takes off the two ends of a piece, as far as they differ only by idle escapes. One that touches
/// the piece's `values` stays theirs.
fn without_escapes<'t>(
    clean: &str,
    mut source: Range<usize>,
    values: Range<usize>,
    mut text: &'t str,
    is_idle: impl Fn(usize) -> bool,
) -> (Range<usize>, &'t str) {
    for c in clean[source.start..values.start].chars() {
        let is_far = source.start + 1 < values.start;
        let escaped = || text.strip_prefix('\\')?.strip_prefix(c);
        let rest = (text.strip_prefix(c))
            .or_else(|| escaped().filter(|_| is_far && is_idle(source.start)));
        let Some(rest) = rest else { break };
        (source.start, text) = (source.start + c.len_utf8(), rest);
    }
    for c in clean[values.end..source.end].chars().rev() {
        let escaped = || text.strip_suffix('\\')?.strip_suffix(c);
        let rest = (text.strip_suffix(c)).or_else(|| escaped().filter(|_| is_idle(source.end)));
        let Some(rest) = rest else { break };
        (source.end, text) = (source.end - c.len_utf8(), rest);
    }
    (source, text)
}

/// For each hole whose marker is found in its turn, the bytes from its head to its tail.
fn pins(holes: &[Hole], found: &[Found], members: usize) -> Vec<Option<Range<usize>>> {
    let mut spans = vec![(0_usize, Vec::new()); members];
    holes.iter().for_each(|hole| spans[hole.member].0 += 1);
    for (position, head) in found.iter().enumerate().rev().filter(|(_, it)| !it.is_tail) {
        let tail = found
            .get(position + 1)
            .filter(|it| it.is_tail && it.string == head.string);
        spans[head.string]
            .1
            .push(head.start..tail.unwrap_or(head).end);
    }
    let mut reached = 0;
    let pin = |hole: &Hole| {
        let (left, spans) = &mut spans[hole.member];
        let span = (*left == spans.len()).then(|| spans.pop())??;
        *left -= 1;
        (span.start >= reached)
            .then(|| reached = span.end)
            .map(|()| span)
    };
    holes.iter().map(pin).collect()
}

/// One for each gap between two holes, if it is certain.
fn cuts(
    clean: &str,
    holes: &[Hole],
    hostile: &str,
    pins: &[Option<Range<usize>>],
) -> Vec<Option<Cut>> {
    let gaps = Vec::from_iter(
        holes
            .windows(2)
            .map(|two| two[0].source.end..two[1].source.start),
    );
    let (mut cuts, mut from) = (Vec::with_capacity(gaps.len()), 0);
    for (hole, pin) in pins.iter().enumerate() {
        let Some(to) = pin
            .as_ref()
            .map(|it| it.start)
            .or((hole == gaps.len()).then_some(hostile.len()))
        else {
            continue;
        };
        let (own, text) = (&gaps[cuts.len()..hole], &hostile[from..to]);
        let middles = || Vec::from_iter(own.iter().map(|gap| middle(clean, gap)));
        let located = exactly(clean, own, text)
            .or_else(|| roughly(clean, own, text))
            .or_else(|| roughly(clean, &middles(), text));
        let located = located.unwrap_or_else(|| vec![None; own.len()]);
        cuts.extend(
            located
                .into_iter()
                .map(|it| it.map(|(clean, at)| (clean, from + at))),
        );
        from = pin.as_ref().map_or(to, |it| it.end);
    }
    cuts
}

/// `gap` without its ends, where a value's own label or delimiters may be.
fn middle(clean: &str, gap: &Range<usize>) -> Range<usize> {
    const LONGEST_LABEL: usize = 64;
    let end = LONGEST_LABEL.min(gap.len() / 3);
    boundary_before(clean, gap.start + end)..boundary_before(clean, gap.end - end)
}

fn exactly(clean: &str, gaps: &[Range<usize>], text: &str) -> Option<Vec<Option<Cut>>> {
    let parts = Vec::from_iter(gaps.iter().map(|gap| &clean.as_bytes()[gap.clone()]));
    let cut = |(gap, start): (&Range<usize>, Option<usize>)| {
        let middle = boundary_before(clean, gap.start + gap.len() / 2);
        Some((middle, start? + middle - gap.start)).filter(|it| text.is_char_boundary(it.1))
    };
    Some(
        gaps.iter()
            .zip(starts(&parts, text.as_bytes())?)
            .map(cut)
            .collect(),
    )
}

/// Looks past what a formatter fits to its values: padding, delimiters, escapes, counts and hashes.
fn roughly(clean: &str, gaps: &[Range<usize>], text: &str) -> Option<Vec<Option<Cut>>> {
    let steady = |text: &str| -> (Vec<usize>, Vec<u8>) {
        let is_kept =
            |it: &u8| it.is_ascii() && !it.is_ascii_hexdigit() && !br#" `-\'"<>"#.contains(it);
        text.bytes()
            .enumerate()
            .filter(|(_, byte)| is_kept(byte))
            .unzip()
    };
    let (offsets, bytes) = steady(text);
    let steady_gaps = Vec::from_iter(gaps.iter().map(|gap| steady(&clean[gap.clone()])));
    let parts = Vec::from_iter(steady_gaps.iter().map(|(_, bytes)| &bytes[..]));
    let each = gaps.iter().zip(&steady_gaps).zip(starts(&parts, &bytes)?);
    let cuts = each.map(|((gap, (own, _)), start)| {
        let middle = own.len() / 2;
        Some((gap.start + own.get(middle)?, offsets[start? + middle]))
    });
    Some(cuts.collect())
}

/// Where each of `parts` starts in `text`, if its earliest and its latest place are the same.
/// `None` if they are not all there in order.
fn starts(parts: &[&[u8]], text: &[u8]) -> Option<Vec<Option<usize>>> {
    if parts == [text] {
        return Some(vec![Some(0)]);
    }
    let (mut starts, mut from, mut to) = (Vec::with_capacity(parts.len()), 0, text.len());
    for part in parts {
        let start = from + memmem::find(&text[from..], part)?;
        from = start + part.len();
        starts.push(Some(start));
    }
    for (part, start) in parts.iter().zip(&mut starts).rev() {
        to = memmem::rfind(&text[..to], part)?;
        start.take_if(|it| *it != to);
    }
    Some(starts)
}

/// `hostile`, with the hashes that `clean` has in their places. They are never syntax.
pub(super) fn with_hashes_of(clean: &[String], hostile: String) -> String {
    let found = Vec::from_iter(hashes(if clean.is_empty() { "" } else { &hostile }));
    let edits = found.iter().zip(clean).map(|(source, text)| Edit {
        source: source.clone(),
        text: text.clone(),
    });
    match found.len() == clean.len() && !found.is_empty() {
        true => edited(&hostile, &Vec::from_iter(edits)),
        false => hostile,
    }
}

/// Each long run of hex digits that is a word of its own. No probe has one.
pub(super) fn hashes(text: &str) -> impl Iterator<Item = Range<usize>> {
    const SHORTEST: usize = 12;
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let hashes =
        words.filter(|it| it.len() >= SHORTEST && it.bytes().all(|byte| byte.is_ascii_hexdigit()));
    hashes.map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

/// The least edit that turns `source` of `clean` into `text`.
fn difference(clean: &str, source: Range<usize>, text: &str) -> Option<Edit> {
    let old = &clean[source.clone()];
    let same = old
        .bytes()
        .zip(text.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    let start = boundary_before(old, same);
    let ends = old[start..].chars().rev().zip(text[start..].chars().rev());
    let end: usize = ends
        .take_while(|(a, b)| a == b)
        .map(|(c, _)| c.len_utf8())
        .sum();
    (old != text).then(|| Edit {
        source: source.start + start..source.end - end,
        text: text[start..text.len() - end].to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The page of each member alone. `X` and `Y` are their markers.
    fn alone(clean: &str, hostile: &str, is_marked: [bool; 2]) -> Vec<Option<String>> {
        let markers = |text: &str| {
            let each = text.match_indices(['X', 'Y']).map(|(start, word)| Found {
                start,
                end: start + 1,
                string: usize::from(word == "Y"),
                is_tail: false,
            });
            Vec::from_iter(each)
        };
        let hole = |it: Found| Hole {
            source: it.start..it.end,
            member: it.string,
        };
        let holes = Vec::from_iter(markers(clean).into_iter().map(hole));
        let each = carve(
            clean,
            &holes,
            hostile,
            &markers(hostile),
            &is_marked,
            |_| true,
        );
        each.into_iter()
            .map(|edits| Some(edited(clean, &edits?)))
            .collect()
    }

    #[test]
    fn each_value_gets_what_was_changed_for_it() {
        for [clean, hostile, first, second] in [
            [
                "# X\n[X](Y)",
                "# X|\n[X\\|](<Y)",
                "# X|\n[X\\|](Y)",
                "# X\n[X](<Y)",
            ],
            ["| X | Y |", "| X|   | *Y |", "| X|   | Y |", "| X | *Y |"],
            [
                "```\nX\n```\n\nBy Y",
                "````\n```X\n````\n\nBy Y_",
                "````\n```X\n````\n\nBy Y",
                "```\nX\n```\n\nBy Y_",
            ],
        ] {
            let expected = [first, second].map(|it| Some(it.to_owned()));
            assert_eq!(alone(clean, hostile, [true; 2]), expected);
        }
    }

    #[test]
    fn values_that_are_escaped_as_one_string_keep_their_own_bytes() {
        let pages = alone(
            "[{'a': 'X', 'b_': ['Y']}]",
            r#"\[{'a': "X'\`", 'b\_': \['Y\]'\]}\]"#,
            [true; 2],
        );
        let expected = [
            r#"[{'a': "X'\`", 'b_': ['Y']}]"#,
            r"[{'a': 'X', 'b_': ['Y\]']}]",
        ];
        assert_eq!(pages, expected.map(|it| Some(it.to_owned())));
    }

    #[test]
    fn a_hash_between_two_values_leaves_no_doubt() {
        let pages = alone(
            "[X](#a1) or [Y](#b2)",
            "[X*](#9fc) or [_Y](#77e)",
            [true; 2],
        );
        assert_eq!(pages[0].as_deref(), Some("[X*](#9fc) or [Y](#b2)"));
    }

    #[test]
    fn a_seam_in_doubt_a_new_order_and_a_hidden_value_give_nothing() {
        assert_eq!(alone("X Y.", "a b a b.", [false; 2]), [None, None]);
        assert_eq!(alone("- X\n- Y\n", "- *Y\n- X|\n", [true; 2]), [None, None]);
        assert_eq!(alone("By X: Y.", "By X*: .", [true; 2])[1], None);
    }
}
