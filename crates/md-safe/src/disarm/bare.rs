//! URLs and e-mail addresses that become links with no markup.

use std::ops::Range;

use super::Options;
use super::line::{self, Start};
use crate::chars::JOINER;

/// Schemes that are linked even without `//`.
const SCHEMES: [&str; 7] = [
    "http",
    "https",
    "ftp",
    "mailto",
    "xmpp",
    "tel",
    "mattermost",
];

/// The named entities for characters that matter in an address.
const ENTITIES: [(&str, char); 9] = [
    ("colon", ':'),
    ("commat", '@'),
    ("fjlig", 'f'),
    ("lowbar", '_'),
    ("percnt", '%'),
    ("period", '.'),
    ("plus", '+'),
    ("sol", '/'),
    ("UnderBar", '_'),
];

/// The longest name or number of an entity worth decoding, with its `;`.
const LONGEST_ENTITY: usize = 12;

/// An address, by offsets into the text.
pub(super) struct Address {
    pub(super) start: usize,
    /// Where a joiner stops it from being one.
    pub(super) weak_point: usize,
}

/// Reports each address in `range` of `text`, except those on an allowed origin.
pub(super) fn find(
    text: &str,
    range: Range<usize>,
    options: &Options,
    mut report: impl FnMut(Address),
) {
    let mut word = Word::default();
    for (line_start, line) in line::with_offsets(&text[range.clone()]) {
        let is_mark = |byte| matches!(byte, b':' | b'.' | b'@' | b'&' | b'/');
        let content = Start::of(line).prefix.len();
        let mut end = 0;
        while let Some(distance) = line[end..].bytes().position(is_mark) {
            let mark = end + distance;
            let start = line[..mark].rfind(' ').map_or(0, |space| space + 1);
            end = line[mark..]
                .find(' ')
                .map_or(line.len(), |length| mark + length);
            word.decode(&line[start..end], range.start + line_start + start);
            word.starts_block = start <= content || line[..start].trim_end().ends_with(['|', '#']);
            word.find(text, options, &mut report);
        }
    }
}

/// Text without a space, as the page shows it.
#[derive(Default)]
struct Word {
    shown: String,
    /// The source offset of each byte of `shown`, and of its end.
    offsets: Vec<usize>,
    starts_block: bool,
}

impl Word {
    fn decode(&mut self, source: &str, offset: usize) {
        self.shown.clear();
        self.offsets.clear();
        let mut at = 0;
        while let Some((c, length)) = decode_first(&source[at..]) {
            self.shown.push(c);
            self.offsets
                .extend(std::iter::repeat_n(offset + at, c.len_utf8()));
            at += length;
        }
        self.offsets.push(offset + at);
    }

    fn find(&self, text: &str, options: &Options, report: &mut impl FnMut(Address)) {
        let mut allowed_end = 0;
        for (at, mark) in self.shown.match_indices([':', '.', '@', '/']) {
            let (before, after) = (&self.shown[..at], &self.shown[at + 1..]);
            let found = match mark {
                ":" => scheme_start(before, after).map(|start| (start, at + 1)),
                "." => www_start(before, after).map(|start| (start, at)),
                "@" => mailbox_start(before, after).map(|start| (start, at)),
                _ if starts_schemeless_host(before, after) => Some((at, at + 1)),
                _ => self.domain_start(before, after).map(|start| (start, at)),
            };
            let Some((start, weak_point)) = found else {
                continue;
            };
            let (start, weak_point) = (self.offsets[start], self.offsets[weak_point]);
            if mark == ":" {
                if let Some(length) = options.allowed_prefix(&text[start..]) {
                    allowed_end = start + length;
                }
            }
            if weak_point > allowed_end || allowed_end == 0 {
                report(Address { start, weak_point });
            }
        }
    }

    /// Mattermost links `name.tld/path`, but only at the start of a block or right after markup.
    fn domain_start(&self, before: &str, after: &str) -> Option<usize> {
        let head = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '.' || c == '-');
        let (name, tld) = before[head.len()..].rsplit_once('.')?;
        let is_escaped =
            self.offsets[before.len()] - self.offsets[head.len()] > before.len() - head.len();
        let follows_markup = match head.chars().next_back() {
            None => self.starts_block,
            Some(last) => !"/(\"'@\u{2060}".contains(last),
        };
        let is_domain = !name.is_empty()
            && (2..=4).contains(&tld.chars().count())
            && tld.chars().all(char::is_alphabetic);
        (is_domain && (follows_markup || is_escaped) && continues(after)).then_some(head.len())
    }
}

/// The first character that `source` shows, and how many bytes spell it.
pub(super) fn decode_first(source: &str) -> Option<(char, usize)> {
    let mut chars = source.chars();
    let first = chars.next()?;
    let decoded = match first {
        '\\' => chars
            .next()
            .filter(char::is_ascii_punctuation)
            .map(|c| (c, 2)),
        '&' => decode_entity(chars.as_str()),
        _ => None,
    };
    Some(decoded.unwrap_or((first, first.len_utf8())))
}

fn decode_entity(after_ampersand: &str) -> Option<(char, usize)> {
    let length = after_ampersand
        .bytes()
        .take(LONGEST_ENTITY)
        .position(|byte| byte == b';')?;
    let name = &after_ampersand[..length];
    let decoded = match name.strip_prefix('#') {
        Some(number) => char::from_u32(match number.strip_prefix(['x', 'X']) {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => number.parse().ok()?,
        })?,
        None => ENTITIES.iter().find(|(known, _)| *known == name)?.1,
    };
    Some((decoded, length + 2))
}

fn continues(after: &str) -> bool {
    after.starts_with(|c: char| !c.is_ascii_whitespace())
}

fn scheme_start(before: &str, after: &str) -> Option<usize> {
    let head = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '+');
    let scheme = before[head.len()..].trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    let is_url = !scheme.is_empty() && after.strip_prefix("//").is_some_and(continues)
        || after.starts_with(|c: char| c.is_alphanumeric() || "/%@+._-".contains(c))
            && SCHEMES
                .iter()
                .any(|known| known.eq_ignore_ascii_case(scheme));
    is_url.then_some(before.len() - scheme.len())
}

fn www_start(before: &str, after: &str) -> Option<usize> {
    let unnumbered = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let start = unnumbered.len().checked_sub(3)?;
    let is_www = unnumbered.get(start..)?.eq_ignore_ascii_case("www");
    let is_word = !unnumbered[..start].ends_with(|c: char| c.is_ascii_alphanumeric());
    (is_www && (is_word || continues(after))).then_some(start)
}

fn mailbox_start(before: &str, after: &str) -> Option<usize> {
    let head = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || ".+-_".contains(c));
    let has_mailbox =
        head.len() < before.len() || before.ends_with(|c| "!\"#$%&'*,/:;=?^`{|}~".contains(c));
    (has_mailbox && starts_with_host(after)).then_some(head.len())
}

/// markdown-it links `//host.tld`.
fn starts_schemeless_host(before: &str, after: &str) -> bool {
    !before.ends_with(|c: char| c.is_ascii_alphanumeric() || ":/\u{2060}".contains(c))
        && after.strip_prefix('/').is_some_and(starts_with_host)
}

fn starts_with_host(text: &str) -> bool {
    // markdown-it takes symbols for letters.
    let rest = text.trim_start_matches(|c: char| {
        c.is_alphanumeric() || ".-_$+=^`|~".contains(c) || !c.is_ascii() && c != JOINER
    });
    let host = &text[..text.len() - rest.len()];
    host.trim_end_matches('.').contains('.')
}

/// Where the address that starts `text` ends, without the punctuation of the sentence around it.
pub(super) fn length(text: &str) -> usize {
    let mut address = text
        .split(|c: char| c.is_whitespace() || c == '<')
        .next()
        .unwrap_or(text);
    let mut surplus = address
        .matches(')')
        .count()
        .saturating_sub(address.matches('(').count());
    loop {
        address = address.trim_end_matches(|c| ".,:;!?*_~'\"]>".contains(c));
        match address.strip_suffix(')') {
            Some(shorter) if surplus > 0 => (address, surplus) = (shorter, surplus - 1),
            _ => return address.len(),
        }
    }
}
