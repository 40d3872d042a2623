//! The comrak reader.

use std::ops::Range;
use std::time::Instant;

use comrak::arena_tree::NodeEdge;
use comrak::nodes::{LineColumn, NodeValue, Sourcepos};
use comrak::{Anchorizer, Arena, Node, Options};

use super::builder::Builder;
use super::html;
use super::syntax::{Extension, Reader, Syntax};
use crate::kind::Kind;
use crate::limits::{LimitExceeded, Limits};
use crate::tree::Tree;

pub(crate) const READER: Reader = Reader {
    name: "comrak",
    version: comrak::version,
    read,
};

fn options(syntax: Syntax) -> Options<'static> {
    let mut options = Options::default();
    options.extension.table = true;
    options.extension.strikethrough = true;
    for extension in syntax.extensions {
        let Options {
            extension: on,
            parse,
            ..
        } = &mut options;
        match extension {
            Extension::TaskLists => on.tasklist = true,
            Extension::LooseTasks => {
                (parse.relaxed_tasklist_matching, parse.tasklist_in_table) = (true, true);
            }
            Extension::Footnotes => on.footnotes = true,
            Extension::Alerts => on.alerts = true,
            Extension::Autolinks => on.autolink = true,
            Extension::LooseAutolinks => parse.relaxed_autolinks = true,
            Extension::Math => (on.math_dollars, on.math_code) = (true, true),
            Extension::FencedQuotes => on.multiline_block_quotes = true,
            Extension::WikiLinks => on.wikilinks_title_before_pipe = true,
            Extension::DescriptionLists => on.description_lists = true,
            Extension::CjkEmphasis => on.cjk_friendly_emphasis = true,
            // comrak has no option for it: see `pipes`.
            Extension::EscapesEveryPipe => {}
        }
    }
    options.parse.escaped_char_spans = !syntax.site.hidden_by_backslash.is_empty();
    options
}

pub(super) fn parse_only(source: &str, syntax: Syntax) {
    let arena = Arena::new();
    std::hint::black_box(comrak::parse_document(&arena, source, &options(syntax)));
}

/// The anchors that GitHub gives to headings with these texts.
pub(super) fn anchors(headings: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut anchorizer = Anchorizer::new();
    headings.map(move |heading| anchorizer.anchorize(&heading))
}

pub(super) fn outer_paragraphs(source: &str, syntax: Syntax) -> Vec<(Range<usize>, String)> {
    let (arena, line_starts) = (Arena::new(), line_starts(source));
    let blocks = comrak::parse_document(&arena, source, &options(syntax)).children();
    let paragraphs = blocks.filter(|it| matches!(it.data().value, NodeValue::Paragraph));
    let each = paragraphs.map(|paragraph| {
        let mut text = String::new();
        for node in paragraph.descendants() {
            match &node.data().value {
                NodeValue::Text(part) => text.push_str(part),
                NodeValue::Code(code) => text.push_str(&code.literal),
                NodeValue::SoftBreak | NodeValue::LineBreak => text.push('\n'),
                _ => {}
            }
        }
        let position = paragraph.data().sourcepos;
        (range_of(position, &line_starts, source.len()), text)
    });
    each.collect()
}

pub(super) fn read(source: &str, syntax: Syntax, limits: &Limits) -> Result<Tree, LimitExceeded> {
    let arena = Arena::new();
    let started = Instant::now();
    let is_late = || started.elapsed() > limits.render_time;
    let root = comrak::try_parse_document(&arena, source, &options(syntax), &is_late)
        .map_err(|_| LimitExceeded::ParseTime(limits.render_time))?;

    let line_starts = line_starts(source);
    let mut builder = Builder::new(READER.name.into(), source.len(), limits);
    // Whether each node that the walk is inside has opened one of ours.
    let mut opened = Vec::with_capacity(16);
    for edge in root.traverse() {
        match edge {
            NodeEdge::Start(node) => {
                let data = node.data();
                let range = || range_of(data.sourcepos, &line_starts, source.len());
                opened.push(match &data.value {
                    // The site gets it in an element of its own, which parts it as joiners do.
                    NodeValue::Text(text)
                        if syntax.site.hidden_by_backslash.contains(&**text)
                            && is_escaped(node) =>
                    {
                        builder.text(&format!("\u{2060}{text}\u{2060}"), range());
                        false
                    }
                    NodeValue::Link(link) if is_bare_link(node) => {
                        builder.bare_link(&link.url);
                        false
                    }
                    value => enter(&mut builder, value, range()),
                });
            }
            NodeEdge::End(_) if opened.pop() == Some(true) => builder.close(),
            NodeEdge::End(_) => {}
        }
        if builder.is_too_deep() {
            break;
        }
    }
    builder.finish()
}

/// Adds a node, and says whether it is still open.
fn enter(builder: &mut Builder, value: &NodeValue, range: Range<usize>) -> bool {
    match value {
        NodeValue::Text(text) => builder.text(text, range),
        NodeValue::SoftBreak => builder.text("\n", range),
        NodeValue::Code(code) => builder.code_span(&code.literal, range),
        NodeValue::Math(math) => {
            let (open, close) = match (math.dollar_math, math.display_math) {
                (false, _) => ("$`", "`$"),
                (true, true) => ("$$", "$$"),
                (true, false) => ("$", "$"),
            };
            builder.formula(&format!("{open}{}{close}", math.literal), range);
        }
        NodeValue::HtmlInline(tag) => html::add_inline(builder, tag, range),
        NodeValue::HtmlBlock(block) => html::add_block(builder, &block.literal, range),
        _ => return open(builder, value, range),
    }
    false
}

fn open(builder: &mut Builder, value: &NodeValue, range: Range<usize>) -> bool {
    match value {
        NodeValue::Heading(heading) => {
            builder.open(Kind::Heading, range);
            builder.last().rank = heading.level.into();
        }
        NodeValue::CodeBlock(block) => {
            if block.fenced {
                builder.open_fence(&block.info, block.closed, range.clone());
            } else {
                builder.open(Kind::IndentedCode, range.clone());
            }
            builder.text(&block.literal, range);
        }
        NodeValue::TaskItem(_) => {
            builder.open(Kind::Item, range.clone());
            builder.empty(Kind::TaskBox, range);
        }
        NodeValue::Link(link) => builder.open_link(Kind::Link, &link.url, &link.title, range),
        NodeValue::WikiLink(link) => builder.open_link(Kind::Link, &link.url, "", range),
        NodeValue::Image(link) => builder.open_link(Kind::Image, &link.url, &link.title, range),
        _ => match plain_kind(value) {
            Some(kind) => builder.open(kind, range),
            None => return false,
        },
    }
    true
}

fn plain_kind(value: &NodeValue) -> Option<Kind> {
    Some(match value {
        NodeValue::Paragraph => Kind::Paragraph,
        NodeValue::BlockQuote | NodeValue::MultilineBlockQuote(_) => Kind::Quote,
        NodeValue::Alert(_) => Kind::Alert,
        NodeValue::List(_) | NodeValue::DescriptionList => Kind::List,
        NodeValue::Item(_) | NodeValue::DescriptionDetails => Kind::Item,
        NodeValue::Table(_) => Kind::Table,
        NodeValue::TableRow(_) => Kind::Row,
        NodeValue::TableCell => Kind::Cell,
        NodeValue::ThematicBreak(_) => Kind::Rule,
        NodeValue::FootnoteDefinition(_) => Kind::Footnote,
        NodeValue::FootnoteReference(_) => Kind::FootnoteMark,
        NodeValue::Emph(_) => Kind::Emphasis,
        NodeValue::Strong(_) => Kind::Strong,
        NodeValue::Strikethrough(_) => Kind::Strike,
        NodeValue::LineBreak => Kind::Break,
        _ => return None,
    })
}

fn is_escaped(text: Node<'_>) -> bool {
    (text.parent()).is_some_and(|parent| matches!(parent.data().value, NodeValue::Escaped))
}

/// Whether `node` is a link that was written as plain text: its label starts where it does.
fn is_bare_link(node: Node<'_>) -> bool {
    let start = |node: Node<'_>| node.data().sourcepos.start;
    node.first_child()
        .is_some_and(|label| start(label) == start(node))
}

fn line_starts(source: &str) -> Vec<usize> {
    let later = memchr::memchr_iter(b'\n', source.as_bytes()).map(|at| at + 1);
    std::iter::once(0).chain(later).collect()
}

/// The bytes that comrak's lines and columns mean.
fn range_of(position: Sourcepos, line_starts: &[usize], source_len: usize) -> Range<usize> {
    let after = |at: LineColumn| match line_starts.get(at.line.saturating_sub(1)) {
        Some(start) => (start + at.column).min(source_len),
        None => source_len,
    };
    let start = after(position.start).saturating_sub(1);
    start..after(position.end).max(start)
}
