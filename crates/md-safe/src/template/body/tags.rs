//! A body's HTML. A tag stays if it is known and has its partner in the same container, so that a
//! browser closes nothing of the page for it. Any other shows as text.

use std::ops::Range;

use md_safe_places::tag;

use super::mends::Mends;
use crate::disarm::{Options, disarm};
use crate::target::Site;

const VOID: &str = "br hr wbr";
const PAIRED: &str = "a abbr b blockquote center cite code del details div dl em h1 h2 h3 h4 h5 h6 i ins kbd \
    mark ol p pre q ruby s samp small span strike strong sub sup table tt u ul var";
/// Elements that close an open one of their kind, unless they are directly in one of these.
const PARTS: [(&str, &str); 6] = [
    ("li", "ol ul"),
    ("dd dt", "dl"),
    ("summary", "details"),
    ("caption tbody tfoot thead", "table"),
    ("tr", "table tbody tfoot thead"),
    ("td th", "tr"),
];

#[derive(Default)]
pub(super) struct Tags {
    /// The name of each open element. `None` is a container of Markdown's.
    open: Vec<Option<Range<usize>>>,
}

impl Tags {
    pub(super) fn enter(&mut self) {
        self.open.push(None);
    }

    pub(super) fn leave(&mut self, source: &str, mends: &mut Mends) {
        while let Some(Some(name)) = self.open.pop() {
            mends.escape(source, name.start - 1);
        }
    }

    pub(super) fn read(
        &mut self,
        source: &str,
        range: Range<usize>,
        site: &Site,
        mends: &mut Mends,
    ) {
        let (mut at, mut has_comment_end) = (range.start, true);
        while let Some(offset) = source[at..range.end].find('<') {
            at += offset;
            let rest = &source[at..range.end];
            let len = match rest.strip_prefix("<!--") {
                _ if site.is_mdx => None,
                Some(comment) => {
                    let end = has_comment_end.then(|| comment.find("-->")).flatten();
                    has_comment_end = end.is_some();
                    // Readers and browsers disagree on where these end.
                    let is_plain = |end: &usize| {
                        !comment[..*end].contains("--")
                            && !comment.trim_start_matches('-').starts_with('>')
                    };
                    end.filter(is_plain).map(|end| end + "<!---->".len())
                }
                None if rest[1..].starts_with(' ') => Some(1),
                None => self.tag(source, at..range.end),
            };
            if len.is_none() {
                mends.escape(source, at);
            }
            at += len.unwrap_or(1);
        }
    }

    /// The length of the tag that `range` starts with, if it may stay so far.
    fn tag(&mut self, source: &str, range: Range<usize>) -> Option<usize> {
        // On a second line, it would hold the markers of its containers.
        let text = &source.as_bytes()[range.clone()];
        let end = text[1..].iter().position(|it| b"\n<".contains(it));
        let tag = tag(&text[..end.map_or(text.len(), |it| it + 1)])?;
        let is_in = |names: &str, name: &[u8]| {
            names
                .split(' ')
                .any(|it| name.eq_ignore_ascii_case(it.as_bytes()))
        };
        let parent = self.open.last().cloned().flatten();
        let parent = parent.map_or(&[][..], |it| &source.as_bytes()[it]);
        if tag.closes {
            // Parsers disagree on whether `</PRE>` ends a block.
            let is_disputed = is_in("pre", tag.name) && tag.name != b"pre";
            return (tag.name.eq_ignore_ascii_case(parent) && !is_disputed)
                .then(|| self.open.pop())
                .map(|_| tag.len);
        }
        let whole = &source[range.start..range.start + tag.len];
        if whole.contains('=') && !disarm(whole, &Options::new()).is_ok_and(|it| it.text() == whole)
        {
            return None;
        }
        let fits = match PARTS.iter().find(|(names, _)| is_in(names, tag.name)) {
            Some((_, parents)) => is_in(parents, parent),
            None if is_in("table tbody tfoot thead tr", parent) => false,
            None if is_in(VOID, tag.name) => return Some(tag.len),
            None => is_in(PAIRED, tag.name),
        };
        fits.then(|| {
            self.open
                .push(Some(range.start + 1..range.start + 1 + tag.name.len()))
        })?;
        Some(tag.len)
    }
}
