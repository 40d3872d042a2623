//! YAML or TOML at the top of a page.

use std::ops::Range;

use crate::line::is_space;
use crate::reading::{Danger, HOLE, Hole, Place, assign, span};

/// The lines between the delimiters. Without a key on the first, they are Markdown between rules.
pub(crate) fn range(page: &str) -> Option<Range<usize>> {
    let delimiter = page.get(..3).filter(|it| matches!(*it, "---" | "+++"))?;
    let mut lines = page.split_inclusive('\n');
    let start = lines.next().filter(|it| it.trim_end() == delimiter)?.len();
    let first = lines
        .clone()
        .find(|it| !it.starts_with('#'))?
        .trim_start_matches('[');
    let is_in_key = |c: char| c.is_alphanumeric() || "_-. \"\0".contains(c);
    let is_keyed = first
        .trim_start_matches(is_in_key)
        .starts_with([':', '=', ']']);
    let body = lines.take_while(|it| it.trim_end() != delimiter);
    let end = start + body.map(str::len).sum::<usize>();
    (is_keyed && end < page.len()).then_some(start..end)
}

#[derive(Default)]
pub(crate) struct FrontMatter {
    /// The indentation of the key whose value is a block of text.
    text_under: Option<usize>,
}

impl FrontMatter {
    pub(crate) fn read_line(&mut self, page: &[u8], line: Range<usize>, holes: &mut [Hole]) {
        let (is_toml, page) = (page[0] == b'+', &page[..line.end]);
        let indent = span(&page[line.start..], is_space);
        let mut at = line.start + indent;
        if at == line.end || self.text_under.is_some_and(|key| indent > key) {
            return assign(holes, line, &Place::Remark);
        }
        self.text_under = None;
        let mut depth = 0_usize;
        while let Some(&byte) = page.get(at) {
            let is_spaced = |at: usize| page.get(at + 1).map_or(true, |&next| is_space(next));
            let ends_key = |at: usize| match is_toml {
                true => page[at] == b'=',
                false => page[at] == b':' && is_spaced(at),
            };
            let ends_plain = |at: usize| {
                ends_key(at)
                    || depth > 0 && b",]}".contains(&page[at])
                    || page[at..].starts_with(b" #")
            };
            let end = match byte {
                b'#' => return assign(holes, at..line.end, &Place::Remark),
                b'|' | b'>' if !page[at..].contains(&HOLE) => {
                    return self.text_under = Some(indent);
                }
                b'"' | b'\'' => quoted_end(page, at),
                _ if b" \t[]{},".contains(&byte)
                    || ends_key(at)
                    || byte == b'-' && is_spaced(at) =>
                {
                    depth += usize::from(b"[{".contains(&byte));
                    depth = depth.saturating_sub(usize::from(b"]}".contains(&byte)));
                    at += 1;
                    continue;
                }
                _ => (at + 1..line.end)
                    .find(|&it| ends_plain(it))
                    .unwrap_or(line.end),
            };
            let next = end + span(&page[end..], is_space);
            let trailing = page[at..end].iter().rev().take_while(|&&it| is_space(it));
            let place = match next < line.end && ends_key(next) || at == line.start {
                true => Place::Unsafe(Danger::Key),
                false => Place::Scalar(at..end - trailing.count()),
            };
            assign(holes, at..end, &place);
            at = end;
        }
    }
}

fn quoted_end(line: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while at < line.len() {
        match (line[start], &line[at..]) {
            (b'"', [b'\\', _, ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
            (quote, [next, ..]) if quote == *next => return at + 1,
            _ => at += 1,
        }
    }
    line.len()
}
