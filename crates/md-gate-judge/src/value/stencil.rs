//! The fast path: does a render look exactly as the clean one would with the values in it?
//!
//! Both are boiled down to an outline: a byte for each node's start and end, and the ASCII of
//! the page without its digits and white space, in lower case. Digits are left out so that a
//! clock in the output changes nothing.

use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use super::Value;
use crate::chars::without_ansi;
use crate::context::Placement;
use crate::origin::deciding_part;
use crate::read::Reading;
use crate::tree::{Kind, Node, NodeRef, Tree};

const NODE_START: u8 = 0x80;
const NODE_END: u8 = 0xff;

/// A clean render, with a hole wherever one of the markers shows.
pub struct Stencil {
    clean: Arc<Reading>,
    markers: Vec<String>,
    /// One for each reader.
    plates: Vec<Plate>,
}

struct Plate {
    outline: Vec<u8>,
    holes: Vec<Hole>,
}

struct Hole {
    at: usize,
    /// The marker's length in the outline. 0 where it is not on the page.
    width: usize,
    marker: usize,
    placement: Placement,
}

impl Stencil {
    /// Cuts `markers`, words in lower case, out of `clean`.
    pub fn new(clean: Arc<Reading>, markers: Vec<String>) -> Self {
        let plates = clean.trees().iter().map(|tree| Plate::new(tree, &markers));
        Self {
            plates: plates.collect(),
            clean,
            markers,
        }
    }

    /// The clean render.
    pub fn clean(&self) -> &Reading {
        &self.clean
    }

    pub(super) fn markers(&self) -> &[String] {
        &self.markers
    }

    pub(super) fn fits(&self, hostile: &Reading, values: &[Value<'_>]) -> bool {
        let has_ansi = || values.iter().any(|value| value.text.contains('\x1b'));
        let mut gists = Gists::of(values.iter().map(|value| without_ansi(value.text)));
        hostile.trees().len() == self.plates.len()
            && (self.plates.iter().zip(hostile.trees())).all(|(plate, tree)| {
                let outline = outline_of(tree, |_, _| {});
                plate.mismatch(&outline, &gists).is_none() || {
                    // A formatter may replace only the ESC, and show the rest of the sequence.
                    has_ansi() && {
                        gists = Gists::of(values.iter().map(|value| value.text));
                        plate.mismatch(&outline, &gists).is_none()
                    }
                }
            })
    }

    /// The place of the first marker that lies nearest to where `hostile` starts to differ.
    pub(super) fn blame(&self, hostile: &Tree, values: &[Value<'_>]) -> Option<Placement> {
        /// How many node ends may lie between a value and the difference that it made.
        const REACH: usize = 3;
        let reader = (self.clean.trees().iter()).position(|t| t.reader() == hostile.reader())?;
        let plate = &self.plates[reader];
        let gists = Gists::of(values.iter().map(|value| without_ansi(value.text)));
        let at = plate.mismatch(&outline_of(hostile, |_, _| {}), &gists);

        let holes = || plate.holes.iter().filter(|hole| hole.marker == 0);
        let spares_destinations = values.first()?.text.contains(['[', ']', '`', '*', '<']);
        let suspects =
            || holes().filter(|hole| !(spares_destinations && hole.placement.holder.is_hidden()));
        let nearest = suspects().find(|hole| hole.at + hole.width + REACH >= at.unwrap_or(0));
        let hole = nearest
            .or_else(|| suspects().next_back())
            .or_else(|| holes().next());
        hole.map(|hole| hole.placement.clone())
    }
}

impl Plate {
    fn new(tree: &Tree, markers: &[String]) -> Self {
        let gists = Gists::of(markers.iter());
        let mut holes = Vec::new();
        let outline = outline_of(tree, |leaf, at| {
            let mut text = Vec::new();
            push_gist(&mut text, leaf.literal());
            for marker in 0..markers.len() {
                let gist = gists.get(marker);
                let found = memchr::memmem::find_iter(&text, gist).filter(|_| !gist.is_empty());
                let shown = usize::from(leaf.kind() == Kind::Text);
                holes.extend(found.map(|offset| Hole {
                    at: at + offset * shown,
                    width: gist.len() * shown,
                    marker,
                    placement: Placement::of(leaf),
                }));
            }
        });
        holes.sort_by_key(|hole| hole.at);
        // Glued markers can spell a third one across their seam.
        holes.dedup_by(|later, earlier| later.at < earlier.at + earlier.width);
        Self { outline, holes }
    }

    /// Where in this plate `outline` stops matching it, with `gists` in the holes.
    fn mismatch(&self, mut outline: &[u8], gists: &Gists) -> Option<usize> {
        let differs_at = |a: &[u8], b: &[u8]| a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let mut from = 0;
        for hole in self.holes.iter().filter(|hole| hole.width > 0) {
            let fixed = &self.outline[from..hole.at];
            let Some(rest) = outline.strip_prefix(fixed) else {
                return Some(from + differs_at(outline, fixed));
            };
            let Some(rest) = rest.strip_prefix(gists.get(hole.marker)) else {
                return Some(hole.at);
            };
            (outline, from) = (rest, hole.at + hole.width);
        }
        let fixed = &self.outline[from..];
        (outline != fixed).then(|| from + differs_at(outline, fixed))
    }
}

/// The outline's form of several texts, in one buffer.
struct Gists {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Gists {
    fn of(texts: impl ExactSizeIterator<Item = impl AsRef<str>>) -> Self {
        let mut bytes = Vec::with_capacity(texts.len() * 32);
        let ends = texts.map(|text| {
            push_gist(&mut bytes, text.as_ref());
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

fn push_gist(outline: &mut Vec<u8>, text: &str) {
    let mut end = outline.len();
    outline.resize(end + text.len(), 0);
    // Written without a branch, as this loop sees every byte of every render.
    for byte in text.bytes() {
        outline[end] = byte.to_ascii_lowercase();
        end += usize::from(byte.is_ascii_graphic() & !byte.is_ascii_digit());
    }
    outline.truncate(end);
}

/// `on_leaf` is told each leaf and its offset in the outline.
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
            Kind::Tag
                if matches!(
                    tree.nodes[data.parent as usize].kind,
                    Kind::Break | Kind::Code
                ) => {}
            Kind::Text => {
                on_leaf(node, outline.len());
                push_gist(&mut outline, node.literal());
            }
            kind if kind.is_hidden() => {
                on_leaf(node, outline.len());
                push_start(&mut outline, data);
                match kind {
                    Kind::Destination => push_hash(&mut outline, deciding_part(node.literal())),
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
