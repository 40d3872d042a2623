//! Reads a template that is in a chat site's syntax.

use std::borrow::Cow;
use std::ops::Range;

use md_safe_places::{Danger, HOLE};

use super::dialect::{Cursor, Dialect, Lexeme, Place, Role};
use super::token::{Kind, Style, Token};
use super::{address, adjust};
use crate::chars;
use crate::escape::UrlPart;
use crate::site::Site;

/// No tag or link is longer, and the bound keeps the time linear.
const REACH: usize = 4096;
const DEEPEST: usize = 32;

#[derive(Default)]
pub(crate) struct Reading<'a> {
    pub(crate) tokens: Vec<Token<'a>>,
    /// For each value that stands as text, the index of its token and its own.
    pub(crate) values: Vec<[usize; 2]>,
    /// The offset of the first value that has no safe spelling.
    pub(crate) danger: Option<(usize, Danger)>,
}

struct Reader<'a> {
    text: &'a str,
    values: Vec<&'a str>,
    site: &'a Site,
    dialect: &'a Dialect,
    reading: Reading<'a>,
    at: usize,
    next_value: usize,
    open: Vec<Opener>,
    /// The styles that the line's end closes, with their tokens.
    blocks: Vec<(Style, usize)>,
    starts_line: bool,
    /// Whether a mark closes only the innermost style.
    is_exact: bool,
    has_unpaired: bool,
    /// The bare URL that is being read.
    url: Option<String>,
}

struct Opener {
    style: Style,
    token: usize,
    source: Range<usize>,
    /// Whether its values let it stay.
    holds: bool,
}

/// `text` has a [`HOLE`] for each of `values`.
pub(crate) fn template<'a>(
    text: &'a str,
    values: Vec<&'a str>,
    site: &'a Site,
    dialect: &'a Dialect,
) -> Reading<'a> {
    // A site that refuses a mark with no partner lets a style nest in itself. If that reading
    // leaves one, the site has none, and a mark closes its style from any depth.
    let exact = read(
        text,
        values.clone(),
        site,
        dialect,
        dialect.escapes_unpaired,
    );
    match exact.has_unpaired && exact.is_exact {
        true => read(text, values, site, dialect, false).reading,
        false => exact.reading,
    }
}

fn read<'a>(
    text: &'a str,
    values: Vec<&'a str>,
    site: &'a Site,
    dialect: &'a Dialect,
    is_exact: bool,
) -> Reader<'a> {
    let mut reader = Reader {
        is_exact,
        has_unpaired: false,
        text,
        values,
        site,
        dialect,
        reading: Reading::default(),
        at: 0,
        next_value: 0,
        open: Vec::new(),
        blocks: Vec::new(),
        starts_line: true,
        url: None,
    };
    while let Some(&byte) = text.as_bytes().get(reader.at) {
        match byte {
            HOLE => reader.hole(),
            _ => reader.own(byte),
        }
    }
    reader.end_line();
    reader.unpair(0);
    reader
}

impl<'a> Reader<'a> {
    fn within(&self) -> Option<(Style, &'a str)> {
        (self.open.last()).map(|it| (it.style, &self.text[it.source.clone()]))
    }

    fn is_in_code(&self) -> bool {
        self.open.iter().any(|it| it.style.is_code())
    }

    fn rest(&self) -> &'a str {
        let rest = &self.text[self.at..];
        ((0..=rest.len().min(REACH))
            .rev()
            .find_map(|end| rest.get(..end)))
        .unwrap_or_default()
    }

    fn hole(&mut self) {
        let value = self.values[self.next_value];
        self.at += 1;
        let token = match self.url.take() {
            Some(mut url) => {
                let (start, trail) = (url.len(), self.rest().trim_start_matches('\\'));
                self.push_url_part(&mut url, value, trail, true);
                let token = Token::new(Kind::Address, url[start..].to_owned());
                self.url = Some(url);
                token
            }
            None => {
                let indices = [self.reading.tokens.len(), self.next_value];
                self.reading.values.push(indices);
                Token::new(Kind::Value, value)
            }
        };
        self.reading.tokens.push(token);
        (self.next_value, self.starts_line) = (self.next_value + 1, false);
    }

    fn push_url_part(&self, url: &mut String, value: &str, trail: &str, is_bare: bool) {
        let mut part = UrlPart {
            url: chars::trim(value),
            is_closed: true,
            ..UrlPart::default()
        };
        let guard = part.confine(url, trail, is_bare);
        url.push_str(guard);
        // A string takes any write.
        part.write(url, self.site).unwrap_or_default();
    }

    fn own(&mut self, byte: u8) {
        let rest = self.rest();
        if byte == b'\n' && !self.is_in_code() {
            self.end_line();
        }
        if self.url.is_none()
            && (rest.starts_with("https://") || rest.starts_with("http://"))
            && !self.is_in_code()
        {
            self.url = Some(String::new());
        }
        let lexeme = (self.dialect.lex)(&Cursor {
            before: &self.text[..self.at],
            rest,
            within: self.within(),
            starts_line: self.starts_line,
            block: self.blocks.last().map(|it| it.0),
            is_in_url: self.url.is_some(),
        });
        let source = self.at..self.at + lexeme.len;
        self.at = source.end;
        let position = |style| self.open.iter().rposition(|it| it.style == style);
        match lexeme.role {
            Role::Plain => self.push_text(Kind::Plain, source),
            Role::Spelled => self.push_text(Kind::Spelled, source),
            Role::Stray => self.push_text(Kind::Value, source),
            Role::EndsBrackets => {
                self.unpair(
                    position(Style::Link)
                        .filter(|it| it + 1 == self.open.len())
                        .unwrap_or(self.open.len()),
                );
                self.push_text(Kind::Plain, source);
            }
            Role::Unsafe => {
                self.refuse(source.clone(), Danger::Name);
                self.next_value += holes(&self.text[source]);
                self.reading
                    .tokens
                    .push(Token::new(Kind::Value, "\u{fffd}"));
            }
            Role::Whole(_) => self.whole(&lexeme, source),
            Role::Closes(style) if self.blocks.last().is_some_and(|it| it.0 == style) => {
                if let Some((_, token)) = self.blocks.pop() {
                    self.push_closer(style, token, self.text[source].into());
                }
            }
            Role::Toggles(style)
                if self.is_exact && self.within().map(|it| it.0) != Some(style) =>
            {
                self.open(style, &lexeme, source)
            }
            Role::Closes(style) | Role::Toggles(style) if position(style).is_some() => {
                self.close(position(style).unwrap_or_default(), &lexeme, source)
            }
            Role::ClosesLabel if position(Style::Link).is_some() => {
                self.close(position(Style::Link).unwrap_or_default(), &lexeme, source)
            }
            Role::Opens(style) | Role::Toggles(style) => self.open(style, &lexeme, source),
            _ => self.first_as_text(source.start),
        }
    }

    fn unpaired_kind(&self) -> Kind {
        match self.dialect.escapes_unpaired {
            true => Kind::Value,
            false => Kind::Plain,
        }
    }

    /// Takes the mark at `at` for text, and reads on after it.
    fn first_as_text(&mut self, at: usize) {
        self.at = at + 1;
        self.push_text(self.unpaired_kind(), at..at + 1);
    }

    fn push_text(&mut self, kind: Kind, source: Range<usize>) {
        let text = &self.text[source.clone()];
        let token = Token {
            is_own: true,
            ..Token::new(kind, text)
        };
        let is_in_url =
            |c: char| c.is_alphanumeric() || c.is_ascii_graphic() && !"\"<>)".contains(c);
        match &mut self.url {
            Some(url) if token.shown().chars().all(is_in_url) => url.push_str(token.shown()),
            url => *url = None,
        }
        self.starts_line = text == "\n" && !self.is_in_code() || self.starts_line && text == "\r";
        match self.reading.tokens.last_mut() {
            Some(last) if last.is_own && [last.kind, kind] == [Kind::Plain; 2] => {
                last.text = self.text[source.start - last.text.len()..source.end].into();
            }
            _ => self.reading.tokens.push(token),
        }
    }

    fn open(&mut self, style: Style, lexeme: &Lexeme, source: Range<usize>) {
        if self.open.len() == DEEPEST {
            self.unpair(0);
        }
        let token = self.reading.tokens.len();
        let (mut text, url, holds) = self.fill(style, lexeme, source.clone());
        // The value's first word would be taken for the language.
        let word = || {
            self.rest()
                .split([' ', '\n', '`'])
                .next()
                .unwrap_or_default()
        };
        if text == "```"
            && holes(word()) > 0
            && self.dialect.delimiters(style, true) != self.dialect.delimiters(style, false)
        {
            text = "```\n".into();
        }
        let opener = Token {
            url,
            is_own: true,
            ..Token::new(Kind::Open(style), text)
        };
        self.reading.tokens.push(opener);
        self.url = None;
        match style.is_block() && !self.dialect.quote_line.is_empty() {
            true => self.blocks.push((style, token)),
            false => self.open.push(Opener {
                style,
                token,
                source,
                holds,
            }),
        }
    }

    fn close(&mut self, depth: usize, lexeme: &Lexeme, source: Range<usize>) {
        self.unpair(depth + 1);
        let Some(opener) = self.open.pop() else {
            return;
        };
        let style = match lexeme.role {
            Role::Closes(_) if self.text[opener.source.clone()].starts_with('!') => {
                Style::Reference
            }
            _ => opener.style,
        };
        let (mut text, url, holds) = self.fill(style, lexeme, source.clone());
        let inside = &self.text[opener.source.end..source.start];
        if lexeme.role == Role::ClosesLabel && holes(inside) > 0 {
            text = "]()".into();
        }
        let first = &mut self.reading.tokens[opener.token];
        first.url = first.url.take().or(url);
        self.url = None;
        if opener.holds && holds {
            return self.push_closer(opener.style, opener.token, text);
        }

        *first = Token::new(Kind::Value, "");
        self.set_free(&opener);
        self.reading.tokens.push(Token::new(Kind::Value, ""));
    }

    fn push_closer(&mut self, style: Style, opener: usize, text: Cow<'a, str>) {
        self.reading.tokens[opener].closer = text.clone();
        let closer = Token {
            is_own: true,
            ..Token::new(Kind::Close(style), text)
        };
        self.reading.tokens.push(closer);
    }

    /// A reference or an autolink, which becomes text if its values make none.
    fn whole(&mut self, lexeme: &Lexeme, source: Range<usize>) {
        let (first_value, start) = (self.next_value, source.start);
        let (text, _, holds) = self.fill(Style::Reference, lexeme, source);
        (self.url, self.starts_line) = (None, false);
        if holds {
            let token = Token {
                is_own: true,
                ..Token::new(Kind::Spelled, text)
            };
            return self.reading.tokens.push(token);
        }
        self.next_value = first_value;
        for (index, own) in self.text[start..self.at]
            .split(char::from(HOLE))
            .enumerate()
        {
            let value = (index > 0).then(|| self.take_value());
            let texts = value.into_iter().chain([own]);
            (self.reading.tokens).extend(texts.map(|it| Token::new(Kind::Value, it)));
        }
    }

    fn take_value(&mut self) -> &'a str {
        self.next_value += 1;
        self.values[self.next_value - 1]
    }

    /// A delimiter with its values, its URL as a token keeps that, and whether it can stay.
    fn fill(
        &mut self,
        style: Style,
        lexeme: &Lexeme,
        source: Range<usize>,
    ) -> (Cow<'a, str>, Option<(String, bool)>, bool) {
        let own = &self.text[source];
        if holes(own) == 0 {
            return (own.into(), None, true);
        }
        let range = lexeme.url.clone().unwrap_or_default();
        let (mut text, mut url, mut holds, mut copied) = (String::new(), String::new(), true, 0);
        let own_url = |from: usize, to: usize| {
            own[from.clamp(range.start, range.end)..to.clamp(range.start, range.end)]
                .replace('\\', "")
        };
        for (at, _) in own.match_indices(char::from(HOLE)) {
            text.push_str(&own[copied..at]);
            url.push_str(&own_url(copied, at));
            copied = at + 1;
            let value = self.take_value();
            if range.contains(&at) && !(style == Style::Reference && url.starts_with("tg:")) {
                let start = url.len();
                self.push_url_part(&mut url, value, &own[copied..range.end], false);
                text.push_str(&self.dialect.spelled(&url[start..], Place::Url));
            } else if style.is_code() {
                text.push_str(self.site.language(value));
            } else if style == Style::Reference {
                holds &= (self.dialect.is_id)(value);
                text.push_str(value);
            } else {
                text.push_str(&adjust::title(value, self.dialect));
            }
        }
        text.push_str(&own[copied..]);
        url.push_str(&own_url(copied, own.len()));
        let Some((lead, _)) = own[range].split_once(char::from(HOLE)) else {
            return (text.into(), None, holds);
        };
        let has_own_scheme = lead.contains(':') && !lead.starts_with("http");
        let chooses_host = !has_own_scheme && (!lead.contains('/') || lead.ends_with("//"));
        holds &= !chooses_host || address::is_linkable(&url, self.dialect);
        (text.into(), Some((url, chooses_host)), holds)
    }

    fn end_line(&mut self) {
        if !self.dialect.styles_cross_lines && !self.is_in_code() {
            self.unpair(0);
        }
        while let Some((style, token)) = self.blocks.pop() {
            self.push_closer(style, token, "".into());
        }
    }

    /// Makes text of the openers from `depth` on, which have no closer.
    fn unpair(&mut self, depth: usize) {
        for opener in self.open.split_off(depth) {
            self.has_unpaired = true;
            if opener.style == Style::Fence {
                self.refuse(opener.source.start..self.at, Danger::OpenFence);
            }
            self.reading.tokens[opener.token].kind = self.unpaired_kind();
            self.set_free(&opener);
        }
    }

    /// Has the text after `opener` escaped, if that kept its marks from being read.
    fn set_free(&mut self, opener: &Opener) {
        if self.dialect.escapes_unpaired && (opener.style.is_code() || !self.dialect.nests_styles) {
            let tokens = self.reading.tokens[opener.token..].iter_mut();
            tokens
                .filter(|it| it.kind == Kind::Plain)
                .for_each(|it| it.kind = Kind::Value);
        }
    }

    fn refuse(&mut self, source: Range<usize>, danger: Danger) {
        let first = self.text[source.clone()].find(char::from(HOLE));
        self.reading.danger = (self.reading.danger).or(first.map(|at| (source.start + at, danger)));
    }
}

fn holes(text: &str) -> usize {
    text.bytes().filter(|&it| it == HOLE).count()
}
