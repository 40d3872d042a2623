//! The destination and the title of a link or a definition.

use std::ops::Range;

use crate::reading::{Danger, Hole, Place, UrlKind, assign, span, starts_with};

pub(crate) struct Target {
    url: Range<usize>,
    /// With its delimiters. It is empty if there is none.
    title: Range<usize>,
    pub(crate) end: usize,
}

impl Target {
    /// What follows a label's `]`, if it is `(url "title")`.
    pub(crate) fn of_link(page: &[u8], at: usize) -> Option<Self> {
        let mut target = Self::read(page, at + usize::from(page.get(at) == Some(&b'(')))?;
        target.end = spaces(page, target.end) + 1;
        (page.get(at) == Some(&b'(') && page.get(target.end - 1) == Some(&b')')).then_some(target)
    }

    /// The definition that starts at `at`, with the end of its label.
    pub(crate) fn of_definition(page: &[u8], at: usize) -> Option<(usize, Self)> {
        let label_end = closer(page, at + 1, b'[', b']').filter(|_| page[at] == b'[')?;
        let mut target = Self::read(page, label_end + 2).filter(|it| !it.url.is_empty())?;
        let ends_line = |at: usize| {
            let rest = &page[at + span(&page[at..], |byte| b" \t".contains(&byte))..];
            rest.first().map_or(true, |next| b"\r\n".contains(next))
        };
        if !ends_line(target.end) {
            (target.title, target.end) = (0..0, target.url.end);
        }
        (page[label_end + 1] == b':' && ends_line(target.end)).then_some((label_end, target))
    }

    pub(crate) fn place(&self, page: &[u8], holes: &mut [Hole]) {
        let url = self.url.clone();
        assign(
            holes,
            url.clone(),
            &url_place(page, url, UrlKind::Destination),
        );
        if let Some(&last) = page[self.title.clone()].last() {
            assign(holes, self.title.clone(), &Place::Title(last));
        }
    }

    fn read(page: &[u8], at: usize) -> Option<Self> {
        let start = page.get(at).map(|_| spaces(page, at))?;
        let (url, mut end) = match *page.get(start)? {
            b'<' => closer(page, start + 1, b'<', b'>').map(|end| (start + 1..end, end + 1))?,
            _ => bare_end(page, start).map(|end| (start..end, end))?,
        };
        let opener = spaces(page, end);
        let title_end = page.get(opener).and_then(|&open| match open {
            b'"' | b'\'' if opener > end => closer(page, opener + 1, open, open),
            b'(' if opener > end => closer(page, opener + 1, b'(', b')'),
            _ => None,
        });
        let title = title_end.map_or(0..0, |last| opener..last + 1);
        end = end.max(title.end);
        Some(Self { url, title, end })
    }
}

/// The place of a hole in `url`, which the template's own scheme may make a script.
pub(crate) fn url_place(page: &[u8], url: Range<usize>, kind: UrlKind) -> Place {
    let has = |prefix| starts_with(&page[url.clone()], prefix);
    match has("javascript:") || has("vbscript:") || has("data:") && !has("data:image/") {
        true => Place::Unsafe(Danger::Script),
        false => Place::Url(url, kind),
    }
}

fn spaces(page: &[u8], at: usize) -> usize {
    at + span(&page[at..], |byte| byte.is_ascii_whitespace())
}

fn is_escape(page: &[u8], at: usize) -> bool {
    page[at] == b'\\' && page.get(at + 1).is_some_and(u8::is_ascii_punctuation)
}

/// The first `close` that is not escaped, unless an `open` comes before it.
fn closer(page: &[u8], mut at: usize, open: u8, close: u8) -> Option<usize> {
    while *page.get(at)? != close {
        if page[at] == open {
            return None;
        }
        at += 1 + usize::from(is_escape(page, at));
    }
    Some(at)
}

fn bare_end(page: &[u8], mut at: usize) -> Option<usize> {
    const DEEPEST: usize = 32;
    let mut depth = 0;
    while let Some(byte) = page.get(at).filter(|byte| !byte.is_ascii_whitespace()) {
        match byte {
            b')' if depth == 0 => break,
            b')' => depth -= 1,
            b'(' if depth == DEEPEST => return None,
            b'(' => depth += 1,
            _ => {}
        }
        at += 1 + usize::from(is_escape(page, at));
    }
    (depth == 0).then_some(at)
}
