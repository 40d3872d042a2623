//! CommonMark, in a chat site's syntax.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::kind::Found;
use super::parser::{ParserInput, walk};
use super::{Error, Options, bare};
use crate::chars;
use crate::chat::build::Builder;
use crate::chat::token::{Style, Token};
use crate::controls::strip_controls;

/// In bytes. A longer URL is shown as code, which can be cut.
pub(crate) const LONGEST_URL: usize = 1000;

/// Deeper lists are indented no further.
const DEEPEST: usize = 6;

struct Converter<'a> {
    chat: Builder,
    options: &'a Options,
    longest_url: usize,
    found: Found,
    /// Text that is not written yet, as the parser gives it in pieces.
    text: String,
    /// Each open list's next number.
    lists: Vec<Option<u64>>,
    /// What the next line starts with, if it is an item's first.
    marker: String,
    starts_line: bool,
    /// For each open link or image, its URL if that is to follow as code.
    links: Vec<Option<String>>,
    /// The language of the code block that is open.
    language: Option<String>,
    /// The rows of the table that is open, and the builder around its open cell.
    rows: Vec<Vec<Vec<Token<'static>>>>,
    around_cell: Option<Builder>,
}

/// Whatever `options` would disarm is code, and so is an image's URL, as a link's is fetched too.
pub(crate) fn convert(
    markdown: &str,
    chat: &Builder,
    options: &Options,
    longest_url: usize,
) -> Result<(Vec<Token<'static>>, Found), Error> {
    options.check_source(markdown)?;
    let mut converter = Converter {
        chat: chat.inner(),
        options,
        longest_url,
        found: Found::default(),
        text: String::new(),
        lists: Vec::new(),
        marker: String::new(),
        starts_line: true,
        links: Vec::new(),
        language: None,
        rows: Vec::new(),
        around_cell: None,
    };
    let visible = strip_controls(markdown);
    walk(
        ParserInput::new(&visible).events(),
        &options.limits,
        |event, _| converter.event(event),
    )?;
    let mut tokens = converter.chat.finish();
    (tokens.iter_mut()).for_each(|it| it.is_untrusted = options.untrusted);
    Ok((tokens, converter.found))
}

impl Converter<'_> {
    fn event(&mut self, event: Event<'_>) {
        let is_break = |tag: &str| {
            ["<br>", "<br/>", "<br />"]
                .iter()
                .any(|it| it.eq_ignore_ascii_case(tag))
        };
        match &event {
            Event::InlineHtml(tag) if is_break(tag) => return self.event(Event::HardBreak),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                return self.text.push_str(text);
            }
            _ if self.language.is_none() => self.flush(),
            _ => {}
        }
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Code(code) => self.line().styled(Style::Code, "", &code),
            Event::SoftBreak | Event::HardBreak
                if self.links.is_empty() && !self.chat.has(|it| it == Style::Heading) =>
            {
                self.gap(1)
            }
            Event::SoftBreak | Event::HardBreak => self.chat.text(" "),
            Event::Rule => {
                self.gap(2);
                self.line().text("———");
                self.gap(2);
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Heading { level, .. } => {
                self.gap(2);
                // After an item's marker, it is no heading.
                match self.lists.is_empty() {
                    true => self.chat.enter_heading(level as usize),
                    false => self.line().enter(Style::Bold, ""),
                }
            }
            Tag::BlockQuote(_) => {
                self.gap(1);
                self.chat.enter(Style::Quote, "");
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => self.language = Some(info.into_string()),
            Tag::CodeBlock(CodeBlockKind::Indented) => self.language = Some(String::new()),
            Tag::List(number) => {
                self.end_marker();
                self.lists.push(number);
            }
            Tag::Item => {
                self.gap(1);
                let number = self.lists.last_mut().and_then(|it| it.replace((*it)? + 1));
                self.marker = number.map_or("• ".into(), |it| format!("{it}. "));
            }
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            Tag::TableCell => {
                let cell = self.chat.inner();
                self.around_cell = Some(std::mem::replace(&mut self.chat, cell));
            }
            Tag::Emphasis => self.line().enter(Style::Italic, ""),
            Tag::Strong => self.line().enter(Style::Bold, ""),
            Tag::Strikethrough => self.line().enter(Style::Strike, ""),
            Tag::Link {
                link_type: LinkType::Autolink | LinkType::Email,
                ..
            } => self.links.push(Some(String::new())),
            Tag::Link { dest_url, .. } => self.start_link(&dest_url, false),
            Tag::Image { dest_url, .. } => self.start_link(&dest_url, true),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => return self.chat.leave(),
            TagEnd::Link | TagEnd::Image => return self.end_link(),
            TagEnd::Heading(_) | TagEnd::BlockQuote(_) => self.chat.leave(),
            TagEnd::CodeBlock => {
                self.end_marker();
                let language = self.language.take().unwrap_or_default();
                self.chat.fence(&std::mem::take(&mut self.text), &language);
            }
            TagEnd::Item => self.end_marker(),
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::TableCell => {
                let cell =
                    (self.around_cell.take()).map(|it| std::mem::replace(&mut self.chat, it));
                return (self.rows.last_mut().into_iter())
                    .zip(cell)
                    .for_each(|(row, cell)| row.push(cell.finish()));
            }
            TagEnd::TableHead | TagEnd::TableRow => return,
            TagEnd::Table => {
                self.end_marker();
                self.chat.table(std::mem::take(&mut self.rows));
            }
            _ => {}
        }
        self.gap(if self.lists.is_empty() { 2 } else { 1 });
    }

    fn gap(&mut self, lines: usize) {
        self.chat.gap(lines);
        self.starts_line = true;
    }

    /// The builder, once the line has its indentation and its marker.
    fn line(&mut self) -> &mut Builder {
        if self.around_cell.is_none() && std::mem::take(&mut self.starts_line) {
            let depth = self.lists.len() - usize::from(!self.marker.is_empty());
            self.chat
                .plain(&("   ".repeat(depth.min(DEEPEST)) + &std::mem::take(&mut self.marker)));
        }
        &mut self.chat
    }

    /// Writes an item's marker on a line of its own, unless it is written.
    fn end_marker(&mut self) {
        if !self.marker.is_empty() {
            self.line();
        }
        self.gap(1);
    }

    /// `url` for a link, if it stays one.
    fn live(&mut self, url: &str, is_image: bool) -> Option<String> {
        let is_disarmed = (is_image || self.options.distrusts(url)) && !self.options.allows(url);
        self.found.image |= is_disarmed && is_image;
        self.found.link |= is_disarmed && !is_image;
        let encoded = self
            .chat
            .destination(url)
            .filter(|it| it.len() <= self.longest_url);
        // A browser and the site could find different hosts in what was encoded.
        encoded.filter(|it| {
            !is_disarmed
                && (self.options.allows(it) || !self.options.allows(url))
                && !self.chat.has(|it| it == Style::Link)
        })
    }

    fn start_link(&mut self, url: &str, is_image: bool) {
        let live = self.live(url, is_image);
        self.links.push(live.is_none().then(|| url.to_owned()));
        let chat = self.line();
        live.into_iter().for_each(|it| chat.enter(Style::Link, &it));
    }

    fn end_link(&mut self) {
        match self.links.pop().flatten() {
            None => self.chat.leave(),
            Some(url) if url.is_empty() || url.starts_with('#') => {}
            Some(url) => {
                let chat = self.line();
                chat.text(" (");
                chat.styled(Style::Code, "", &chars::on_one_line(&url));
                chat.text(")");
            }
        }
    }

    /// Writes the text, with each bare URL as a link or as code.
    fn flush(&mut self) {
        let text = std::mem::take(&mut self.text);
        // An entity may have spelled what does not show.
        let text = strip_controls(&text);
        let mut rest = text.trim_end_matches('\n');
        while let Some(at) = rest
            .find("http")
            .filter(|_| !self.chat.has(|it| it == Style::Link))
        {
            let is_url = rest[at..].starts_with("http://") || rest[at..].starts_with("https://");
            let end = at + if is_url { bare::length(&rest[at..]) } else { 4 };
            self.line().text(&rest[..at]);
            let url = &rest[at..end];
            match is_url.then(|| self.live(url, false)) {
                None => self.chat.text(url),
                Some(None) => self.chat.styled(Style::Code, "", url),
                Some(Some(live)) => self.chat.styled(Style::Link, &live, url),
            }
            rest = &rest[end..];
        }
        if !rest.is_empty() {
            self.line().text(rest);
        }
    }
}
