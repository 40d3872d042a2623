//! Values that tell one way of writing a string from another, read without parsing.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use md_gate_judge::Context;

use super::showings::{Habits, Showing};
use crate::form::Form;
use crate::hash::quick_hash;
use crate::input::{Found, InputString, Markers, Requests};
use crate::page::{Page, Slot};
use crate::run::{Run, Stop};

/// A value with text before, between and after a string's two markers.
pub(crate) struct Fingerprint {
    before: &'static str,
    /// Each piece, so many times.
    between: &'static [(&'static str, usize)],
    after: &'static str,
    /// Every so many strings hold it in one render, so that their neighbours are at rest.
    period: usize,
}

/// Partners for the marks that pair, so that no neighbour decides whether they are escaped.
const PARTNERS: (&str, usize) = ("q*q_ ~q$q", 2);

/// Line breaks, controls, and what is more than its marks.
const WHOLE: (&str, usize) = (
    "\nq\rq\u{1b}q\n\nq\n```\nq\r````\rq\n~~~\n- q\n> q\n===\n\u{202e}q\u{2028}q\u{a0}q\0q\t<T>*x* _x_ `x` \
     [x](y)\\|&amp;</details>--> @x #1 www.q.invalid https://q.invalid/ :x: q",
    1,
);

/// Every ASCII mark, the likeliest to act first, as the value may be clipped.
pub(super) static MARKS: Fingerprint = Fingerprint {
    before: "1. ",
    between: &[("|<*`q[_&\\q]>~$q!\"#%q'()+q,-./q:;=?q@^{}", 1), PARTNERS],
    after: " #\\",
    period: 2,
};

/// With more lines than a formatter may keep.
pub(super) static CONSTRUCTS: Fingerprint = Fingerprint {
    before: "\t# ",
    between: &[WHOLE, PARTNERS, ("\nq", 60)],
    after: ". ",
    period: 3,
};

/// The same without the partners, to tell whether a neighbour has a say.
pub(crate) static UNPAIRED: Fingerprint = Fingerprint {
    between: &[WHOLE, ("\nq", 60)],
    ..CONSTRUCTS
};

/// Past where formatters cut or wrap a value, and with more marks than an escaper may count to.
pub(super) static LONG: Fingerprint = Fingerprint {
    before: "- ",
    between: &[("x", 1000), (" y", 150), ("|<", 40)],
    after: "!",
    period: 1,
};

/// No bracket or space that would end one word of a string with structure. Its constructs are
/// whole, so that an escaper writes them alike whatever else the value holds.
pub(crate) static MILD: Fingerprint = Fingerprint {
    before: "",
    between: &[("*q*<T>|`q`&lt;\\_", 1)],
    after: "",
    period: 1,
};

/// What a formatter may take to need no escaper: plain words, and what is already code.
pub(super) static EXEMPT: [Fingerprint; 2] = [
    Fingerprint {
        before: "",
        between: &[(" __q__ ", 1)],
        after: "",
        period: 1,
    },
    Fingerprint {
        before: "`",
        between: &[("`*q*<T>|`", 1)],
        after: "`",
        period: 1,
    },
];

/// A block that a later line closes is cut at higher limits than a cell is.
const LONGER_IN_BLOCK: usize = 5;

/// Hashes of what a formatter wrote for a fingerprint, in all the places where it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Print {
    pub(crate) before: u64,
    /// With the lengths of the delimiters, if it lies in code.
    pub(crate) between: u64,
    pub(crate) after: u64,
}

impl Fingerprint {
    /// As much of it as `string` can hold in `form`.
    pub(crate) fn text(
        &self,
        run: &Run<'_>,
        string: &InputString,
        form: &Form,
        by: usize,
    ) -> String {
        let (Markers { head, tail }, room) = (&string.markers, string.room());
        let mut between = String::new();
        for (piece, times) in self.between {
            between += &piece.repeat(if *times >= 1000 { times * by } else { *times });
        }
        let mut texts = [self.before.to_owned(), between, self.after.to_owned()];
        let charsets = [run.declared.charset(&string.field), room.alphabet.as_ref()];
        for charset in charsets.into_iter().flatten() {
            (texts.iter_mut())
                .for_each(|it| it.retain(|c| charset.allows(c.encode_utf8(&mut [0; 4]))));
        }
        let [before, between, after] = texts;
        let whole = [&*before, head, &between, tail, &after].concat();
        // A pattern may ask for more at the edges than between them.
        if room.alphabet.is_none()
            && (string.room.is_none() || room.left(&form.holding(&whole)) > 0)
        {
            return whole;
        }
        let left = room.left(&form.holding(&[&**head, tail].concat()));
        match left {
            0 => head.clone(),
            _ => [
                head,
                &String::from_iter(between.chars().take(left)),
                &**tail,
            ]
            .concat(),
        }
    }

    /// What it has between the markers.
    pub(crate) fn marks(&self) -> String {
        self.between
            .iter()
            .map(|(piece, times)| piece.repeat(*times))
            .collect()
    }
}

/// One for each of `showings`, which are of different strings and in the page's order. `None`
/// where the formatter gave no Markdown.
pub(super) fn prints(
    run: &Run<'_>,
    page: &Page,
    showings: &[&Showing],
    fingerprint: &'static Fingerprint,
    habits: &mut Habits,
) -> Result<Vec<Option<Print>>, Stop> {
    let key = |index: usize| {
        let Slot { form, .. } = &showings[index].slot;
        let field = page.field(&showings[index].slot);
        quick_hash((field, std::mem::discriminant(form), fingerprint.between))
    };
    let (mut groups, mut refusing) = (vec![Vec::new(); fingerprint.period], Vec::new());
    let mut apart: Vec<(&str, Vec<usize>)> = Vec::new();
    for (index, Showing { slot, .. }) in showings.iter().enumerate() {
        let field = page.field(slot);
        if habits.refused.contains(&key(index)) {
            refusing.push(index);
        } else if !habits.is_apart(field, &slot.form) {
            groups[index % fingerprint.period].push(index);
        } else if let Some((_, group)) = apart.iter_mut().find(|(known, _)| *known == field) {
            group.push(index);
        } else {
            apart.push((field, vec![index]));
        }
    }
    groups.extend(apart.into_iter().map(|(_, group)| group));

    let mut all = vec![None; showings.len()];
    let mut try_group = |group: &[usize]| {
        let some = Vec::from_iter(group.iter().map(|index| showings[*index]));
        let prints = together(run, page, &some, fingerprint)?;
        let each = group.iter().zip(prints.iter().flatten());
        each.for_each(|(index, print)| all[*index] = Some(*print));
        Ok(prints.is_some())
    };
    // Those that refused it on another page most likely all do so again.
    if !refusing.is_empty() {
        try_group(&refusing)?;
    }
    while let Some(mut group) = groups.pop() {
        group.retain(|index| !habits.refused.contains(&key(*index)));
        if group.is_empty() || try_group(&group)? {
            continue;
        }
        match group[..] {
            [only] => _ = habits.refused.insert(key(only)),
            _ => groups.extend([group.split_off(group.len() / 2), group]),
        }
    }
    Ok(all)
}

/// One render, with `fingerprint` in each of `showings`.
pub(crate) fn together(
    run: &Run<'_>,
    page: &Page,
    showings: &[&Showing],
    fingerprint: &Fingerprint,
) -> Result<Option<Vec<Print>>, Stop> {
    let values = showings.iter().map(|showing| {
        let (slot, string) = (&showing.slot, page.string(&showing.slot));
        let is_in_block = showing.placements.iter().any(|at| at.needs_closing);
        let by = if is_in_block { LONGER_IN_BLOCK } else { 1 };
        let text = fingerprint.text(run, string, &slot.form, by);
        (slot.string, slot.form.holding(&text))
    });
    let Some(output) = run.render(&page.requests, values.collect())?.markdown() else {
        return Ok(None);
    };
    let indexes: HashMap<usize, usize> =
        showings.iter().map(|it| it.slot.string).zip(0..).collect();
    let (found, mut parts) = (
        page.markers_in(&output),
        vec![BTreeSet::new(); showings.len()],
    );
    let (runs, paired_runs, fences) = (OnceCell::new(), OnceCell::new(), OnceCell::new());
    for (position, head) in found.iter().enumerate().filter(|(_, it)| !it.is_tail) {
        if let Some(&index) = indexes.get(&head.string) {
            let is_in =
                |context| (showings[index].placements.iter()).any(|at| at.context == context);
            let all = || &runs.get_or_init(|| delimiters(&output, &found))[..];
            // A span may have become a `<code>`, and the nearest backticks are then a neighbour's.
            let runs = match (is_in(Context::Fence), is_in(Context::CodeSpan)) {
                (true, true) => Some(all()),
                // The spans in a sample's log are no fence, and differ around each word of it.
                (true, false) => Some(
                    &fences.get_or_init(|| {
                        Vec::from_iter(all().iter().filter(|it| it.len() >= 3).cloned())
                    })[..],
                ),
                (_, true) => Some(around(
                    paired_runs.get_or_init(|| paired(all())),
                    head.start,
                )),
                _ => None,
            };
            parts[index].insert(print(&output, &found, position, runs, fingerprint));
        }
    }
    let each = parts.iter().map(|all| {
        let part = |side: usize| quick_hash(BTreeSet::from_iter(all.iter().map(|it| it[side])));
        Print {
            before: part(0),
            between: part(1),
            after: part(2),
        }
    });
    Ok(Some(each.collect()))
}

/// For each marker of a field that `counts`, a hash of that field, of what became of its marks, and of the
/// formatter's marks around it. It needs no page, and so is cheaper and rougher than a class.
pub(crate) fn ways(
    requests: &Requests,
    output: &str,
    counts: impl Fn(&str) -> bool,
) -> impl Iterator<Item = u64> {
    let found = requests.markers_in(output);
    (0..found.len()).filter_map(move |position| {
        let head = Some(found[position]).filter(|it| !it.is_tail)?;
        let (between, tail) = between(output, &found, position);
        let string = Some(&requests.strings[head.string]).filter(|it| counts(&it.field))?;
        let (before, after) = (&output[..head.start], &output[tail.unwrap_or(head).end..]);
        // A guessed form that only shows with its value is no work of the formatter's.
        let [before, after] = string.form.beyond([before, after]);
        let line = before.rfind('\n').map_or(0, |at| at + 1);
        let above = before[..line.saturating_sub(1)]
            .rfind('\n')
            .map_or(0, |at| at + 1);
        let starts = [above, line].map(|at| edge(before[at..].bytes(), "   "));
        let sides = [
            edge(before.bytes().rev(), "   "),
            edge(after.bytes(), "   "),
        ];
        Some(quick_hash((
            &string.field,
            steady(between),
            before[line..].starts_with('|'),
            starts,
            sides,
        )))
    })
}

/// What lies before, between and after the markers whose head is at `position` of `found`.
/// `delimiters` are the page's, if the value lies in code.
fn print(
    output: &str,
    found: &[Found],
    position: usize,
    delimiters: Option<&[Range<usize>]>,
    fingerprint: &Fingerprint,
) -> [u64; 3] {
    let (head, (between, tail)) = (found[position], between(output, found, position));
    let nearest = delimiters.map(|all| {
        let next = all.partition_point(|it| it.start < head.start);
        [next.wrapping_sub(1), next].map(|index| all.get(index).map(Range::len))
    });
    [
        edge(output[..head.start].bytes().rev(), fingerprint.before),
        quick_hash((steady(between), tail.is_some(), nearest)),
        edge(
            tail.map_or("", |it| &output[it.end..]).bytes(),
            fingerprint.after,
        ),
    ]
}

/// What follows the head at `position` of `found` and is its value's, and its tail if that shows.
fn between<'o>(output: &'o str, found: &[Found], position: usize) -> (&'o str, Option<Found>) {
    let (head, next) = (found[position], found.get(position + 1).copied());
    let tail = next.filter(|it| it.is_tail && it.string == head.string);
    let rest = &output[head.end..next.map_or(output.len(), |it| it.start)];
    (if tail.is_some() { rest } else { stub(rest) }, tail)
}

/// What is left of a fingerprint that lost its tail: `rest` up to its last word that is ours.
fn stub(rest: &str) -> &str {
    const OTHERS: [&str; 11] = [
        "amp", "lt", "gt", "quot", "br", "details", "www", "https", "invalid", "t", "nbsp",
    ];
    let is_ours = |word: &str| {
        word.bytes()
            .all(|it| b"qxy".contains(&it.to_ascii_lowercase()))
            || OTHERS.iter().any(|it| it.eq_ignore_ascii_case(word))
    };
    let words = rest.split(|c: char| !c.is_ascii_alphabetic());
    let last = words
        .filter(|it| !it.is_empty())
        .take_while(|it| is_ours(it))
        // It may start the formatter's next link.
        .filter(|it| *it != "https")
        .last();
    last.map_or("", |word| {
        &rest[..word.as_ptr().addr() - rest.as_ptr().addr() + word.len()]
    })
}

/// Without what varies with padding, an item's number or the clock.
fn steady(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_ascii_lowercase();
    bytes.retain(|byte| !byte.is_ascii_digit());
    bytes.dedup_by(|a, b| a == b && *a == b' ');
    bytes
}

/// The few bytes next to a marker, which are what was written for the text `given` there.
fn edge(bytes: impl Iterator<Item = u8>, given: &str) -> u64 {
    let mut near = Vec::new();
    for byte in bytes.take_while(|it| !(it.is_ascii_alphanumeric() || b"\n|".contains(it))) {
        // One more, for an escape.
        if near.len() <= given.len() && !(byte == b' ' && near.last() == Some(&byte)) {
            near.push(byte);
        }
    }
    quick_hash(near)
}

/// Each run of backticks or tildes that is no value's.
fn delimiters(output: &str, found: &[Found]) -> Vec<Range<usize>> {
    let heads = (0..found.len()).filter(|position| !found[*position].is_tail);
    let values = heads.map(|it| found[it].end..found[it].end + between(output, found, it).0.len());
    let (mut values, mut runs) = (values.peekable(), Vec::<Range<usize>>::new());
    for at in memchr::memchr2_iter(b'`', b'~', output.as_bytes()) {
        while values.next_if(|value| value.end <= at).is_some() {}
        match runs.last_mut() {
            _ if values.peek().is_some_and(|value| value.contains(&at)) => {}
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

/// Each run that opens a span, and the next of its length.
fn paired(runs: &[Range<usize>]) -> Vec<[Range<usize>; 2]> {
    let (mut rest, mut pairs) = (runs, Vec::new());
    while let [opening, later @ ..] = rest {
        let closing = later.iter().position(|it| it.len() == opening.len());
        pairs.extend(closing.map(|at| [opening.clone(), later[at].clone()]));
        rest = &later[closing.map_or(0, |at| at + 1)..];
    }
    pairs
}

/// The one of `pairs` that holds the byte `at`, or nothing.
fn around(pairs: &[[Range<usize>; 2]], at: usize) -> &[Range<usize>] {
    let pair = pairs.get(pairs.partition_point(|[_, closing]| closing.start < at));
    pair.filter(|[opening, _]| opening.end <= at)
        .map_or(&[], |it| it)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a page on which `HEAD` and `TAIL` are the markers.
    fn print_of(page: &str) -> [u64; 3] {
        let each = [("HEAD", false), ("TAIL", true)]
            .into_iter()
            .filter_map(|(word, is_tail)| {
                let start = page.find(word)?;
                Some(Found {
                    start,
                    end: start + 4,
                    string: 0,
                    is_tail,
                })
            });
        let found = Vec::from_iter(each);
        print(page, &found, 0, Some(&delimiters(page, &found)), &MARKS)
    }

    #[test]
    fn padding_and_the_words_around_a_value_change_no_print() {
        assert_eq!(
            print_of("| one | HEAD\\|qTAIL | 12 |"),
            print_of("| other   | HEAD\\|qTAIL     | none |")
        );
        assert_eq!(
            print_of("- HEAD\\|q… by Ann"),
            print_of("- HEAD\\|q… (late)")
        );
    }

    #[test]
    fn a_neighbour_s_backticks_are_not_around_a_value() {
        let page = "`a` <code>b</code> ``` ``c`d`` e";
        let pairs = paired(&delimiters(page, &[]));
        let lengths = |letter| {
            Vec::from_iter(
                around(&pairs, page.rfind(letter).unwrap())
                    .iter()
                    .map(Range::len),
            )
        };
        assert_eq!(
            ['a', 'b', 'd', 'e'].map(lengths),
            [vec![1, 1], vec![], vec![2, 2], vec![]]
        );
    }

    #[test]
    fn another_escape_edge_cut_or_fence_changes_it() {
        for [first, second] in [
            ["HEAD\\|<TAIL", "HEAD|\\<TAIL"],
            ["1. HEAD|TAIL", "1\\. HEAD|TAIL"],
            ["HEAD|TAIL!", "HEAD|TAIL\\!"],
            ["HEADxxx… more", "HEADxxxx… more"],
            [
                "```sh\nHEAD\n```\nTAIL\n```",
                "````sh\nHEAD\n```\nTAIL\n````",
            ],
        ] {
            assert_ne!(print_of(first), print_of(second), "{first}");
        }
    }
}
