//! What one line can start.

use std::ops::Range;

/// A line, or a part of one, and where it starts in the post.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
}

/// Elements that start no block.
#[rustfmt::skip]
const PHRASING: &[&str] = &[
    "a", "abbr", "b", "bdi", "bdo", "br", "cite", "code", "data", "del", "dfn", "em", "i", "img", "ins", "kbd",
    "mark", "q", "rp", "rt", "ruby", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "u", "var", "wbr",
];

pub(super) fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The bytes from the first of `lines` to the last that is not empty.
pub(super) fn range_of(lines: &[Line<'_>]) -> Range<usize> {
    let start = lines.first().map_or(0, |line| line.at);
    let last = lines.iter().rfind(|line| !line.text.is_empty());
    start..last.map_or(start, |line| line.at + line.text.len())
}

impl<'a> Line<'a> {
    pub(super) fn part(self, range: Range<usize>) -> Self {
        Self {
            at: self.at + range.start,
            text: &self.text[range],
        }
    }

    pub(super) fn skip(self, bytes: usize) -> Self {
        self.part(bytes..self.text.len())
    }

    pub(super) fn trimmed(self) -> Self {
        let rest = self.skip(self.text.len() - self.text.trim_start().len());
        rest.part(0..rest.text.trim_end().len())
    }

    pub(super) fn content(self) -> &'a str {
        self.text.trim_start_matches(' ')
    }

    pub(super) fn indent(self) -> usize {
        self.text.len() - self.content().len()
    }

    /// The marker and the info string.
    pub(super) fn fence(self) -> Option<(&'a str, &'a str)> {
        let content = self.content();
        let mark = content.chars().next().filter(|c| "`~".contains(*c))?;
        let info = content.trim_start_matches(mark);
        let marker = &content[..content.len() - info.len()];
        (self.indent() < 4 && marker.len() >= 3 && !info.contains(['`', '~']))
            .then_some((marker, info.trim()))
    }

    pub(super) fn closes_fence(self, marker: &str) -> bool {
        let rest = self.content().strip_prefix(marker);
        let rest = rest.map(|rest| rest.trim_start_matches(['`', '~']));
        self.indent() < 4 && rest.is_some_and(|rest| rest.bytes().all(|it| it == b' '))
    }

    /// The level and the title. Every `#` at the end goes, with or without a space before it.
    pub(super) fn heading(self) -> Option<(u16, Self)> {
        let rest = self.content().trim_start_matches('#');
        let level = self.content().len() - rest.len();
        if !(1..=6).contains(&level) || !rest.starts_with(' ') || rest.len() < 2 {
            return None;
        }
        let title = self.skip(self.indent() + level).trimmed();
        let kept = title.text.trim_end_matches('#').trim_end_matches(' ');
        let length = kept.len().max(title.text.len().min(1));
        Some((level as u16, title.part(0..length)))
    }

    /// The level of the heading that it makes of the line above it.
    pub(super) fn underline(self) -> Option<u16> {
        let marks = self.text.trim_matches(' ');
        (marks.len() >= 2 && marks.chars().all(|c| "=-".contains(c)))
            .then(|| if marks.ends_with('=') { 1 } else { 2 })
    }

    pub(super) fn is_rule(self) -> bool {
        self.text.chars().all(|c| "-*_ ".contains(c)) && self.text.replace(' ', "").len() >= 3
    }

    pub(super) fn starts_quote(self) -> bool {
        self.content().starts_with('>') && self.content().len() > 1
    }

    pub(super) fn unquoted(self) -> Self {
        match self.content().strip_prefix('>') {
            Some(rest) => self.skip(self.indent() + 1 + usize::from(rest.starts_with(' '))),
            None => self,
        }
    }

    /// What follows a bullet, or a number and a dot.
    pub(super) fn item(self) -> Option<Self> {
        let content = self.content();
        let rest = match content.trim_start_matches(|c: char| c.is_ascii_digit()) {
            rest if rest.len() < content.len() => rest.strip_prefix('.')?,
            _ => content.strip_prefix(['-', '+', '*'])?,
        };
        let text = rest.strip_prefix(' ')?.trim_start_matches(' ');
        Some(self.skip(self.text.len() - text.len()))
    }

    /// The name of the block element whose tag it starts with.
    pub(super) fn block_tag(self) -> Option<&'a str> {
        let tag = self.content().strip_prefix('<')?;
        let (name, rest) = tag.split_at(tag.find(|c| !is_word(c)).unwrap_or(tag.len()));
        let is_mark = |c: char| !is_word(c) && !c.is_whitespace() && c != '@';
        let is_address =
            rest.starts_with(":/") || rest.trim_start_matches(is_mark).starts_with('@');
        (!name.is_empty() && !PHRASING.contains(&name) && !is_address).then_some(name)
    }

    /// The label, the address and the title. Only an absolute address or a fragment counts.
    pub(super) fn definition(self) -> Option<[&'a str; 3]> {
        let (label, rest) = self.content().strip_prefix('[')?.split_once(']')?;
        let rest = rest.strip_prefix(':')?.trim_matches(' ');
        let rest = rest.strip_prefix('<').unwrap_or(rest);
        let end = rest.find(|c: char| c.is_whitespace() || c == '>');
        let (address, rest) = rest.split_at(end.unwrap_or(rest.len()));
        let path = (address.strip_prefix(['/', '#']))
            .or_else(|| address.trim_start_matches(is_word).strip_prefix(':'))?;
        let title = match rest.strip_prefix('>').unwrap_or(rest) {
            "" => "",
            rest => (rest.strip_prefix(' ')?.trim_start_matches(' '))
                .strip_prefix(['"', '('])?
                .strip_suffix(['"', ')'])?,
        };
        (!label.is_empty() && !path.is_empty()).then_some([label, address, title])
    }

    /// Whether it is the row under a header, in a table that has leading pipes or lacks them.
    pub(super) fn is_delimiter_row(self, has_leading_pipe: bool) -> bool {
        let marks = ['-', ':'];
        let is_started = match self.content().strip_prefix('|') {
            Some(rest) => has_leading_pipe && rest.trim_start().starts_with(marks),
            None => {
                let rest = self.content().trim_start_matches(marks);
                !has_leading_pipe && rest.trim_start().starts_with('|')
            }
        };
        is_started && self.text.chars().all(|c| "-:| ".contains(c))
    }

    /// Any backslash before a pipe keeps it in its cell.
    pub(super) fn cells(self, has_leading_pipe: bool) -> Vec<Self> {
        let mut row = self;
        if has_leading_pipe {
            row = self.skip(self.indent() + 1);
            let inner = row.text.trim_end_matches(' ').strip_suffix('|');
            row = row.part(0..inner.map_or(row.text.len(), str::len));
        }
        let pipes = row.text.match_indices('|').map(|(at, _)| at);
        let pipes = pipes.filter(|at| !row.text[..*at].ends_with('\\'));
        let mut start = 0;
        let cells = pipes.chain([row.text.len()]).map(|end| {
            let cell = row.part(start..end);
            start = end + 1;
            cell
        });
        cells.collect()
    }
}
