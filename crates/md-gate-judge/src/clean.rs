//! A clean render, and the fast path: is a page the clean one with the values in it?
//!
//! Both are boiled down to an outline: a byte for each node's start and end, and the text of
//! the page without its white space, in lower case. Each run of digits and of characters beyond
//! ASCII is one `0`, so that a clock in the output changes nothing.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, OnceLock};

use crate::chars::{is_control, is_visible, without_ansi};
use crate::context::Placement;
use crate::kind::Kind;
use crate::origin::deciding_part;
use crate::read::{Reading, View};
use crate::tree::{Node, NodeRef, Tree};

/// Rare ideographs. Each is a whole marker, for a string with no room for a word.
pub const SHORT_MARKERS: std::ops::RangeInclusive<char> = '\u{3400}'..='\u{4dbf}';

const NODE_START: u8 = 0x80;
const NODE_END: u8 = 0xff;

/// A clean render, with a hole wherever one of the markers shows.
pub struct Clean {
    reading: Arc<Reading>,
    markers: Vec<String>,
    /// One for each reader. Most sites are only ever probed in a pool, and need none.
    outlines: OnceLock<Vec<Outline>>,
    /// Where each marker shows, the first marker first.
    placements: OnceLock<Vec<Placement>>,
}

struct Outline {
    bytes: Vec<u8>,
    holes: Vec<Hole>,
    /// Each destination in order, unless it holds a marker.
    destinations: Vec<Option<String>>,
}

struct Hole {
    at: usize,
    width: usize,
    marker: usize,
}

impl Clean {
    /// Cuts `markers`, words in lower case, out of `reading`.
    pub fn new(reading: Arc<Reading>, markers: Vec<String>) -> Self {
        Self {
            outlines: OnceLock::new(),
            placements: OnceLock::new(),
            reading,
            markers,
        }
    }

    /// The render.
    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    /// The markers, in the order of the values.
    pub fn markers(&self) -> &[String] {
        &self.markers
    }

    pub(crate) fn has_marker(&self, text: &str) -> bool {
        has_marker(text, &self.markers)
    }

    /// Each place where a marker shows.
    pub fn placements(&self) -> impl Iterator<Item = &Placement> {
        let find = |marker: &String| self.reading.placements(marker);
        (self
            .placements
            .get_or_init(|| self.markers.iter().flat_map(find).collect()))
        .iter()
    }

    pub(crate) fn fits<'v>(
        &self,
        hostile: &Reading,
        values: impl ExactSizeIterator<Item = &'v str> + Clone,
    ) -> bool {
        let outline = |view: View<'_>| Outline::new(view.tree, &self.markers);
        let outlines = (self.outlines).get_or_init(|| self.reading.views().map(outline).collect());
        let fits = |texts: &Skeletons| {
            let readers = self.reading.distinct_readers(hostile);
            let mut pairs = outlines.iter().zip(hostile.views()).take(readers);
            // Where nothing shows, the syntax around it may be left as debris.
            !texts.bytes.is_empty() && pairs.all(|(outline, view)| outline.fits(view.tree, texts))
        };
        // A formatter may drop an ANSI sequence whole, or show a sign for each control.
        let has_control = || values.clone().any(|value| value.contains(is_control));
        let with_signs = |value: &str| value.replace(is_control, "␀");
        hostile.views().len() == outlines.len()
            && hostile.views().all(|view| view.tree.refusal.is_none())
            && (fits(&Skeletons::of(values.clone()))
                || (has_control()
                    && (fits(&Skeletons::of(values.clone().map(with_signs)))
                        || fits(&Skeletons::of(values.clone().map(without_ansi))))))
    }
}

impl Outline {
    fn new(tree: &Tree, markers: &[String]) -> Self {
        let words = Skeletons::of(markers.iter());
        let each = (0..markers.len())
            .rev()
            .map(|marker| (words.get(marker), marker));
        let indexes: HashMap<&[u8], usize> = each.filter(|(word, _)| !word.is_empty()).collect();
        let widths: BTreeSet<usize> = indexes.keys().map(|word| word.len()).collect();
        let mut is_first = [false; 256];
        indexes
            .keys()
            .for_each(|word| is_first[usize::from(word[0])] = true);
        let (mut holes, mut destinations) = (Vec::new(), Vec::new());
        let bytes = outline_of(tree, |leaf, at| {
            if leaf.kind() == Kind::Destination {
                destinations.push(
                    (!has_marker(leaf.literal(), markers)).then(|| leaf.literal().to_owned()),
                );
                return;
            }
            let mut text = Vec::new();
            push_skeleton(&mut text, leaf.literal());
            for &width in &widths {
                let windows = text.windows(width).enumerate();
                let candidates = windows.filter(|(_, word)| is_first[usize::from(word[0])]);
                holes.extend(candidates.filter_map(|(offset, word)| {
                    let (at, marker) = (at + offset, *indexes.get(word)?);
                    Some(Hole { at, width, marker })
                }));
            }
        });
        holes.sort_by_key(|hole| hole.at);
        // Glued markers can spell a third one across their seam.
        holes.dedup_by(|later, earlier| later.at < earlier.at + earlier.width);
        Self {
            bytes,
            holes,
            destinations,
        }
    }

    /// Whether `tree` has this outline with `texts` in the holes, and these destinations.
    fn fits(&self, tree: &Tree, texts: &Skeletons) -> bool {
        let (mut known, mut is_redirected) = (self.destinations.iter(), false);
        let outline = outline_of(tree, |leaf, _| {
            if leaf.kind() == Kind::Destination {
                is_redirected |= matches!(known.next(), Some(Some(old)) if old != leaf.literal());
            }
        });
        let (mut rest, mut from) = (outline.as_slice(), 0);
        for hole in &self.holes {
            let after = rest.strip_prefix(&self.bytes[from..hole.at]);
            let Some(after) = after.and_then(|rest| rest.strip_prefix(texts.get(hole.marker)))
            else {
                return false;
            };
            (rest, from) = (after, hole.at + hole.width);
        }
        !is_redirected && *rest == self.bytes[from..]
    }
}

fn has_marker(text: &str, markers: &[String]) -> bool {
    let text = text.to_ascii_lowercase();
    markers.iter().any(|marker| text.contains(marker))
}

/// Several texts as an outline has them, in one buffer.
struct Skeletons {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Skeletons {
    fn of(texts: impl ExactSizeIterator<Item = impl AsRef<str>>) -> Self {
        let mut bytes = Vec::with_capacity(texts.len() * 32);
        let ends = texts.map(|text| {
            push_skeleton(&mut bytes, text.as_ref());
            bytes.len()
        });
        let ends = ends.collect();
        Self { bytes, ends }
    }

    fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start..self.ends[index]]
    }
}

fn push_skeleton(outline: &mut Vec<u8>, text: &str) {
    if text.is_ascii() {
        return push_ascii(outline, text);
    }
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| !byte.is_ascii()) {
        let mut chars = rest[at..].chars();
        push_ascii(outline, &rest[..at]);
        match chars.next() {
            Some(c) if SHORT_MARKERS.contains(&c) => {
                outline.extend(c.escape_unicode().map(|it| it as u8))
            }
            Some(c) if is_visible(c) && outline.last() != Some(&b'0') => outline.push(b'0'),
            _ => {}
        }
        rest = chars.as_str();
    }
    push_ascii(outline, rest);
}

fn push_ascii(outline: &mut Vec<u8>, text: &str) {
    let mut end = outline.len();
    let mut is_in_run = outline.last() == Some(&b'0');
    outline.resize(end + text.len(), 0);
    // Written without a branch, as this loop sees every byte of every render.
    for byte in text.bytes() {
        let (is_shown, is_digit) = (byte.is_ascii_graphic(), byte.is_ascii_digit());
        outline[end] = if is_digit {
            b'0'
        } else {
            byte.to_ascii_lowercase()
        };
        end += usize::from(is_shown & !(is_digit & is_in_run));
        is_in_run = is_digit | (is_in_run & !is_shown);
    }
    outline.truncate(end);
}

/// `on_leaf` is told each text and destination, and its offset in the outline.
fn outline_of(tree: &Tree, mut on_leaf: impl FnMut(NodeRef<'_>, usize)) -> Vec<u8> {
    let mut outline = Vec::with_capacity(tree.text.len() + tree.nodes.len() * 3);
    let mut open: Vec<u32> = Vec::with_capacity(16);
    for (node, data) in tree.nodes().zip(&tree.nodes[1..]) {
        while open.pop_if(|end| *end <= node.index()).is_some() {
            outline.push(NODE_END);
        }
        match data.kind {
            // A value may bring its own breaks and paragraphs, and `<code>` may stand in for
            // backticks. If the value itself wrote such a tag, its text is missing.
            Kind::Break | Kind::Paragraph => {}
            // A URL may link to itself. If the value wrote the brackets, they are missing.
            Kind::Link if node.is_self_link() => {}
            Kind::Destination if node.parent().is_some_and(NodeRef::is_self_link) => {}
            Kind::Tag
                if matches!(
                    tree.nodes[data.parent as usize].kind,
                    Kind::Break | Kind::Code
                ) => {}
            Kind::Text => {
                on_leaf(node, outline.len());
                push_skeleton(&mut outline, node.literal());
            }
            kind if kind.is_hidden() => {
                push_start(&mut outline, data);
                match kind {
                    Kind::Destination => {
                        on_leaf(node, outline.len());
                        push_hash(&mut outline, deciding_part(node.literal()));
                    }
                    Kind::Tag | Kind::AttributeName => push_hash(&mut outline, node.literal()),
                    _ => {}
                }
            }
            _ => {
                push_start(&mut outline, data);
                open.push(data.end);
            }
        }
    }
    outline
}

fn push_start(outline: &mut Vec<u8>, node: &Node) {
    outline.push(NODE_START + node.kind as u8 + u8::from(node.unclosed) * 0x40);
}

/// A hash, so that no marker is ever found in it.
fn push_hash(outline: &mut Vec<u8>, text: &str) {
    if !text.is_empty() {
        let mut hasher = DefaultHasher::new();
        hasher.write(text.as_bytes());
        outline.extend(hasher.finish().to_le_bytes().map(|byte| byte | NODE_START));
    }
}
