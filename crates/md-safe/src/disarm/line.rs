//! What one line could be, to the most liberal reader.

use crate::chars::{self, NEWLINE_SYMBOL};

/// A line, cut where its indentation, quote marks and bullets end.
pub(crate) struct Start<'a> {
    pub(crate) prefix: &'a str,
    pub(super) content: &'a str,
    pub(super) quotes: usize,
    pub(super) bullets: usize,
}

impl<'a> Start<'a> {
    pub(crate) fn of(line: &'a str) -> Self {
        let (mut content, mut quotes, mut bullets) = (line, 0, 0);
        loop {
            content = content.trim_start_matches(chars::is_space);
            if let Some(rest) = content.strip_prefix('>') {
                (content, quotes) = (rest, quotes + 1);
            } else if let Some(rest) = strip_bullet(content) {
                (content, bullets) = (rest, bullets + 1);
            } else {
                return Self {
                    prefix: &line[..line.len() - content.len()],
                    content,
                    quotes,
                    bullets,
                };
            }
        }
    }

    pub(super) fn has_marker(&self) -> bool {
        self.quotes + self.bullets > 0
    }

    /// The content past a task's box or a description's colon, which some readers take off as they
    /// do a bullet.
    pub(super) fn past_marks(&self) -> Option<Self> {
        let strip = |start: &Self| {
            let rest = strip_box(start.content).or(start.content.strip_prefix(": "))?;
            Some(Self::of(rest))
        };
        std::iter::successors(strip(self), strip).last()
    }

    /// cmark-gfm takes a number, any one character and a box for a task, and drops its first bytes.
    pub(crate) fn may_be_cut(&self) -> bool {
        let mut rest = self
            .content
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .chars();
        rest.as_str().len() < self.content.len()
            && rest.next().is_some()
            && strip_box(rest.as_str().trim_start()).is_some()
    }
}

fn strip_box(text: &str) -> Option<&str> {
    let mut inside = text.strip_prefix('[')?.chars();
    let rest = inside.next().and(inside.as_str().strip_prefix(']'))?;
    rest.starts_with(chars::is_space).then_some(rest)
}

/// What follows a bullet, a list number, or the label of a footnote, which holds blocks as well.
fn strip_bullet(text: &str) -> Option<&str> {
    if !matches!(
        text.as_bytes().first(),
        Some(b'[' | b'-' | b'+' | b'*' | b'0'..=b'9')
    ) {
        return None;
    }
    if let Some(label) = text.strip_prefix("[^") {
        return label[label.find(']')?..].strip_prefix("]:");
    }
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if after_number.len() < text.len() {
        after_number.strip_prefix(['.', ')'])?
    } else {
        text.strip_prefix(['-', '+', '*'])?
    };
    (rest.is_empty() || rest.starts_with(chars::is_space)).then_some(rest)
}

/// Each line with its offset, without its LF or CRLF.
pub(super) fn with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    text.split_inclusive('\n').scan(0, |offset, line| {
        let start = *offset;
        *offset += line.len();
        let bare = line.strip_suffix("\r\n").or(line.strip_suffix('\n'));
        Some((start, bare.unwrap_or(line)))
    })
}

/// Whether `c` ends a line for at least one reader.
pub(super) fn may_break(c: char) -> bool {
    chars::is_line_break(c) || c == NEWLINE_SYMBOL
}

pub(super) fn has_break(text: &str) -> bool {
    // Most text is printable ASCII, which is quicker to check.
    !text
        .bytes()
        .fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte))
        && text.contains(may_break)
}

/// Each line with its offset and its ending, for every reader's idea of a line.
fn possible_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = Some(&text[start..]).filter(|rest| !rest.is_empty())?;
        // Printable ASCII ends no line, and is quicker to pass as bytes.
        let plain = rest
            .bytes()
            .take_while(|byte| (b' '..=b'~').contains(byte))
            .count();
        let length = plain
            + rest[plain..]
                .split_inclusive(may_break)
                .next()
                .map_or(0, str::len);
        start += length;
        Some((start - length, &rest[..length]))
    })
}

/// Where the content of each line may start.
pub(super) fn content_offsets(text: &str) -> impl Iterator<Item = usize> + '_ {
    possible_lines(text).flat_map(|(offset, line)| {
        let start = Start::of(line);
        let starts = start.past_marks().into_iter().chain([start]);
        starts.map(move |it| offset + line.len() - it.content.len())
    })
}

/// Where a definition's label could open. To a reader without footnotes, a footnote is one.
pub(super) fn label_offsets(text: &str) -> impl Iterator<Item = usize> + '_ {
    possible_lines(text).flat_map(|(offset, line)| {
        let start = Start::of(line);
        let content = start.past_marks().unwrap_or(start).content;
        let (marks, first) = line.split_at(line.len() - content.len());
        // Of several footnote labels only the first can be a definition's, to any one reader.
        let footnote = marks.find("[^");
        let label = first.starts_with('[').then_some(marks.len());
        footnote.into_iter().chain(label).map(move |at| offset + at)
    })
}

pub(super) fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Whether `line` could be the row of dashes under a table's header.
pub(super) fn is_delimiter_row(line: &str) -> bool {
    line.chars()
        .all(|c| "|-:>".contains(c) || chars::is_space(c))
        && line.contains(['-', ':'])
}

/// Whether an odd number of backslashes ends `before`.
pub(super) fn escapes_next(before: &str) -> bool {
    (before.len() - before.trim_end_matches('\\').len()) % 2 == 1
}
