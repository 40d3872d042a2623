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

/// Strings that a pattern from the formatter's code matches.
pub(crate) struct Matches {
    pub(crate) whole: String,
    /// The text before and after each place where it takes almost any text.
    pub(crate) around: Vec<(String, String)>,
}

/// `None` for a syntax that is not read here, such as a look-ahead.
pub(crate) fn matches(pattern: &str) -> Option<Matches> {
    const MOST_PLACES: usize = 4;
    let mut pieces = Vec::new();
    add_pieces(
        &regex_syntax::parse(&pattern.replace("\\Z", "\\z")).ok()?,
        &mut pieces,
    );
    let text = |some: &[(String, bool)]| String::from_iter(some.iter().map(|it| it.0.as_str()));
    let open = (0..pieces.len())
        .filter(|it| pieces[*it].1)
        .take(MOST_PLACES);
    Some(Matches {
        whole: text(&pieces),
        around: open
            .map(|it| (text(&pieces[..it]), text(&pieces[it + 1..])))
            .collect(),
    })
}

/// Each piece of a short match, and whether almost any text could take its place.
fn add_pieces(hir: &Hir, pieces: &mut Vec<(String, bool)>) {
    match hir.kind() {
        HirKind::Concat(_) | HirKind::Capture(_) => {
            hir.kind()
                .subs()
                .iter()
                .for_each(|it| add_pieces(it, pieces));
        }
        HirKind::Alternation(arms) => add_pieces(&arms[0], pieces),
        HirKind::Repetition(it) if it.max == Some(1) => add_pieces(&it.sub, pieces),
        HirKind::Repetition(it) if matches!(it.sub.kind(), HirKind::Class(_)) => {
            let allowed = ranges(&it.sub);
            let is_allowed = |c: &char| allowed.iter().any(|range| range.contains(c));
            let marks = ('!'..='~')
                .filter(char::is_ascii_punctuation)
                .filter(is_allowed);
            let is_open =
                it.max.is_none_or(|most| most > 20) && is_allowed(&'z') && marks.count() > 1;
            pieces.push((shortest(hir), is_open));
        }
        _ => pieces.push((shortest(hir), false)),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_has_room_wherever_the_pattern_takes_any_text() {
        let found = matches(r"^(?:fix|feat)(\(([^)]+)\))?:\s(.*) #\d{2}\Z");
        let Matches { whole, around } = found.expect("the pattern is read");
        assert_eq!(whole, "fix(1):  #11");
        let around = Vec::from_iter(around.iter().map(|(a, b)| [a, "_", b].concat()));
        assert_eq!(around, ["fix(_):  #11", "fix(1): _ #11"]);
    }
}
