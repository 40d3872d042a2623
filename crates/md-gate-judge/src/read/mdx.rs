//! The MDX reader: the `markdown` crate, a port of the parser that `@mdx-js/mdx` uses.

mod last_pipe;
mod open_tag;
mod script;
#[cfg(feature = "mdx-js")]
mod swc;

use std::collections::HashMap;
use std::ops::Range;

use markdown::mdast::{AttributeContent, AttributeValue, Definition, Node};
use markdown::message::Place;
use markdown::{Constructs, ParseOptions};

use super::builder::Builder;
use super::syntax::{Reader, Syntax};
use super::{html, pipes, pulldown};
use crate::kind::Kind;
use crate::limits::{LimitExceeded, Limits};
use crate::panics::quietly;
use crate::tree::{Refusal, Tree};

pub(crate) const READER: Reader = Reader {
    name: "markdown-rs",
    // The crate does not tell its version, so this is the series that the manifest allows.
    version: || "1",
    read,
};

fn options() -> ParseOptions {
    ParseOptions {
        constructs: Constructs {
            gfm_autolink_literal: true,
            gfm_footnote_definition: true,
            gfm_label_start_footnote: true,
            gfm_strikethrough: true,
            gfm_table: true,
            gfm_task_list_item: true,
            ..Constructs::mdx()
        },
        mdx_esm_parse: Some(Box::new(|text| script::signal(text, None))),
        mdx_expression_parse: Some(Box::new(|text, kind| script::signal(text, Some(kind)))),
        ..ParseOptions::default()
    }
}

pub(super) fn read(source: &str, syntax: Syntax, limits: &Limits) -> Result<Tree, LimitExceeded> {
    let other = (source.contains('|')).then(|| pulldown::read(source, syntax, limits));
    match other
        .transpose()?
        .and_then(|tree| last_pipe::hide(source, &tree))
    {
        Some((hidden, mark)) => Ok(pipes::with_pipes(tree_of(&hidden, syntax, limits)?, mark)),
        None => tree_of(source, syntax, limits),
    }
}

fn tree_of(source: &str, syntax: Syntax, limits: &Limits) -> Result<Tree, LimitExceeded> {
    // The crate drops its tree by recursion, so the depth is checked first. MDX has no indented code.
    if source.len() > limits.nesting {
        let lines: Vec<&str> = source.lines().map(str::trim_start).collect();
        pulldown::read(&lines.join("\n"), syntax, limits)?;
    }
    let root = match parse(source) {
        Ok(root) => root,
        Err(refusal) => {
            return Ok(Tree {
                reader: READER.name.into(),
                refusal: Some(refusal),
                is_compiled: true,
                ..pulldown::read(source, syntax, limits)?
            });
        }
    };
    let mut walk = Walk {
        builder: Builder::new(READER.name.into(), source.len(), limits),
        source,
        definitions: HashMap::new(),
    };
    walk.note_definitions(&root);
    walk.add_children(&root);
    walk.builder.finish()
}

fn parse(source: &str) -> Result<Node, Refusal> {
    // The crate panics on some of what the compiler refuses, such as `[<b>](url)`.
    let parsed = quietly(|| markdown::to_mdast(source, &options())).map_err(|_| Refusal {
        offset: source.find('<').unwrap_or(0),
        reason: "an element or a fence is still open where its link, heading or item ends".into(),
    })?;
    let root = parsed.map_err(|message| Refusal {
        offset: match message.place.as_deref() {
            Some(Place::Point(point)) => point.offset,
            Some(Place::Position(position)) => position.start.offset,
            None => 0,
        },
        reason: message.reason,
    })?;
    open_tag::find(&root, source).map_or(Ok(root), Err)
}

struct Walk<'a> {
    builder: Builder,
    source: &'a str,
    definitions: HashMap<&'a str, &'a Definition>,
}

impl<'a> Walk<'a> {
    fn note_definitions(&mut self, root: &'a Node) {
        let mut waiting = vec![root];
        while let Some(node) = waiting.pop() {
            if let Node::Definition(it) = node {
                self.definitions.entry(&it.identifier).or_insert(it);
            }
            waiting.extend(children(node).iter().rev());
        }
    }

    fn add_children(&mut self, node: &Node) {
        for child in children(node) {
            if !self.builder.is_too_deep() {
                self.add(child);
            }
        }
    }

    fn add(&mut self, node: &Node) {
        let (builder, range) = (&mut self.builder, range_of(node));
        let written = self.source.get(range.clone()).unwrap_or_default();
        match node {
            Node::Text(text) => builder.text(&text.value, range),
            Node::InlineCode(code) => builder.code_span(&code.value, range),
            Node::Code(code) => {
                let info = code.lang.iter().chain(&code.meta).map(String::as_str);
                let is_closed = pulldown::is_closed(written.trim_start());
                builder.open_fence(&Vec::from_iter(info).join(" "), is_closed, range.clone());
                builder.text(&code.value, range);
                builder.close();
            }
            Node::MdxjsEsm(it) => builder.leaf(Kind::Expression, &it.value, range),
            Node::MdxFlowExpression(it) => builder.leaf(Kind::Expression, &it.value, range),
            Node::MdxTextExpression(it) => builder.leaf(Kind::Expression, &it.value, range),
            Node::MdxJsxFlowElement(it) => self.add_element(node, &it.name, &it.attributes),
            Node::MdxJsxTextElement(it) => self.add_element(node, &it.name, &it.attributes),
            Node::Link(link) if !written.starts_with('[') => {
                builder.bare_link(&link.url);
                self.add_children(node);
            }
            Node::Link(it) => self.add_link(node, &it.url, &it.title, None),
            Node::Image(it) => self.add_link(node, &it.url, &it.title, Some(&it.alt)),
            Node::LinkReference(it) => self.add_reference(node, &it.identifier, None),
            Node::ImageReference(it) => self.add_reference(node, &it.identifier, Some(&it.alt)),
            Node::Heading(heading) => self.add_heading(node, heading.depth),
            Node::Table(table) => self.add_table(node, table.align.len()),
            _ => self.add_plain(node),
        }
    }

    fn add_plain(&mut self, node: &Node) {
        let kind = match node {
            Node::Paragraph(_) => Kind::Paragraph,
            Node::Blockquote(_) => Kind::Quote,
            Node::List(_) => Kind::List,
            Node::ListItem(_) => Kind::Item,
            Node::TableCell(_) => Kind::Cell,
            Node::ThematicBreak(_) => Kind::Rule,
            Node::FootnoteDefinition(_) => Kind::Footnote,
            Node::FootnoteReference(_) => Kind::FootnoteMark,
            Node::Emphasis(_) => Kind::Emphasis,
            Node::Strong(_) => Kind::Strong,
            Node::Delete(_) => Kind::Strike,
            Node::Break(_) => Kind::Break,
            _ => return,
        };
        self.builder.open(kind, range_of(node));
        if matches!(node, Node::ListItem(item) if item.checked.is_some()) {
            self.builder.empty(Kind::TaskBox, range_of(node));
        }
        self.add_children(node);
        self.builder.close();
    }

    /// The crate drops the hashes at each end of a heading's text, as in `## # a`. The compiler does not.
    fn add_heading(&mut self, node: &Node, depth: u8) {
        let range = range_of(node);
        let line = &self.source[range.clone()];
        let is_setext = line.contains('\n');
        let title = title_in(line).filter(|_| !is_setext);
        let title = title.map(|it| range.start + it.start..range.start + it.end);
        let ends = (children(node).first()).zip(children(node).last());
        let read = ends.map(|(first, last)| range_of(first).start..range_of(last).end);
        let [before, after] = title.map_or([0..0, 0..0], |title| {
            let read = read.unwrap_or(title.end..title.end);
            [title.start..read.start, read.end..title.end]
        });
        self.builder.open(Kind::Heading, range);
        self.builder.last().rank = depth.into();
        self.add_hashes(before);
        self.add_children(node);
        self.add_hashes(after);
        self.builder.close();
    }

    fn add_hashes(&mut self, range: Range<usize>) {
        let text = self.source.get(range.clone());
        if let Some(text) = text.filter(|it| it.trim().starts_with('#')) {
            self.builder.text(text, range);
        }
    }

    /// The compiler gives each row as many cells as the table has columns.
    fn add_table(&mut self, table: &Node, columns: usize) {
        self.builder.open(Kind::Table, range_of(table));
        for row in children(table) {
            let Range { start, end } = range_of(row);
            self.builder.open(Kind::Row, start..end);
            for column in 0..columns {
                match children(row).get(column) {
                    Some(cell) => self.add(cell),
                    None => self.builder.empty(Kind::Cell, end..end),
                }
            }
            self.builder.close();
        }
        self.builder.close();
    }

    fn add_reference(&mut self, node: &Node, identifier: &str, alt: Option<&str>) {
        if let Some(definition) = self.definitions.get(identifier).copied() {
            self.add_link(node, &definition.url, &definition.title, alt);
        }
    }

    /// With `alt`, it is an image.
    fn add_link(&mut self, node: &Node, url: &str, title: &Option<String>, alt: Option<&str>) {
        let kind = alt.map_or(Kind::Link, |_| Kind::Image);
        let title = title.as_deref().unwrap_or_default();
        self.builder.open_link(kind, url, title, range_of(node));
        match alt {
            Some(alt) => self.builder.text(alt, range_of(node)),
            None => self.add_children(node),
        }
        self.builder.close();
    }

    fn add_element(&mut self, node: &Node, name: &Option<String>, attributes: &[AttributeContent]) {
        let (name, range) = (name.as_deref().unwrap_or_default(), range_of(node));
        let builder = &mut self.builder;
        builder.open(html::kind_of(name).unwrap_or(Kind::Element), range.clone());
        builder.leaf(Kind::Tag, name, range.clone());
        let mut leaf = |kind, text: &str| builder.leaf(kind, text, range.clone());
        for attribute in attributes {
            match attribute {
                AttributeContent::Expression(it) => leaf(Kind::Expression, &it.value),
                AttributeContent::Property(property) => {
                    leaf(Kind::AttributeName, &property.name);
                    match &property.value {
                        Some(AttributeValue::Expression(it)) => leaf(Kind::Expression, &it.value),
                        Some(AttributeValue::Literal(text)) => {
                            leaf(html::holder_of(&property.name), text)
                        }
                        None => {}
                    }
                }
            }
        }
        self.add_children(node);
        // The end tag: a document with an element left open was refused.
        self.builder.leaf(Kind::Tag, name, range);
        self.builder.close();
    }
}

/// What stands between the opening and the closing hashes of a heading's `line`.
fn title_in(line: &str) -> Option<Range<usize>> {
    let blank = [' ', '\t'];
    let line = line.trim_end_matches(blank);
    let unclosed = line.trim_end_matches('#');
    let line = unclosed
        .strip_suffix(blank)
        .unwrap_or(line)
        .trim_end_matches(blank);
    let title = line.trim_start().strip_prefix('#')?.trim_start_matches('#');
    Some(line.len() - title.trim_start_matches(blank).len()..line.len())
}

fn children(node: &Node) -> &[Node] {
    node.children().map_or(&[], Vec::as_slice)
}

fn range_of(node: &Node) -> Range<usize> {
    (node.position()).map_or(0..0, |it| it.start.offset..it.end.offset)
}
