//! The best way to match a pattern's tokens, in order, in a render.
//!
//! A token that is found scores, one that is missing does not, and each character between two
//! matches costs one. The formatter's tokens score more than the value's, so that a byte which
//! could be either is the formatter's.

use std::ops::Range;

use super::output::{Output, Spelled, Spelling};
use super::pattern::{Author, Pattern, Token};

const FORMATTERS_CHARACTER: i32 = 4;
const ESCAPED_CHARACTER: i32 = 4;
const RAW_CHARACTER: i32 = 3;
/// Another word where the formatter had one, a longer delimiter, or half an escape.
const LIKENESS: i32 = 1;
/// A word that the formatter does not write itself outweighs all that can surround it.
const CERTAIN_WORD: i32 = 200;
/// How many characters may lie between two matches.
const REACH: i32 = 48;
/// Chains that fall this far behind the best are given up.
const HOPELESS: i32 = 60;
const MOST_CHAINS: usize = 24;
/// A chain may start at any of this many of the value's tokens.
const OPENING_TOKENS: usize = 24;

/// A token, and the bytes that were matched with it.
#[derive(Clone, Debug)]
pub(super) struct Match {
    pub(super) token: usize,
    pub(super) source: Range<usize>,
    pub(super) spelling: Spelling,
    /// A word of the value that the formatter does not write itself.
    pub(super) is_certain: bool,
}

struct Link {
    found: Match,
    score: i32,
    /// The earliest and the latest of the links that serve equally well before this one.
    before: Option<[usize; 2]>,
}

/// Two chains that score best: one with its matches as early as can be, and one as late.
/// `model` is the render that the pattern came from.
pub(super) fn best_chains(
    pattern: &Pattern,
    output: &Output<'_>,
    window: Range<usize>,
    model: &str,
) -> [Vec<Match>; 2] {
    let mut links: Vec<Link> = Vec::new();
    // The links that a later one may follow, by their end.
    let mut open: Vec<usize> = Vec::new();
    let mut is_opening = true;
    for (index, token) in pattern.tokens.iter().enumerate() {
        let is_rare = is_opening
            && token.position().is_some()
            && token.text.len() >= 4
            && !model.contains(&String::from_iter(&token.text));
        let mut found = Vec::new();
        let mut look = |among: Range<usize>| find(token, is_rare, output, among, &mut found);
        if is_opening {
            look(output.first_at(window.start)..output.first_at(window.end));
        } else {
            within_reach(
                open.iter().map(|link| links[*link].found.source.end),
                output,
            )
            .for_each(look);
        }

        found.retain(|(source, spelling, _)| {
            *spelling != Spelling::Raw || !is_reopening(pattern, index, output.text, source.start)
        });

        let (known, mut passed) = (links.len(), 0);
        let mut best: Option<(i32, [usize; 2])> = None;
        for (source, spelling, score) in found {
            while let Some(&link) = open.get(passed)
                && links[link].found.source.end <= source.start
            {
                let worth = links[link].score + output.distance(links[link].found.source.end);
                best = match best {
                    Some((most, _)) if most > worth => best,
                    Some((most, [first, _])) if most == worth => Some((most, [first, link])),
                    _ => Some((worth, [link; 2])),
                };
                passed += 1;
            }
            let so_far =
                best.map(|(worth, before)| (worth - output.distance(source.start), before));
            let so_far = so_far.filter(|(score, _)| *score > 0);
            links.push(Link {
                found: Match {
                    token: index,
                    source,
                    spelling,
                    is_certain: score > CERTAIN_WORD,
                },
                score: score + so_far.map_or(0, |(score, _)| score),
                before: so_far.map(|(_, before)| before),
            });
        }
        open.extend(known..links.len());
        let is_anchored = links[known..].iter().any(|link| link.found.is_certain);
        is_opening &= !is_anchored && index < pattern.inside.start + OPENING_TOKENS;
        if !is_opening {
            open.sort_by_key(|link| -links[*link].score);
            let least = open.first().map_or(0, |link| links[*link].score - HOPELESS);
            open.truncate(
                MOST_CHAINS.min(open.partition_point(|link| links[*link].score >= least)),
            );
        }
        open.sort_by_key(|link| links[*link].found.source.end);
    }

    let last = open.iter().copied().min_by_key(|link| -links[*link].score);
    [0, 1].map(|side| {
        let chain = std::iter::successors(last, |link| Some(links[*link].before?[side]));
        let mut chain: Vec<Match> = chain.map(|link| links[link].found.clone()).collect();
        chain.reverse();
        chain
    })
}

/// Whether the mark at `at` ends or reopens the formatter's style around the value's own, as in
/// `_a_\__b_`. It does if its run has as many escaped marks as the value's run at `index` has marks.
fn is_reopening(pattern: &Pattern, index: usize, text: &str, at: usize) -> bool {
    let (token, mark) = (&pattern.tokens[index], pattern.tokens[index].text[0]);
    if token.position().is_none() || !"*_`".contains(mark) || text[..at].ends_with('\\') {
        return false;
    }
    let nearby = at.saturating_sub(REACH as usize)..text.len().min(at + REACH as usize);
    if !text.as_bytes()[nearby].contains(&b'\\') {
        return false;
    }
    let is_in_run = |c: char| c == mark || c == '\\';
    let near = |chars: &mut dyn Iterator<Item = char>| {
        let run = chars.take_while(|c| is_in_run(*c));
        run.take(REACH as usize).count()
    };
    let around = at - near(&mut text[..at].chars().rev())..at + near(&mut text[at..].chars());
    // A backslash at the run's end escapes some other mark.
    let escaped = text[around].trim_end_matches('\\').matches('\\').count();
    let is_own = |it: &&Token| it.position().is_some() && is_in_run(it.text[0]);
    let before = pattern.tokens[..index].iter().rev().take_while(is_own);
    let run = before.chain(pattern.tokens[index..].iter().take_while(is_own));
    escaped > 0 && run.take(escaped + 1).count() <= escaped
}

/// The parts of [`Output::spelled`] that lie shortly after one of `ends`.
fn within_reach(
    ends: impl Iterator<Item = usize>,
    output: &Output<'_>,
) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    ends.map(move |end| {
        let farthest = output.distance(end) + REACH;
        let start = output.first_at(end).max(done);
        let rest = output.spelled[start..].iter();
        done = start
            + rest
                .take_while(|each| output.distance(each.source.start) <= farthest)
                .count();
        start..done
    })
}

/// Adds each place `among` [`Output::spelled`] where `token` could be, with its score.
fn find(
    token: &Token,
    is_rare: bool,
    output: &Output<'_>,
    among: Range<usize>,
    found: &mut Vec<(Range<usize>, Spelling, i32)>,
) {
    let (mut skip_to, is_word) = (0, token.is_word());
    for index in among {
        let first = &output.spelled[index];
        let (start, is_same) = (first.source.start, first.c == token.text[0]);
        match (token.author, is_word) {
            _ if start < skip_to => {}
            (Author::Formatter(_), true) if first.is_letter => {
                let (letters, end) = spell(&token.text, output, index);
                if letters == token.text.len() {
                    found.push((
                        start..end,
                        first.spelling,
                        FORMATTERS_CHARACTER * letters as i32,
                    ));
                } else if !output.follows_letter(index) {
                    let rest = &output.text[start..];
                    let length = rest.len() - rest.trim_start_matches(char::is_alphanumeric).len();
                    found.extend((length > 0).then_some((
                        start..start + length,
                        first.spelling,
                        LIKENESS,
                    )));
                }
            }
            (Author::Formatter(spelling), false) if is_same && first.spelling == spelling => {
                found.push((first.source.clone(), spelling, FORMATTERS_CHARACTER));
                found.extend(longer_delimiters(first, output.text).map(|length| {
                    (
                        start..start + length,
                        spelling,
                        FORMATTERS_CHARACTER + LIKENESS,
                    )
                }));
            }
            (Author::Value(_), true) if is_same => {
                let (letters, end) = spell(&token.text, output, index);
                let is_certain = is_rare && letters >= 4;
                if letters >= token.text.len().min(3) && output.is_free(&(start..end)) {
                    let score =
                        RAW_CHARACTER * letters as i32 + CERTAIN_WORD * i32::from(is_certain);
                    found.push((start..end, first.spelling, score));
                    // A long run of one letter would match again at each of them.
                    skip_to = if letters > 8 { end } else { 0 };
                }
            }
            (Author::Value(_), false) if output.is_free(&first.source) => {
                let score = match first.spelling {
                    Spelling::Cut => LIKENESS,
                    _ if !is_same => continue,
                    Spelling::Raw => RAW_CHARACTER,
                    Spelling::Escaped | Spelling::Encoded => ESCAPED_CHARACTER,
                };
                found.push((first.source.clone(), first.spelling, score));
            }
            _ => {}
        }
    }
}

/// The lengths that a fence or a code span's delimiter may have grown to.
fn longer_delimiters(first: &Spelled, text: &str) -> impl Iterator<Item = usize> {
    let can_grow = matches!(first.c, '`' | '~') && first.spelling == Spelling::Raw;
    let rest = if can_grow {
        &text[first.source.start..]
    } else {
        ""
    };
    let run = rest.len() - rest.trim_start_matches(first.c).len();
    (2..run.min(8)).chain((run > 1).then_some(run))
}

/// How many of `letters` are spelled from [`Output::spelled`]`[index]` on, and where they end.
fn spell(letters: &[char], output: &Output<'_>, mut index: usize) -> (usize, usize) {
    let mut end = output.spelled[index].source.start;
    for (count, letter) in letters.iter().enumerate() {
        // Joiners may lie between two letters, and spaces may not.
        let is_next = |each: &&Spelled| {
            let between = output.text.get(end..each.source.start).unwrap_or_default();
            output.distance(each.source.start) <= output.distance(end)
                && !between.contains(char::is_whitespace)
        };
        let mut next = output.spelled[index..]
            .iter()
            .take_while(is_next)
            .enumerate();
        let Some((step, found)) = next.find(|(_, it)| it.c == *letter && it.source.start >= end)
        else {
            return (count, end);
        };
        (index, end) = (index + step + 1, found.source.end);
    }
    (letters.len(), end)
}
