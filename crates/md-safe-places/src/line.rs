//! What a line starts, once its containers are passed.

use crate::reading::{HOLE, span, starts_with};
use crate::tag::tag;

/// The elements that start a block of HTML wherever they start a line.
const BLOCK_ELEMENTS: &str = "address article aside base basefont blockquote body caption center \
    col colgroup dd details dialog dir div dl dt fieldset figcaption figure footer form frame \
    frameset h1 h2 h3 h4 h5 h6 head header hr html iframe legend li link main menu menuitem nav \
    noframes ol optgroup option p param search section summary table tbody td tfoot th thead \
    title tr track ul";

/// Whether `line`, which is not indented, is anything but text after a blank line or a paragraph.
pub fn opens_block(line: &str) -> bool {
    let line = line.as_bytes();
    matches!(line.first(), Some(b'>' | b'|'))
        || list_marker(line).or(heading_marker(line)).is_some()
        || fence_width(line).is_some()
        || is_rule(line)
        || is_underline(line)
        || html_end(line, false).is_some()
}

pub(crate) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub(crate) fn is_blank(text: &[u8]) -> bool {
    text.iter().all(|&byte| is_space(byte))
}

/// `width`, if a space or the end of the line follows that many bytes.
fn if_spaced(line: &[u8], width: usize) -> Option<usize> {
    (line.get(width).map_or(true, |&next| is_space(next))).then_some(width)
}

pub(crate) fn list_marker(line: &[u8]) -> Option<usize> {
    let digits = span(line, |byte| byte.is_ascii_digit());
    match (digits, line.get(digits)?) {
        (0, b'-' | b'+' | b'*') | (1..=9, b'.' | b')') => if_spaced(line, digits + 1),
        _ => None,
    }
}

/// The length of `[^name]:`.
pub(crate) fn footnote_marker(line: &[u8]) -> Option<usize> {
    let name = span(line.strip_prefix(b"[^")?, |byte| !b"] ".contains(&byte));
    (name > 0 && line[2 + name..].starts_with(b"]:")).then_some(name + 4)
}

pub(crate) fn heading_marker(line: &[u8]) -> Option<usize> {
    if_spaced(line, span(line, |byte| byte == b'#')).filter(|level| (1..=6).contains(level))
}

pub(crate) fn fence_width(line: &[u8]) -> Option<usize> {
    let mark = *line.first().filter(|mark| b"`~".contains(mark))?;
    let width = span(line, |byte| byte == mark);
    (width >= 3 && (mark == b'~' || !line[width..].contains(&b'`'))).then_some(width)
}

pub(crate) fn is_rule(line: &[u8]) -> bool {
    line.first().is_some_and(|&mark| {
        b"-*_".contains(&mark)
            && line.iter().all(|&byte| byte == mark || is_space(byte))
            && line.iter().filter(|&&byte| byte == mark).count() >= 3
    })
}

pub(crate) fn is_underline(line: &[u8]) -> bool {
    (line.first()).is_some_and(|&mark| {
        b"=-".contains(&mark) && is_blank(&line[span(line, |it| it == mark)..])
    })
}

pub(crate) fn is_delimiter_row(line: &[u8]) -> bool {
    line.iter().all(|byte| b"|-: \t".contains(byte)) && line.contains(&b'-')
}

/// If `line` starts a block of HTML, the text that ends it. That is empty for a blank line.
pub(crate) fn html_end(line: &[u8], is_in_paragraph: bool) -> Option<&'static str> {
    let rest = line.strip_prefix(b"<")?;
    let unslashed = rest.strip_prefix(b"/").unwrap_or(rest);
    let (name, after) = unslashed.split_at(span(unslashed, |byte| byte.is_ascii_alphanumeric()));
    let is_whole = after.first().map_or(true, |next| b" \t>/".contains(next));
    let is_named = |known: &str| is_whole && name.eq_ignore_ascii_case(known.as_bytes());
    let raw = ["</pre>", "</script>", "</style>", "</textarea>"];
    let raw = (raw.into_iter()).find(|end| is_named(&end[2..end.len() - 1]));
    match rest {
        [first, ..] if *first != b'/' && raw.is_some() => raw,
        [b'!', b'-', b'-', ..] => Some("-->"),
        [b'?', ..] => Some("?>"),
        _ if starts_with(rest, "![CDATA[") => Some("]]>"),
        [b'!', next, ..] if next.is_ascii_alphabetic() || *next == HOLE => Some(">"),
        _ if BLOCK_ELEMENTS.split(' ').any(is_named) => Some(""),
        _ => {
            tag(line).and_then(|tag| (!is_in_paragraph && is_blank(&line[tag.len..])).then_some(""))
        }
    }
}
