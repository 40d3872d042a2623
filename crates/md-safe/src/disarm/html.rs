//! HTML: how far a block of it can reach, and which tags could fetch.

use std::ops::Range;

use super::kind::Kind;
use super::line;
use super::lookahead::Lookahead;
use crate::chars;

/// Elements that fetch, run or redirect, or that change how the markup inside them is read.
const ACTIVE_ELEMENTS: [&str; 23] = [
    "applet",
    "audio",
    "base",
    "bgsound",
    "embed",
    "fencedframe",
    "form",
    "frame",
    "frameset",
    "iframe",
    "image",
    "img",
    "link",
    "math",
    "meta",
    "object",
    "portal",
    "script",
    "source",
    "style",
    "svg",
    "track",
    "video",
];

/// Attributes that neither hold a URL nor run. A value for any other makes its tag a trigger.
const INERT_ATTRIBUTES: [&str; 17] = [
    "align", "alt", "class", "colspan", "dir", "height", "id", "lang", "name", "open", "rel",
    "rowspan", "start", "target", "title", "valign", "width",
];

/// Elements that start no block in any reader, unless their tag is alone on its line.
const PHRASING_ELEMENTS: [&str; 12] = [
    "a", "b", "br", "code", "em", "i", "img", "kbd", "span", "strong", "sub", "sup",
];

/// Elements whose block only a closing tag ends.
const RAW_BLOCKS: [&str; 4] = ["pre", "script", "style", "textarea"];

/// Elements after which marked stops escaping text, so that half a tag reaches the page.
const UNESCAPED_ELEMENTS: [&str; 4] = ["code", "kbd", "pre", "script"];

fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn split_name(text: &str) -> (&str, &str) {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    text.split_at(text.len() - rest.len())
}

/// The HTML blocks of a text, to the reader that takes the most for one.
pub(super) struct Blocks<'a> {
    text: &'a str,
    reach: usize,
    /// marked 0.3 runs a block over blank lines, to a closing tag that ends a line.
    last_tag_end: Option<usize>,
    comment_end: usize,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text,
            reach: 0,
            last_tag_end: None,
            comment_end: 0,
        }
    }

    /// No block that was seen goes past the first blank line after this offset.
    pub(super) fn reach(&self) -> usize {
        self.reach
    }

    /// Whether a block may start in `line`.
    pub(super) fn start_in(&mut self, line: Range<usize>) -> bool {
        let source = &self.text[line.clone()];
        let mut found = false;
        if source.contains('<') {
            for at in line::content_offsets(source) {
                if let Some(reach) = self.reach_of(line.start + at, &source[at..]) {
                    (self.reach, found) = (self.reach.max(reach), true);
                }
            }
        }
        found
    }

    fn reach_of(&mut self, at: usize, content: &str) -> Option<usize> {
        let text = self.text;
        let tag = content.strip_prefix('<')?;
        let (name, rest) = split_name(tag);
        let is_inline = rest.starts_with(":/")
            || rest.starts_with('@') && !name.contains('-')
            || is_one_of(name, &PHRASING_ELEMENTS)
                && !content.split(line::may_break).take(1).any(ends_in_tag);
        if is_inline || name.is_empty() && !tag.starts_with(['/', '!', '?', '_']) {
            return None;
        }
        if tag.starts_with("!--") {
            if self.comment_end <= at {
                let length = text[at + 4..].find("-->");
                self.comment_end = length.map_or(text.len(), |length| at + 4 + length);
            }
        } else if tag.starts_with(['!', '?']) || is_one_of(name, &RAW_BLOCKS) {
            return Some(text.len());
        }
        let last_tag_end = self.last_tag_end.get_or_insert_with(|| {
            let mut ends = text.rmatch_indices('>').map(|(at, _)| at);
            ends.find(|&at| ends_line(&text[at + 1..])).unwrap_or(0)
        });
        Some(self.comment_end.max(*last_tag_end))
    }
}

fn ends_in_tag(line: &str) -> bool {
    chars::trim(line).ends_with('>') && !leaves_quote_open(&line[1..])
}

fn ends_line(rest: &str) -> bool {
    let next = rest
        .chars()
        .find(|&c| !chars::is_space(c) || line::may_break(c));
    next.is_none_or(line::may_break)
}

/// Judges the tags of one stretch of text, in order.
pub(super) struct Tags<'a> {
    text: &'a str,
    links_stay: bool,
    /// Whether a tag that no reader recognises could still reach the page as it is.
    passes_raw: bool,
    /// Whether one of these tags makes that true for the rest of the document.
    pub(super) stops_escaping: bool,
    delimiter: Lookahead<'a>,
    equals: Lookahead<'a>,
    close: Lookahead<'a>,
}

impl<'a> Tags<'a> {
    pub(super) fn new(text: &'a str, links_stay: bool, passes_raw: bool) -> Self {
        Self {
            text,
            links_stay,
            passes_raw,
            stops_escaping: false,
            delimiter: Lookahead::new(text, b"=>\n\r"),
            equals: Lookahead::new(text, b"="),
            close: Lookahead::new(text, b">"),
        }
    }

    /// What the `<` at `at` could start, if that is more than an inert tag.
    pub(super) fn judge(&mut self, at: usize) -> Option<Kind> {
        let (name, rest) = split_name(&self.text[at + 1..]);
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let may_be_tag = self.passes_raw || self.close.from(at).is_some();
        self.stops_escaping |= is_one_of(name, &UNESCAPED_ELEMENTS);
        self.passes_raw |= self.stops_escaping;
        let is_inert = match self.delimiter.from(at) {
            _ if !may_be_tag => true,
            _ if is_one_of(name, &ACTIVE_ELEMENTS) && !rest.starts_with([':', '@', '.']) => false,
            Some((_, b'>')) => true,
            // A `>` on a later line may be a quote's mark and not the tag's end.
            _ if !self.passes_raw && self.equals.from(at).is_none() => true,
            _ if !self.passes_raw && leaves_quote_open(rest) => true,
            _ => self.has_inert_attributes(rest, self.links_stay && name.eq_ignore_ascii_case("a")),
        };
        let is_anchor = name.eq_ignore_ascii_case("a") && !self.links_stay;
        (!is_inert).then_some(if is_anchor { Kind::Anchor } else { Kind::Tag })
    }

    /// Whether `rest`, which follows a tag's name, is well-formed inert attributes and then `>`.
    fn has_inert_attributes(&self, mut rest: &str, may_link: bool) -> bool {
        loop {
            let attribute = rest.trim_start_matches(' ');
            if attribute.starts_with('>') || attribute.starts_with("/>") {
                return true;
            }
            let (name, after_name) = split_name(attribute);
            let is_known = is_one_of(name, &INERT_ATTRIBUTES) || may_link && name == "href";
            if !is_known || attribute.len() == rest.len() {
                return false;
            }
            match after_name
                .strip_prefix('=')
                .map(|value| self.skip_value(value))
            {
                None => rest = after_name,
                Some(Some(after_value)) => rest = after_value,
                Some(None) => return false,
            }
        }
    }

    fn skip_value<'v>(&self, value: &'v str) -> Option<&'v str> {
        let Some(quote) = value.chars().next().filter(|c| "\"'".contains(*c)) else {
            let (word, rest) = split_name(value);
            return (!word.is_empty()).then_some(rest);
        };
        // These could cut the tag in two, and leave its quote open on the page.
        let may_cut = |c| "<>`|".contains(c) || self.passes_raw && line::may_break(c);
        let end = value[1..].find(|c| c == quote || may_cut(c))?;
        value[1 + end..].strip_prefix(quote)
    }
}

/// Whether `rest`, which follows a tag's name, opens a quote that never closes, and so is no tag.
fn leaves_quote_open(mut rest: &str) -> bool {
    while let Some(at) = rest.find(['"', '\'', '<', '>']) {
        let (quote @ ("\"" | "'"), value) = rest[at..].split_at(1) else {
            break;
        };
        match value.split_once(quote) {
            None => return true,
            // That starts another tag, which is read in its own turn.
            Some((value, _)) if value.contains('<') => break,
            Some((_, after)) => rest = after,
        }
    }
    false
}
