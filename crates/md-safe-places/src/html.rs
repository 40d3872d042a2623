//! Follows a browser through the page's HTML, which may stay open from one block to the next.

use std::ops::Range;

use crate::link::url_place;
use crate::reading::{Danger, Hole, Markup, Place, UrlKind, assign, find, span, starts_with};

const URL_ATTRIBUTES: &str =
    "action background cite data formaction href longdesc ping poster src srcset xlink:href";

#[derive(Default)]
pub(crate) struct Html {
    state: State,
    /// The closing tag that the tag being read will wait for.
    raw: Option<&'static str>,
    is_preformatted: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Text,
    Tag,
    /// Up to this text, which ends a comment or a script.
    Until(&'static str),
}

impl Html {
    /// What is wrong with Markdown that comes now, if a script or a tag is still open.
    pub(crate) fn danger(&self) -> Option<Danger> {
        match self.state {
            State::Tag => Some(Danger::Name),
            State::Until(end) if end.starts_with('<') => Some(Danger::Script),
            _ => None,
        }
    }

    /// Reads `range` of the page, and places the holes in it.
    pub(crate) fn feed(&mut self, page: &[u8], range: Range<usize>, holes: &mut [Hole]) {
        let (page, mut at) = (&page[..range.end], range.start);
        while at < page.len() {
            let rest = &page[at..];
            let (len, place) = match self.state {
                State::Text => self.text(rest),
                State::Until(end) => {
                    let place = self
                        .danger()
                        .map_or(Place::Html(Markup::Comment), Place::Unsafe);
                    let found = find(rest, end);
                    if found.is_some() {
                        self.state = State::Text;
                    }
                    (found.unwrap_or(rest.len()), place)
                }
                State::Tag => {
                    at = self.attribute(page, at, holes);
                    continue;
                }
            };
            assign(holes, at..at + len, &place);
            at += len;
        }
    }

    /// Reads text, or the start of a tag or a comment.
    fn text(&mut self, rest: &[u8]) -> (usize, Place) {
        let markup = match self.is_preformatted {
            true => Markup::Preformatted,
            false => Markup::Text,
        };
        let (len, state) = match rest {
            [b'<', b'!', b'-', b'-', ..] => (2, State::Until("-->")),
            [b'<', b'!' | b'?', ..] => (2, State::Until(">")),
            [b'<', next, ..] if next.is_ascii_alphabetic() || matches!(next, b'/' | 0) => {
                let len = 2 + span(&rest[2..], |it| {
                    !it.is_ascii_whitespace() && !b"/>".contains(&it)
                });
                let is = |name: &str| rest[..len].eq_ignore_ascii_case(name.as_bytes());
                self.is_preformatted |= is("<pre") || is("<textarea");
                self.is_preformatted &= !(is("</pre") || is("</textarea"));
                self.raw =
                    (is("<script").then_some("</script")).or(is("<style").then_some("</style"));
                self.state = State::Tag;
                return (len, Place::Unsafe(Danger::Name));
            }
            _ => (1 + span(&rest[1..], |byte| byte != b'<'), State::Text),
        };
        self.state = state;
        (len, Place::Html(markup))
    }

    /// Reads one attribute or the end of the tag, and returns the offset after it.
    fn attribute(&mut self, page: &[u8], at: usize, holes: &mut [Hole]) -> usize {
        let skip = |at: usize, ends: &[u8]| {
            at + span(&page[at..], |it| {
                !it.is_ascii_whitespace() && !ends.contains(&it)
            })
        };
        let spaces = |at: usize| at + span(&page[at..], |byte| byte.is_ascii_whitespace());
        if page[at] == b'>' {
            self.state = self.raw.take().map_or(State::Text, State::Until);
        }
        let name = at..skip(at, b"/>=");
        if name.is_empty() {
            return at + 1;
        }
        assign(holes, name.clone(), &Place::Unsafe(Danger::Name));
        if page.get(spaces(name.end)) != Some(&b'=') {
            return name.end;
        }
        let start = spaces(spaces(name.end) + 1);
        let quote = page.get(start).copied().filter(|it| b"\"'".contains(it));
        let value = match quote {
            Some(quote) => start + 1..start + 1 + span(&page[start + 1..], |it| it != quote),
            None => start..skip(start, b">"),
        };
        let name = &page[name];
        let is_any = |names: &str| {
            names
                .split(' ')
                .any(|it| name.eq_ignore_ascii_case(it.as_bytes()))
        };
        let runs = starts_with(name, "on") || is_any("style srcdoc") || self.raw.is_some();
        let place = match quote {
            _ if runs => Place::Unsafe(Danger::Script),
            None => Place::Unquoted(value.clone()),
            _ if is_any(URL_ATTRIBUTES) => url_place(page, value.clone(), UrlKind::Destination),
            Some(quote) => Place::Html(Markup::Attribute(quote)),
        };
        assign(holes, value.clone(), &place);
        value.end + usize::from(quote.is_some())
    }
}
