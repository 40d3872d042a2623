//! How far a block of HTML can reach, to the reader that takes the most for one.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use super::html::{is_one_of, leaves_quote_open, split_name};
use super::line::{self, Start};
use crate::chars;

/// Elements that start no block in any reader, unless their tag is alone on its line.
const PHRASING_ELEMENTS: [&str; 12] = [
    "a", "b", "br", "code", "em", "i", "img", "kbd", "span", "strong", "sub", "sup",
];

/// Elements whose block only a closing tag ends.
const RAW_BLOCKS: [&str; 4] = ["pre", "script", "style", "textarea"];

/// What opens a block that is no element, and what comes before the `>` that ends it.
const DELIMITERS: [(&str, &str); 3] = [("<!--", "--"), ("<?", "?"), ("<![CDATA[", "]]")];

/// A longer tag is taken to run on to the end, which keeps the time linear.
const LONGEST_TAG: usize = 1000;

/// The HTML blocks of a text, found line by line.
#[derive(Default)]
pub(super) struct Blocks<'a> {
    text: &'a str,
    /// An element's block ends at a blank line, wherever its closing tag is.
    is_for_commonmark: bool,
    closers: OnceCell<HashMap<&'a str, Closers>>,
    reach: usize,
    /// The reach of the blocks that a blank line or a closing tag does not end.
    loose_reach: usize,
    /// One has started since the last blank line.
    awaits_blank: bool,
}

/// Where the closing tags of one name start.
#[derive(Default)]
struct Closers {
    /// Those at which every reader stops. marked 0.3 runs past a tag that no blank line follows.
    firm: Vec<usize>,
    last: usize,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(text: &'a str, is_for_commonmark: bool) -> Self {
        Self {
            text,
            is_for_commonmark,
            ..Self::default()
        }
    }

    /// No block that was seen goes past the first blank line after this offset.
    pub(super) fn reach(&self) -> usize {
        self.reach
    }

    pub(super) fn pass_blank_line(&mut self) {
        self.awaits_blank = false;
    }

    /// Whether a block that was seen may end in `lines`.
    pub(super) fn may_end_in(&self, lines: Range<usize>) -> bool {
        let text = &self.text[lines.clone()];
        let is_blank = |line| Start::of(line).content.is_empty();
        text.contains("</")
            || line::has_break(&text.replace("\r\n", "").replace('\n', ""))
            || lines.start < self.loose_reach && text.contains('>')
            || self.awaits_blank && text.lines().any(is_blank)
    }

    /// Whether a block may start in `line`.
    pub(super) fn start_in(&mut self, line: Range<usize>) -> bool {
        let source = &self.text[line.clone()];
        let mut found = false;
        if source.contains('<') {
            for at in line::content_offsets(source).filter(|at| starts_block(&source[*at..])) {
                self.note_block(line.start + at);
                found = true;
            }
        }
        found
    }

    fn note_block(&mut self, at: usize) {
        let (block, end) = (&self.text[at..], self.text.len());
        let rest = block[1..].trim_start_matches(is_in_word);
        let name = &block[1..block.len() - rest.len()];
        let is_raw = is_one_of(split_name(&block[1..]).0, &RAW_BLOCKS);
        let closing_tag = self.closer(name, at + name.len() + 2);
        let delimiters = DELIMITERS.iter().find(|(open, _)| block.starts_with(open));
        let (loose, by_name) = match delimiters {
            Some((open, close)) => (self.closer(close, at + open.len()).unwrap_or(end), None),
            None if is_raw => (closing_tag.unwrap_or(end).max(self.tag_end(at)), None),
            None if block.starts_with("<!") => (self.tag_end(at), None),
            None if name.is_empty() || PHRASING_ELEMENTS.contains(&name) => (at, None),
            None => (
                self.tag_end(at),
                closing_tag.filter(|_| !self.is_for_commonmark),
            ),
        };
        self.loose_reach = self.loose_reach.max(loose);
        self.reach = self.reach.max(loose).max(by_name.unwrap_or(0));
        self.awaits_blank = true;
    }

    /// The last place from `from` on where a reader may close a block of this `name`.
    fn closer(&self, name: &str, from: usize) -> Option<usize> {
        let Closers { firm, last } = self.closers.get_or_init(|| closers(self.text)).get(name)?;
        let first_firm = firm.get(firm.partition_point(|at| *at < from));
        first_firm.or((*last >= from).then_some(last)).copied()
    }

    /// marked 0.3 lets a tag run over blank lines, to its first `>` outside quotes.
    fn tag_end(&self, at: usize) -> usize {
        let mut quote = None;
        for (offset, byte) in self.text[at..].bytes().enumerate() {
            match (quote, byte) {
                _ if offset == LONGEST_TAG => return self.text.len(),
                (None, b'>') => return at + offset,
                (None, b'"' | b'\'') => quote = Some(byte),
                _ => quote = quote.filter(|open| *open != byte),
            }
        }
        self.text.len()
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn starts_block(content: &str) -> bool {
    let Some(tag) = content.strip_prefix('<') else {
        return false;
    };
    let (name, rest) = split_name(tag);
    let ends_in_tag =
        |line: &str| chars::trim(line).ends_with('>') && !leaves_quote_open(&line[1..]);
    let is_inline = rest.starts_with(":/")
        || rest.starts_with('@') && !name.contains('-')
        || is_one_of(name, &PHRASING_ELEMENTS)
            && !content.split(line::may_break).take(1).any(ends_in_tag);
    !is_inline && (!name.is_empty() || tag.starts_with(['/', '!', '?', '_']))
}

/// By an element's name, or by what comes before the `>` of any other block's end.
fn closers(text: &str) -> HashMap<&str, Closers> {
    let mut closers: HashMap<&str, Closers> = HashMap::new();
    for (at, _) in text.match_indices('>') {
        let (before, next_line) = (&text[..at], after_line_end(&text[at + 1..]));
        let head = before.trim_end_matches(is_in_word);
        let (name, start, is_firm) = match DELIMITERS.iter().find(|(_, it)| before.ends_with(it)) {
            Some((_, close)) => (*close, at - close.len(), next_line.is_some()),
            None if head.ends_with("</") => {
                let is_firm = next_line.and_then(after_line_end).is_some();
                (&before[head.len()..], head.len() - 2, is_firm)
            }
            None => continue,
        };
        let known = closers.entry(name).or_default();
        known.firm.extend(is_firm.then_some(start));
        known.last = start;
    }
    closers
}

/// The next line, if `text` has only spaces before it.
fn after_line_end(text: &str) -> Option<&str> {
    let end = text.trim_start_matches(' ');
    end.strip_prefix('\n').or(end.strip_prefix("\r\n"))
}
