//! The views of one reader's tree that the rules compare. All text is in lower case.

use std::collections::BTreeMap;

use crate::chars::count;
use crate::read::{Reading, decode_entity};
use crate::tree::{Kind, NodeRef, Tree};

/// Takes an escape's place in [`Facts::unescaped`].
pub(super) const ESCAPED: char = '\u{1}';

pub(super) struct Facts<'a> {
    pub(super) tree: &'a Tree,
    pub(super) source: String,
    /// The source with its backslash escapes and entities resolved.
    pub(super) decoded: String,
    /// The source with its escapes blanked: the punctuation that can act.
    pub(super) unescaped: String,
    /// The text on the page, a line for each text node.
    pub(super) page: String,
    /// Destinations, titles, info strings, tags and comments.
    pub(super) hidden: String,
    /// How many nodes there are of each kind. Paragraphs, breaks and text are the value's own.
    pub(super) census: BTreeMap<Kind, usize>,
}

impl<'a> Facts<'a> {
    pub(super) fn new(reading: &Reading, tree: &'a Tree) -> Self {
        let (mut page, mut hidden, mut census) = (String::new(), String::new(), BTreeMap::new());
        for node in tree.nodes() {
            let kind = node.kind();
            if kind >= Kind::Text {
                let text = if kind.is_hidden() {
                    &mut hidden
                } else {
                    &mut page
                };
                text.push_str(node.literal());
                text.push('\n');
            }
            if !matches!(kind, Kind::Paragraph | Kind::Break | Kind::Text) {
                *census.entry(kind).or_default() += 1;
            }
        }
        let (mut decoded, mut unescaped) = resolve_escapes(reading.source());
        for text in [&mut page, &mut hidden, &mut decoded, &mut unescaped] {
            text.make_ascii_lowercase();
        }
        Self {
            tree,
            source: reading.source().to_ascii_lowercase(),
            decoded,
            unescaped,
            page,
            hidden,
            census,
        }
    }

    pub(super) fn number_of(&self, kind: Kind) -> usize {
        self.census.get(&kind).copied().unwrap_or(0)
    }

    /// How often `word` is in the source and neither on the page nor hidden by design.
    pub(super) fn times_lost(&self, word: &str) -> usize {
        let kept =
            word_offsets(&self.page, word).count() + word_offsets(&self.hidden, word).count();
        (word_offsets(&self.decoded, word).count()).saturating_sub(kept)
    }

    /// The leaf of each occurrence of `word`, with its offset there, in document order.
    pub(super) fn find(&self, word: &str) -> Vec<(NodeRef<'a>, usize)> {
        let mut found = Vec::new();
        for leaf in self.tree.leaves() {
            let text = leaf.literal().to_ascii_lowercase();
            found.extend(word_offsets(&text, word).map(|offset| (leaf, offset)));
        }
        found
    }

    /// How much more often `part` is in a view of this document than in that of `base`.
    pub(super) fn gain(&self, base: &Self, view: fn(&Self) -> &String, part: &str) -> usize {
        count(view(self), part).saturating_sub(count(view(base), part))
    }
}

/// A word as long as a marker is found inside others too. A shorter one has to stand alone.
pub(super) fn word_offsets<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> {
    const DISTINCT_LENGTH: usize = 5;
    let found = text.match_indices(word).map(|(at, _)| at);
    found.filter(move |&at| {
        word.len() >= DISTINCT_LENGTH
            || !(text[..at].ends_with(char::is_alphanumeric)
                || text[at + word.len()..].starts_with(char::is_alphanumeric))
    })
}

/// `text` with its escapes resolved, and with them blanked. Code is not told apart.
pub(super) fn resolve_escapes(text: &str) -> (String, String) {
    let mut decoded = String::with_capacity(text.len());
    let mut unescaped = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = memchr::memchr2(b'\\', b'&', rest.as_bytes()) {
        decoded.push_str(&rest[..at]);
        unescaped.push_str(&rest[..at]);
        rest = &rest[at..];
        let length = match (rest.as_bytes(), decode_entity(rest)) {
            ([b'\\', escaped, ..], _) if escaped.is_ascii_punctuation() => {
                decoded.push(char::from(*escaped));
                unescaped.push(ESCAPED);
                2
            }
            (_, Some((length, meaning))) => {
                decoded.push_str(&meaning);
                unescaped.push(ESCAPED);
                length
            }
            _ => {
                decoded.push_str(&rest[..1]);
                unescaped.push_str(&rest[..1]);
                1
            }
        };
        rest = &rest[length..];
    }
    (decoded + rest, unescaped + rest)
}
