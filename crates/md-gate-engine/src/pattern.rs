//! What a regular expression says about a string: its characters, and some that match.

mod parts;

pub(crate) use parts::{Part, Pattern};
use regex_syntax::hir::{Class, Hir, HirKind};

pub(crate) type Characters = Vec<std::ops::RangeInclusive<char>>;

fn ranges(hir: &Hir) -> Characters {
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

fn shortest(hir: &Hir) -> String {
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(_) => {
            let ranges = ranges(hir);
            let plain = ('1'..='9')
                .chain('a'..='z')
                .chain('A'..='Z')
                .chain('!'..='~')
                .chain([' ']);
            let mut allowed = plain.filter(|c| ranges.iter().any(|range| range.contains(c)));
            let first = allowed
                .next()
                .or(ranges.first().map(|range| *range.start()));
            first.into_iter().collect()
        }
        HirKind::Repetition(it) => repeated(&it.sub, it.min),
        HirKind::Alternation(arms) => shortest(&arms[0]),
        other => other.subs().iter().map(shortest).collect(),
    }
}

fn repeated(hir: &Hir, times: u32) -> String {
    const MOST_BYTES: usize = 256;
    let once = shortest(hir);
    once.repeat((times as usize).min(MOST_BYTES / once.len().max(1) + 1))
}
