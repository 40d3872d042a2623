//! Marker words, and the forms in which a field takes a value.

use md_gate_judge::Origin;

use crate::declare::{Charset, Declared};
use crate::hash::stable_hash;

const SITE: &str = "https://site.example/";
/// No vowels, so that no marker is a word, and no `q`, which twins are made of.
const MARKER_LETTERS: &[u8; 16] = b"bcdfghjklmnprstv";

/// The words that find a slot's value in the output: short, so that clipping spares them.
#[derive(Clone, Debug)]
pub(crate) struct Markers {
    /// The whole value in a clean render, and the start of a probe.
    pub(crate) head: String,
    /// The end of a probe.
    pub(crate) tail: String,
}

impl Markers {
    /// How many slots get words of their own.
    pub(crate) const DISTINCT: usize = MARKER_LETTERS.len().pow(3);
    pub(crate) const HEAD_START: &str = "zw";

    pub(super) fn new(index: usize, charset: Option<&Charset>) -> Self {
        let letter = |shift: usize| char::from(MARKER_LETTERS[(index >> shift) % 16]);
        let word = |start: &str| {
            let usual: String = start.chars().chain([8, 4, 0].map(letter)).collect();
            match charset.filter(|charset| !charset.allows(&usual)) {
                None => usual,
                Some(charset) => {
                    let allowed = charset.letters_and_digits();
                    let pick =
                        |salt| allowed[stable_hash(&[salt, &usual]) as usize % allowed.len()];
                    ["1", "2", "3", "4", "5", "6", "7"]
                        .map(pick)
                        .iter()
                        .collect()
                }
            }
        };
        Self {
            head: word(Self::HEAD_START),
            tail: word("zx"),
        }
    }
}

/// How a marker or a probe becomes a value that the field accepts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Text,
    /// After an origin and a `/`.
    Address(String),
    Wrapped {
        before: String,
        after: String,
    },
    /// The type takes no text of ours: a date, say, or a UUID.
    Fixed(&'static str),
}

impl Form {
    /// On the first declared origin, which a formatter that checks origins accepts.
    pub(crate) fn address(declared: &Declared) -> Self {
        Self::Address(
            (declared.origins.first()).map_or(SITE.to_owned(), |origin| format!("{origin}/")),
        )
    }

    /// On the origin of `sample`, if that is a web address.
    pub(crate) fn address_like(sample: &str) -> Option<Self> {
        let origin =
            Origin::of(sample).filter(|origin| origin.is_web() && sample.starts_with("http"))?;
        Some(Self::Address(format!("{origin}/")))
    }

    pub(crate) fn wrapped(template: &str) -> Option<Self> {
        let (before, after) = template
            .split_once("{}")
            .filter(|(_, after)| !after.contains("{}"))?;
        Some(Self::Wrapped {
            before: before.to_owned(),
            after: after.to_owned(),
        })
    }

    /// Long enough for a formatter that takes the first characters of a hash.
    pub(crate) fn padded(markers: &Markers) -> Self {
        Self::Wrapped {
            before: String::new(),
            after: markers.head[markers.head.len() - 1..].repeat(60),
        }
    }

    /// The forms to try, in order, on a type that validates its string.
    pub(super) fn well_known(index: usize, declared: &Declared) -> Option<Self> {
        const WRAPPED: [&str; 2] = ["1.2.3-{}", "{}@site.example"];
        const FIXED: [&str; 12] = [
            "2030-01-02T03:04:05Z",
            "2030-01-02T03:04:05",
            "2030-01-02",
            "03:04:05",
            "2030-01-02 03:04:05.0 +00:00:00",
            "2030-01-02 03:04:05.0",
            "Wed, 02 Jan 2030 03:04:05 +0000",
            "00000000-0000-4000-8000-000000000001",
            "192.0.2.1",
            "192.0.2.1:80",
            "0123456789abcdef0123456789abcdef01234567",
            "1",
        ];
        let all = [Self::Text, Self::address(declared)].into_iter();
        all.chain(WRAPPED.into_iter().filter_map(Self::wrapped))
            .chain(FIXED.map(Self::Fixed))
            .nth(index)
    }

    pub(crate) fn holding(&self, text: &str) -> String {
        match self {
            Self::Text => text.to_owned(),
            Self::Address(before) => [before, text].concat(),
            Self::Wrapped { before, after } => [before, text, after].concat(),
            Self::Fixed(value) => (*value).to_owned(),
        }
    }

    /// The part of `value` that [`Form::holding`] would have been given.
    pub(crate) fn content<'v>(&self, value: &'v str) -> Option<&'v str> {
        match self {
            Self::Text => Some(value),
            Self::Address(before) => value.strip_prefix(before),
            Self::Wrapped { before, after } => value.strip_prefix(before)?.strip_suffix(after),
            Self::Fixed(_) => None,
        }
    }
}
