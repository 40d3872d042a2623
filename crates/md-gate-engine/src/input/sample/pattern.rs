//! What a schema's `pattern` says about the characters of a string.

use std::ops::RangeInclusive;

use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// The characters that a match can hold. `None` if the pattern leaves either end open, or uses
/// a syntax that is not read here, such as a look-ahead: the string may then hold anything.
pub(super) fn characters(pattern: &str) -> Option<Vec<RangeInclusive<char>>> {
    let hir = regex_syntax::parse(pattern).ok()?;
    let ends = hir.properties();
    let is_anchored =
        ends.look_set_prefix().contains(Look::Start) && ends.look_set_suffix().contains(Look::End);
    is_anchored.then(|| ranges(&hir))
}

fn ranges(hir: &Hir) -> Vec<RangeInclusive<char>> {
    match hir.kind() {
        HirKind::Literal(literal) => {
            let text = String::from_utf8_lossy(&literal.0);
            text.chars().map(|c| c..=c).collect()
        }
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().map(|it| it.start()..=it.end()).collect()
        }
        HirKind::Class(Class::Bytes(class)) => {
            let each = class.iter();
            each.map(|it| it.start().into()..=it.end().into()).collect()
        }
        other => other.subs().iter().flat_map(ranges).collect(),
    }
}

/// A short string that matches.
pub(super) fn example(pattern: &str) -> Option<String> {
    Some(shortest(&regex_syntax::parse(pattern).ok()?))
}

fn shortest(hir: &Hir) -> String {
    const MOST_REPEATS: u32 = 256;
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(_) => {
            let ranges = ranges(hir);
            let plain = ('1'..='9')
                .chain('a'..='z')
                .chain('A'..='Z')
                .chain('!'..='~');
            let mut allowed = plain.filter(|c| ranges.iter().any(|range| range.contains(c)));
            let first = allowed
                .next()
                .or(ranges.first().map(|range| *range.start()));
            first.into_iter().collect()
        }
        HirKind::Repetition(it) => {
            let once = shortest(&it.sub);
            let times = it.min.min(MOST_REPEATS / once.len().max(1) as u32 + 1);
            once.repeat(times as usize)
        }
        HirKind::Alternation(arms) => shortest(&arms[0]),
        other => other.subs().iter().map(shortest).collect(),
    }
}
