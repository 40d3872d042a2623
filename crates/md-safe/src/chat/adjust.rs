//! Changes the delimiters that a value would undo, and the links that it would disguise.

use super::address;
use super::dialect::{Dialect, Place};
use super::token::{self, Kind, Style, Token};
use crate::chars::{self, JOINER};

/// `text` for a link's label.
pub(crate) fn label(text: &str, dialect: &Dialect) -> String {
    let parted = |text: String, it: &&str| text.replace(it, &it.replacen('/', " /", 1));
    dialect.not_in_labels.iter().fold(text.into(), parted)
}

/// `value` as it is written for a link's title, which a blank or a URL would undo too.
pub(crate) fn title(value: &str, dialect: &Dialect) -> String {
    let line = chars::on_one_line(value);
    let line = if line.is_empty() { "…" } else { &line };
    dialect.spelled(&label(line, dialect), Place::Attribute)
}

pub(crate) fn tokens<'a>(tokens: Vec<Token<'a>>, dialect: &Dialect) -> Vec<Token<'a>> {
    let mut out: Vec<Token<'a>> = Vec::with_capacity(tokens.len());
    let mut openers: Vec<(Style, usize)> = Vec::new();
    for token in tokens {
        let opener = match token.kind {
            Kind::Open(style) => {
                openers.push((style, out.len()));
                None
            }
            Kind::Close(style) => {
                (openers.iter().rposition(|it| it.0 == style)).map(|at| openers.remove(at))
            }
            _ => None,
        };
        out.push(token);
        if let Some((style, start)) = opener {
            let more = pair(style, &mut out[start..], dialect);
            out.extend(more);
        }
    }
    out
}

/// Changes what runs from an opener to its closer, and returns what to put after it.
fn pair<'a>(style: Style, tokens: &mut [Token<'a>], dialect: &Dialect) -> Option<Token<'a>> {
    let [opener, inside @ .., closer] = tokens else {
        return None;
    };
    let is_value = |it: &Token<'_>| it.kind == Kind::Value && !it.is_own;
    if !inside.is_empty()
        && inside
            .iter()
            .all(|it| is_value(it) && chars::is_blank(&it.text))
    {
        match style {
            Style::Link if !closer.text.ends_with("()") => inside[0].text = "…".into(),
            _ if style.is_block() => inside[0].text = JOINER.to_string().into(),
            _ => [*opener, *closer] = [(); 2].map(|()| Token::new(Kind::Value, "")),
        }
        return None;
    }
    if let (Style::Code, Some(wide)) = (style, dialect.wide_code) {
        if inside
            .iter()
            .any(|it| is_value(it) && it.text.contains('`'))
        {
            [opener.text, opener.closer, closer.text] = [(); 3].map(|()| wide.into());
        }
    }
    if style != Style::Link {
        return None;
    }
    let (label, (url, chooses_host)) =
        (token::shown(inside), opener.url.take().unwrap_or_default());
    if chars::trim(&label) == url {
        let whole = dialect.delimiters(Style::Autolink, false);
        for token in inside
            .iter_mut()
            .filter(|it| whole.is_some() || it.kind == Kind::Value)
        {
            *token = Token::new(
                Kind::Address,
                if whole.is_some() {
                    "".into()
                } else {
                    token.text.clone()
                },
            );
        }
        if let Some([start, end]) = whole {
            *opener = Token::new(
                Kind::Spelled,
                [start, &dialect.spelled(&url, Place::Url), end].concat(),
            );
            *closer = Token::new(Kind::Value, "");
        }
        return None;
    }
    for token in inside.iter_mut().filter(|it| is_value(it)) {
        token.text = self::label(&token.text, dialect).into();
    }
    let host = address::host(&url).unwrap_or(&url);
    let is_other = |name: &str| {
        !host.split(':').next().is_some_and(|it| {
            it.trim_start_matches("www.")
                .eq_ignore_ascii_case(name.trim_start_matches("www."))
        })
    };
    let is_disguised = chooses_host && address::hosts(&label).any(|it| is_other(&label[it]));
    is_disguised.then(|| Token::new(Kind::Value, format!(" ({host})")))
}
