//! Makes the tokens of what no template spells: an escaper's result, a card or a body.

use md_safe_places::HOLE;

use super::dialect::{Dialect, Place};
use super::token::{self, Kind, Style, Token};
use super::{address, adjust, write};
use crate::chars;
use crate::clip::clip;
use crate::escape::{UrlPart, kept};
use crate::site::Site;

/// In columns. A wider table would wrap on a phone.
const WIDEST_GRID: usize = 48;

/// Delimiters are written with the first text that needs them, so no style is left empty, and none
/// is nested where the site cannot have that.
pub(crate) struct Builder {
    site: &'static Site,
    pub(crate) dialect: &'static Dialect,
    tokens: Vec<Token<'static>>,
    /// The styles of the template around it.
    outer: Vec<Style>,
    /// The opener of each style that was entered, if it adds one.
    wanted: Vec<Option<Token<'static>>>,
    open: Vec<Token<'static>>,
    /// How many line breaks come before the next text.
    gap: usize,
    /// Whether it is written with a blank line after it.
    ends_block: bool,
}

impl Builder {
    /// `None` unless `site` is a chat site.
    pub(crate) fn new(site: &'static Site, outer: Vec<Style>) -> Option<Self> {
        Some(Self {
            site,
            dialect: site.chat?,
            tokens: Vec::new(),
            outer,
            wanted: Vec::new(),
            open: Vec::new(),
            gap: 0,
            ends_block: false,
        })
    }

    /// What `fill` makes, as it is written, if `site` is a chat site.
    pub(crate) fn written(site: &'static Site, fill: impl FnOnce(&mut Self)) -> Option<String> {
        let mut builder = Self::new(site, Vec::new())?;
        fill(&mut builder);
        let (dialect, ends_block) = (builder.dialect, builder.ends_block);
        let text = write::message(&adjust::tokens(builder.finish(), dialect), dialect);
        Some(if ends_block && !text.is_empty() {
            text + "\n\n"
        } else {
            text
        })
    }

    /// A builder for tokens that this one will [`append`](Self::append).
    pub(crate) fn inner(&self) -> Self {
        Self {
            tokens: Vec::new(),
            outer: self.styles().collect(),
            wanted: Vec::new(),
            open: Vec::new(),
            gap: 0,
            ..*self
        }
    }

    pub(crate) fn finish(mut self) -> Vec<Token<'static>> {
        self.close_from(0);
        self.tokens
    }

    fn styles(&self) -> impl Iterator<Item = Style> + '_ {
        (self.outer.iter().copied()).chain(self.wanted.iter().flatten().map(Token::style))
    }

    pub(crate) fn has(&self, test: impl Fn(Style) -> bool) -> bool {
        self.styles().any(test)
    }

    /// `argument` is a link's URL, a fence's language or a heading's marks.
    pub(crate) fn enter(&mut self, style: Style, argument: &str) {
        let is_inline = self.has(|it| !it.is_block() || it == Style::Heading);
        let style = match style {
            Style::Heading if is_inline || self.dialect.delimiters(style, true).is_none() => {
                Style::Bold
            }
            Style::Fence if is_inline => Style::Code,
            style => style,
        };
        let is_idle = self
            .has(|it| it == style || it.is_code() || it == Style::Link && style.is_code())
            || style == Style::Quote && (is_inline || self.outer.contains(&Style::Item))
            || !self.dialect.nests_styles && !self.outer.is_empty();
        let argument = if style == Style::Fence {
            self.site.language(argument)
        } else {
            argument
        };
        let delimiters = self.dialect.delimiters(style, !argument.is_empty());
        self.wanted
            .push(delimiters.filter(|_| !is_idle).map(|delimiters| {
                let spelled = self.dialect.spelled(argument, Place::Url);
                let [opener, closer] = delimiters.map(|it| it.replace(char::from(HOLE), &spelled));
                Token {
                    closer: closer.into(),
                    url: (style == Style::Link).then(|| (argument.to_owned(), true)),
                    ..Token::new(Kind::Open(style), opener)
                }
            }));
    }

    pub(crate) fn enter_heading(&mut self, level: usize) {
        self.enter(Style::Heading, &"###"[..level.min(3)]);
    }

    pub(crate) fn leave(&mut self) {
        // Two spans in a row are two, and so are two links.
        let left = self.wanted.pop().flatten().map(|it| it.style());
        let is_apart = |it: Style| it.is_code() || matches!(it, Style::Link | Style::Heading);
        if let Some(at) = self
            .open
            .iter()
            .position(|it| Some(it.style()) == left.filter(|&it| is_apart(it)))
        {
            self.close_from(at);
        }
    }

    /// Puts at least `lines` line breaks before the next text, unless that is the first.
    pub(crate) fn gap(&mut self, lines: usize) {
        self.gap = self.gap.max(lines);
    }

    pub(crate) fn end_block(&mut self) {
        self.ends_block = true;
    }

    pub(crate) fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.append(vec![Token::new(Kind::Value, text.to_owned())]);
        }
    }

    /// Text in no inline style, whichever are entered.
    #[cfg(feature = "disarm")]
    pub(crate) fn plain(&mut self, text: &str) {
        let is_inline =
            |it: &Option<Token<'_>>| it.as_ref().is_some_and(|it| !it.style().is_block());
        let inline = self.wanted.split_off(
            self.wanted
                .iter()
                .position(is_inline)
                .unwrap_or(self.wanted.len()),
        );
        self.text(text);
        self.wanted.extend(inline);
    }

    pub(crate) fn append(&mut self, tokens: Vec<Token<'static>>) {
        let mut wanted = Vec::from_iter(self.wanted.iter().flatten().cloned());
        if !self.dialect.nests_styles {
            let link = wanted.iter().position(|it| it.style() == Style::Link);
            wanted = Vec::from_iter(link.map(|at| wanted.remove(at)).or(wanted.pop()));
        }
        // Nothing can hold a fence on every site.
        if let Some(at) = wanted.iter().position(|it| it.style() == Style::Fence) {
            wanted.drain(..at);
        }
        let gap = std::mem::take(&mut self.gap);
        let stays = |(open, wanted): &(&Token<'_>, &Token<'_>)| {
            open.kind == wanted.kind && (gap == 0 || open.style() == Style::Quote)
        };
        let kept = self.open.iter().zip(&wanted).take_while(stays).count();
        self.close_from(kept);
        if gap > 0 && !self.tokens.is_empty() {
            self.tokens.push(Token::new(Kind::Value, "\n".repeat(gap)));
        }
        self.tokens.extend_from_slice(&wanted[kept..]);
        self.open = wanted;
        for token in tokens {
            match self.tokens.last_mut() {
                Some(last) if [last.kind, token.kind] == [Kind::Value; 2] => {
                    last.text.to_mut().push_str(&token.text)
                }
                _ => self.tokens.push(token),
            }
        }
    }

    fn close_from(&mut self, depth: usize) {
        let closers = self.open.drain(depth..).rev();
        (self.tokens).extend(closers.map(|it| Token::new(Kind::Close(it.style()), it.closer)));
    }

    pub(crate) fn styled(&mut self, style: Style, argument: &str, text: &str) {
        self.enter(style, argument);
        self.text(text);
        self.leave();
    }

    pub(crate) fn fence(&mut self, body: &str, language: &str) {
        let body = body
            .strip_suffix("\r\n")
            .or(body.strip_suffix(chars::is_line_break))
            .unwrap_or(body);
        if !chars::is_blank(body) {
            self.styled(Style::Fence, language, body);
        }
    }

    /// `url` as a link holds it, if it can be one's.
    pub(crate) fn destination(&self, url: &str) -> Option<String> {
        let part = UrlPart {
            url: chars::trim(url),
            is_closed: true,
            ..UrlPart::default()
        };
        let mut encoded = String::new();
        part.write(&mut encoded, self.site).ok()?;
        address::is_linkable(&encoded, self.dialect).then_some(encoded)
    }

    /// A link, or its label alone if the URL can be none's.
    pub(crate) fn link(&mut self, label: &str, url: &str) {
        let url_or_none = self.destination(url);
        let label = match chars::is_blank(label) {
            true => chars::on_one_line(url_or_none.as_deref().unwrap_or(url)),
            false => chars::on_one_line(label),
        };
        match &url_or_none {
            Some(url) => self.styled(Style::Link, url, &label),
            None => self.text(&label),
        }
    }

    /// A value that keeps its code spans and emphasis.
    pub(crate) fn title(&mut self, value: &str) {
        let value = &chars::on_one_line(value);
        let (mut copied, mut open) = (0, Vec::new());
        for range in kept::find(value, self.site.parser, false) {
            self.text(&value[copied..range.start]);
            copied = range.end;
            let markup = &value[range];
            let styles = match markup.len() {
                1 => &[Style::Italic][..],
                2 => &[Style::Bold],
                _ => &[Style::Bold, Style::Italic],
            };
            if markup.starts_with('`') {
                let width = markup.len() - markup.trim_start_matches('`').len();
                self.styled(Style::Code, "", &markup[width..markup.len() - width]);
            } else if open.last() == Some(&markup) {
                open.pop();
                styles.iter().for_each(|_| self.leave());
            } else {
                open.push(markup);
                styles.iter().for_each(|&it| self.enter(it, ""));
            }
        }
        self.text(&value[copied..]);
    }

    /// A table whose first row is its header: a grid in a fence if it is narrow and has no link, and
    /// else a `Title: cell` line for each cell.
    pub(crate) fn table(&mut self, rows: Vec<Vec<Vec<Token<'static>>>>) {
        let texts = Vec::from_iter(
            rows.iter()
                .map(|row| Vec::from_iter(row.iter().map(|it| token::shown(it)))),
        );
        let mut widths = vec![0; texts.iter().map(Vec::len).max().unwrap_or(0)];
        for (width, text) in texts.iter().flat_map(|row| row.iter().enumerate()) {
            widths[width] = widths[width].max(columns(text));
        }
        let is_rich = |it: &Token<'_>| it.kind == Kind::Open(Style::Link) || it.text.contains('\n');
        if widths.iter().map(|it| it + 3).sum::<usize>() <= WIDEST_GRID + 3
            && !rows.iter().flatten().flatten().any(is_rich)
        {
            let line = |row: &Vec<String>| {
                let cells = row
                    .iter()
                    .zip(&widths)
                    .map(|(text, width)| text.clone() + &" ".repeat(width - columns(text)));
                Vec::from_iter(cells).join(" | ").trim_end().to_owned()
            };
            let mut lines = Vec::from_iter(texts.iter().map(line));
            lines.insert(
                lines.len().min(1),
                Vec::from_iter(widths.iter().map(|&it| "-".repeat(it))).join("-+-"),
            );
            return self.fence(&lines.join("\n"), "");
        }
        let is_alone = rows.len() == 1;
        for (number, row) in rows.into_iter().enumerate().skip(usize::from(!is_alone)) {
            for (at, cell) in row.into_iter().enumerate() {
                self.gap(if at == 0 && number > 1 { 2 } else { 1 });
                let title = texts[0].get(at).filter(|it| !is_alone && !it.is_empty());
                if let Some(title) = title {
                    // A long title in every row would make the time quadratic.
                    self.styled(
                        Style::Bold,
                        "",
                        &clip(title, if number == 1 { usize::MAX } else { WIDEST_GRID }),
                    );
                    self.text(": ");
                }
                self.append(cell);
            }
        }
    }
}

/// About how wide `text` is in a fixed-width font.
fn columns(text: &str) -> usize {
    let width = |c| match c {
        '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' => 0,
        '\u{2600}'..='\u{27bf}' | '\u{2e80}'..='\u{ff60}' | '\u{1f300}'.. => 2,
        _ => 1,
    };
    text.chars().map(width).sum()
}
