//! The tags that could fetch.

use super::kind::Kind;
use super::lookahead::Lookahead;
use super::{line, scheme};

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

/// Elements after which marked stops escaping text, so that half a tag reaches the page.
const UNESCAPED_ELEMENTS: [&str; 4] = ["code", "kbd", "pre", "script"];

pub(super) fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

pub(super) fn split_name(text: &str) -> (&str, &str) {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    text.split_at(text.len() - rest.len())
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
        let may_link = self.links_stay && name.eq_ignore_ascii_case("a");
        let is_inert = match self.delimiter.from(at) {
            _ if !may_be_tag => true,
            _ if is_one_of(name, &ACTIVE_ELEMENTS) && !rest.starts_with([':', '@', '.']) => false,
            Some((_, b'>')) => true,
            // A `>` on a later line may be a quote's mark and not the tag's end.
            _ if !self.passes_raw && self.equals.from(at).is_none() => true,
            _ if !self.passes_raw && leaves_quote_open(rest) => true,
            _ => self.has_inert_attributes(rest, |url| may_link && !scheme::is_unsafe(url)),
        };
        let is_anchor = name.eq_ignore_ascii_case("a")
            && (!self.links_stay || self.has_inert_attributes(rest, |_| true));
        (!is_inert).then_some(if is_anchor { Kind::Anchor } else { Kind::Tag })
    }

    /// Whether `rest`, which follows a tag's name, is well-formed inert attributes and then `>`.
    fn has_inert_attributes(&self, mut rest: &str, may_link: impl Fn(&str) -> bool) -> bool {
        loop {
            let attribute = rest.trim_start_matches(' ');
            if attribute.starts_with('>') || attribute.starts_with("/>") {
                return true;
            }
            let (name, after_name) = split_name(attribute);
            let url = after_name.trim_start_matches(['=', '"', '\'']);
            let is_known = is_one_of(name, &INERT_ATTRIBUTES) || name == "href" && may_link(url);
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
pub(super) fn leaves_quote_open(mut rest: &str) -> bool {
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
