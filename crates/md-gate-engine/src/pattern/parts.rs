//! What a pattern says about a string: its characters, and where free text can go.

use std::ops::RangeInclusive;

use regex_syntax::hir::{Hir, HirKind, Look};

use super::{Characters, ranges, repeated, shortest};

/// It matches all that was written, and more if that has a look-around.
pub(crate) struct Pattern(Hir);

/// A match, with a hole where the pattern repeats a class or has an open end.
#[derive(Clone, PartialEq)]
pub(crate) struct Part {
    pub(crate) before: String,
    pub(crate) after: String,
    /// `None` for any.
    pub(crate) characters: Option<Characters>,
    /// Of the hole.
    pub(crate) lengths: RangeInclusive<usize>,
}

impl Part {
    pub(crate) const ANY: Self = Self {
        before: String::new(),
        after: String::new(),
        characters: None,
        lengths: 0..=usize::MAX,
    };

    /// Whether a word with some marks fits in it.
    pub(crate) fn takes_marks(&self) -> bool {
        let allows = |c: &char| {
            (self.characters.as_ref()).is_none_or(|all| all.iter().any(|it| it.contains(c)))
        };
        let marks = ('!'..='~')
            .filter(char::is_ascii_punctuation)
            .filter(allows);
        *self.lengths.end() > 20 && allows(&'z') && marks.count() > 1
    }

    pub(crate) fn between(mut self, before: &str, after: &str) -> Self {
        self.before.insert_str(0, before);
        self.after.push_str(after);
        self
    }
}

impl Pattern {
    /// `None` for a syntax that is not read here, such as a back-reference.
    pub(crate) fn parse(written: &str) -> Option<Self> {
        let hir = regex_syntax::parse(&without_look_arounds(written));
        hir.ok().map(Self)
    }

    /// What a match can hold. `None` if an end is open, as the string may then hold anything.
    pub(crate) fn characters(&self) -> Option<Characters> {
        let is_closed = |arm: &Hir| open_ends(arm) == [false; 2];
        self.arms().iter().all(is_closed).then(|| ranges(&self.0))
    }

    /// A short string that matches.
    pub(crate) fn example(&self) -> String {
        shortest(&self.0)
    }

    pub(crate) fn parts(&self) -> Vec<Part> {
        let of_arm = |arm: &Hir| {
            let whole = shortest(arm);
            let ends = [Part::ANY.between("", &whole), Part::ANY.between(&whole, "")];
            let open = ends.into_iter().zip(open_ends(arm)).filter(|it| it.1);
            open.map(|it| it.0).chain(parts(arm))
        };
        self.arms().iter().flat_map(of_arm).collect()
    }

    fn arms(&self) -> &[Hir] {
        match self.0.kind() {
            HirKind::Alternation(arms) => arms,
            _ => std::slice::from_ref(&self.0),
        }
    }
}

/// regex-syntax has none. They only forbid, so the validator is left to apply them.
fn without_look_arounds(pattern: &str) -> String {
    const STARTS: [&str; 4] = ["(?=", "(?!", "(?<=", "(?<!"];
    let (mut kept, mut depth) = (String::new(), 0_usize);
    let (mut is_escaped, mut is_in_class) = (false, false);
    for (at, c) in pattern.char_indices() {
        let is_group = !is_escaped && !is_in_class;
        let is_start = || STARTS.iter().any(|it| pattern[at..].starts_with(it));
        depth += usize::from(is_group && c == '(' && (depth > 0 || is_start()));
        kept.extend((depth == 0).then_some(c));
        depth = depth.saturating_sub(usize::from(is_group && c == ')'));
        is_in_class = (is_in_class || (c == '[' && !is_escaped)) && (c != ']' || is_escaped);
        is_escaped = c == '\\' && !is_escaped;
    }
    kept
}

fn open_ends(hir: &Hir) -> [bool; 2] {
    let ends = hir.properties();
    [
        !ends.look_set_prefix().contains(Look::Start),
        !ends.look_set_suffix().contains(Look::End),
    ]
}

fn parts(hir: &Hir) -> Vec<Part> {
    const MOST: usize = 32;
    let mut all = match hir.kind() {
        HirKind::Repetition(it) if is_one_character(&it.sub) => vec![Part {
            characters: Some(ranges(&it.sub)),
            lengths: it.min as usize..=it.max.map_or(usize::MAX, |most| most as usize),
            ..Part::ANY
        }],
        HirKind::Repetition(it) => {
            let rest = repeated(&it.sub, it.min.saturating_sub(1));
            let each = parts(&it.sub).into_iter();
            each.map(|part| part.between("", &rest)).collect()
        }
        HirKind::Concat(pieces) => {
            let texts = Vec::from_iter(pieces.iter().map(shortest));
            let each = pieces.iter().enumerate().flat_map(|(at, piece)| {
                let (before, after) = (texts[..at].concat(), texts[at + 1..].concat());
                (parts(piece).into_iter()).map(move |part| part.between(&before, &after))
            });
            each.collect()
        }
        other => other.subs().iter().flat_map(parts).collect(),
    };
    all.truncate(MOST);
    all
}

fn is_one_character(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Class(_) => true,
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).chars().count() == 1,
        HirKind::Capture(_) | HirKind::Alternation(_) => {
            hir.kind().subs().iter().all(is_one_character)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_repeated_class_and_each_open_end_is_a_hole() {
        for (pattern, holes) in [
            (r"^[A-Z]+-\d+$", "{}-1 A-{}"),
            (r"^v\d(-[a-z.]+)?$", "v1-{}"),
            (r"^(?!\(x[)])(?=a(b))[a-z]+$", "{}"),
            ("^feat: ", "feat: {}"),
            (r"^ab$|cd$", "{}cd"),
        ] {
            let parts = Pattern::parse(pattern).expect("a pattern").parts();
            let each = parts.iter().map(|it| [&*it.before, &it.after].join("{}"));
            assert_eq!(Vec::from_iter(each).join(" "), holes, "{pattern}");
        }
    }
}
