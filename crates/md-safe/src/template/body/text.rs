//! What acts in a body's text, on one site or another.

use std::iter::Peekable;
use std::ops::Range;
use std::vec;

use md_safe_places::{Chars, opens_block};

use super::mends::Mends;
use crate::chars::{JOINER, JOINER_ENTITY};
use crate::disarm::line::Start;
use crate::escape::{closing, pattern};
use crate::target::{Pattern, Site};

/// Mends `range`, which a parser takes for text. `escaped` are the marks that may not stay in it.
pub(super) fn mend(
    source: &str,
    range: Range<usize>,
    is_linked: bool,
    site: &Site,
    escaped: Chars,
    mends: &mut Mends,
) {
    // Such a site fetches the first bare address, for a preview.
    let breaks_urls = site.has(Pattern::AnyUrl) && !is_linked;
    let has_scripts = site.has(Pattern::Script);
    for at in range.filter(|&at| source.as_bytes()[at].is_ascii_punctuation()) {
        let (before, c, after) = (
            &source[..at],
            char::from(source.as_bytes()[at]),
            &source[at + 1..],
        );
        let acts = match c {
            '{' if has_scripts => true,
            '<' if has_scripts => true,
            '<' => {
                after.starts_with(|next: char| {
                    next.is_ascii_alphabetic()
                        || "/!?".contains(next)
                        || escaped.has(c) && next != ' '
                }) || escaped.has(c) && after.is_empty()
            }
            // The page may define an image of that name.
            '!' if after.starts_with('[') => true,
            // A footnote is the whole page's.
            '[' if after.starts_with('^') => true,
            // marked takes a fence on the next line for this definition's address.
            ':' if before.ends_with(']') && opens_fence_below(after) => true,
            // MDX lets a fence be indented.
            '`' | '~' if site.is_mdx && before.ends_with(c) && after.starts_with(c) => true,
            '\\' => escaped.has(c) && after.is_empty(),
            '_' if before.ends_with(char::is_alphanumeric)
                && after.starts_with(char::is_alphanumeric) =>
            {
                false
            }
            _ => escaped.has(c),
        };
        if acts && (before.len() - before.trim_end_matches('\\').len()) % 2 == 0 {
            mends.escape(source, at);
        } else if breaks_urls && pattern::breaks_before(Pattern::AnyUrl, before, c, after) {
            let start = at - usize::from(before.ends_with('\\'));
            mends.replace(start..start, JOINER_ENTITY);
        } else if breaks_urls
            && !before.ends_with(JOINER_ENTITY)
            && pattern::breaks_after(Pattern::AnyUrl, before, c, after)
        {
            mends.replace(at + 1..at + 1, JOINER_ENTITY);
        }
    }
}

fn opens_fence_below(rest: &str) -> bool {
    let below = rest.trim_start_matches([' ', '\t']).strip_prefix('\n');
    below.is_some_and(|it| {
        it.trim_start_matches([' ', '\t', '>'])
            .starts_with(['`', '~'])
    })
}

/// Puts a space after each bare URL of `range` that would take in a backtick or an escape, and so
/// set free what that guards. Returns where the last one ends, or else the range.
pub(super) fn end_urls(source: &str, range: Range<usize>, mends: &mut Mends) -> usize {
    let (bytes, mut at) = (source.as_bytes(), range.start);
    while at < range.end {
        let is_www = at >= 3 && bytes[at] == b'.' && bytes[at - 3..at].eq_ignore_ascii_case(b"www");
        if is_www || bytes[at..].starts_with(b"://") {
            while bytes
                .get(at)
                .is_some_and(|it| !it.is_ascii_whitespace() && *it != b'<')
            {
                if matches!(bytes[at..], [b'`', ..] | [b'\\', b'<' | b'`' | b'{', ..]) {
                    mends.replace(at..at, " ");
                    break;
                }
                at += 1;
            }
        }
        at += 1;
    }
    at
}

/// Some readers let a block start after the box of a task.
pub(super) fn after_task_box(source: &str, item: Range<usize>, mends: &mut Mends) {
    let line = source[item.clone()].lines().next().unwrap_or_default();
    let content = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-+*.)".contains(c));
    let rest = ["[ ]", "[x]", "[X]"]
        .iter()
        .find_map(|it| content.strip_prefix(it));
    if let Some(rest) = rest.map(str::trim_start).filter(|it| opens_block(it)) {
        let at = item.start + line.len() - rest.len();
        mends.replace(at..at, JOINER_ENTITY);
    }
}

/// Mends the lines of a paragraph or of HTML that the site would take for a command, a script or a task.
pub(super) fn line_starts(source: &str, block: Range<usize>, site: &Site, mends: &mut Mends) {
    let mut start = block.start;
    for line in source[block.clone()].split_inclusive('\n') {
        let text = line.trim_start_matches([' ', '\t']);
        let is_action = text
            .strip_prefix('/')
            .is_some_and(|it| it.starts_with(char::is_alphabetic));
        let is_script =
            start == block.start && (text.starts_with("import") || text.starts_with("export"));
        if is_action && site.has(Pattern::QuickAction) || is_script && site.has(Pattern::Script) {
            mends.escape(source, start + line.len() - text.len());
        }
        let parts = Start::of(line);
        if parts.may_be_cut() {
            mends.escape(source, start + parts.prefix.len());
        }
        start += line.len();
    }
}

/// Where the words end that would close an issue.
pub(super) struct ClosingWords {
    ends: Peekable<vec::IntoIter<usize>>,
    reads_source: bool,
}

impl ClosingWords {
    /// With `is_whole`, nothing follows the body on its line.
    pub(super) fn new(source: &str, site: &Site, is_whole: bool) -> Self {
        let closing = site.closing.as_ref();
        let mut ends = closing.map_or(Vec::new(), |it| closing::word_ends(source, it, true));
        ends.retain(|&end| !is_whole || source[end..].contains(char::is_alphanumeric));
        Self {
            ends: ends.into_iter().peekable(),
            reads_source: closing.is_some_and(|it| it.reads_source),
        }
    }

    /// Puts a joiner after those in `range`. The ranges have to come in order.
    pub(super) fn part(&mut self, range: Range<usize>, is_text: bool, mends: &mut Mends) {
        while let Some(end) = self.ends.next_if(|&end| end <= range.end) {
            if end > range.start && is_text {
                mends.replace(end..end, JOINER_ENTITY);
            } else if end > range.start && self.reads_source {
                mends.replace(end..end, JOINER);
            }
        }
    }
}
