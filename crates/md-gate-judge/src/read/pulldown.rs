//! The pulldown-cmark reader.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::builder::Builder;
use super::html;
use super::syntax::{Extension, Reader, Syntax};
use crate::kind::Kind;
use crate::limits::{LimitExceeded, Limits};
use crate::tree::Tree;

pub(crate) const READER: Reader = Reader {
    name: "pulldown-cmark",
    // The crate does not tell its version, so this is the series that the manifest allows.
    version: || "0.13",
    read,
};

fn options(syntax: Syntax) -> Options {
    let mut options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    options.set(Options::ENABLE_TASKLISTS, syntax.has(Extension::TaskLists));
    options.set(Options::ENABLE_FOOTNOTES, syntax.has(Extension::Footnotes));
    options.set(Options::ENABLE_GFM, syntax.has(Extension::Alerts));
    options
}

pub(super) fn parse_only(source: &str, syntax: Syntax) {
    std::hint::black_box(Parser::new_ext(source, options(syntax)).count());
}

/// The labels that `source` defines links for.
pub(super) fn defined_labels(source: &str, syntax: Syntax) -> Vec<String> {
    let parser = Parser::new_ext(source, options(syntax));
    let definitions = parser.reference_definitions().iter();
    let mut labels: Vec<String> = definitions.map(|(label, _)| label.to_owned()).collect();
    labels.sort();
    labels
}

pub(super) fn read(source: &str, syntax: Syntax, limits: &Limits) -> Result<Tree, LimitExceeded> {
    let mut builder = Builder::new(READER.name.into(), source.len(), limits);
    let mut html_block: Option<String> = None;
    for (event, range) in Parser::new_ext(source, options(syntax)).into_offset_iter() {
        match event {
            Event::Start(Tag::HtmlBlock) => html_block = Some(String::new()),
            Event::End(TagEnd::HtmlBlock) => {
                html::add_block(&mut builder, &html_block.take().unwrap_or_default(), range);
            }
            Event::Start(tag) => open(&mut builder, tag, source, range),
            Event::End(_) => builder.close(),
            Event::Text(text) | Event::Html(text) => match &mut html_block {
                Some(block) => block.push_str(&text),
                None => builder.text(&text, range),
            },
            Event::InlineHtml(tag) => html::add_inline(&mut builder, &tag, range),
            Event::Code(code) | Event::InlineMath(code) | Event::DisplayMath(code) => {
                builder.code_span(&code, range);
            }
            Event::SoftBreak => builder.text("\n", range),
            Event::HardBreak => builder.empty(Kind::Break, range),
            Event::Rule => builder.empty(Kind::Rule, range),
            Event::FootnoteReference(_) => builder.empty(Kind::FootnoteMark, range),
            Event::TaskListMarker(_) => builder.empty(Kind::TaskBox, range),
        }
        if builder.is_too_deep() {
            break;
        }
    }
    builder.finish()
}

fn open(builder: &mut Builder, tag: Tag<'_>, source: &str, range: Range<usize>) {
    let kind = match tag {
        Tag::Heading { level, .. } => {
            builder.open(Kind::Heading, range);
            builder.last().rank = level as u16;
            return;
        }
        Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
            return builder.open_fence(&info, is_closed(&source[range.clone()]), range);
        }
        Tag::Link {
            link_type: LinkType::Email,
            dest_url,
            ..
        } => return builder.open_link(Kind::Link, &format!("mailto:{dest_url}"), "", range),
        Tag::Link {
            dest_url, title, ..
        } => return builder.open_link(Kind::Link, &dest_url, &title, range),
        Tag::Image {
            dest_url, title, ..
        } => return builder.open_link(Kind::Image, &dest_url, &title, range),
        Tag::CodeBlock(CodeBlockKind::Indented) => Kind::IndentedCode,
        Tag::Paragraph => Kind::Paragraph,
        Tag::BlockQuote(None) => Kind::Quote,
        Tag::BlockQuote(Some(_)) => Kind::Alert,
        Tag::List(_) => Kind::List,
        Tag::Item => Kind::Item,
        Tag::FootnoteDefinition(_) => Kind::Footnote,
        Tag::Table(_) => Kind::Table,
        Tag::TableHead | Tag::TableRow => Kind::Row,
        Tag::TableCell => Kind::Cell,
        Tag::Emphasis => Kind::Emphasis,
        Tag::Strong => Kind::Strong,
        Tag::Strikethrough => Kind::Strike,
        // The rest belong to extensions that are off.
        _ => Kind::Element,
    };
    builder.open(kind, range);
}

/// pulldown-cmark does not say whether a fence was closed, but its range includes the closer.
pub(super) fn is_closed(fence: &str) -> bool {
    let mark = if fence.starts_with('~') { '~' } else { '`' };
    let opener = &fence[..fence.len() - fence.trim_start_matches(mark).len()];
    fence.trim_end().rsplit_once('\n').is_some_and(|(_, last)| {
        let closer = last.trim_start_matches(['>', ' ', '\t']);
        closer.starts_with(opener) && closer.chars().all(|c| c == mark)
    })
}
