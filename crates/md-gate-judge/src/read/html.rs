//! Turns HTML into the node kinds that Markdown gives: raw HTML in a document, and the
//! whole output of an outside renderer.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use html5gum::{Error, StartTag, Token, Tokenizer};

use super::builder::Builder;
use crate::kind::Kind;
use crate::limits::{LimitExceeded, Limits};
use crate::tree::Tree;

const VOID_ELEMENTS: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];
/// Attributes that renderers write for Markdown's own syntax.
const RENDERER_ATTRIBUTES: [&str; 8] = [
    "href", "src", "alt", "title", "class", "align", "style", "start",
];

/// Who wrote the tags.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Author {
    Document,
    Renderer,
}

pub(super) fn add_inline(builder: &mut Builder, html: &str, range: Range<usize>) {
    builder.prepare_for(Kind::Text, &range);
    add_raw(builder, html, range);
}

pub(super) fn add_block(builder: &mut Builder, html: &str, range: Range<usize>) {
    builder.prepare_for(Kind::Element, &range);
    add_raw(builder, html, range);
}

fn add_raw(builder: &mut Builder, html: &str, range: Range<usize>) {
    for Ok(token) in Tokenizer::new(html) {
        if let Token::Error(error) = &token
            && **error == Error::EofInTag
        {
            // A browser reads on, and takes what follows as a part of this tag.
            builder.leaf(Kind::Tag, "", range.clone());
            builder.last().unclosed = true;
        }
        add(builder, &token, Author::Document, &range);
        if builder.is_too_deep() {
            return;
        }
    }
    let left_open = (html.rfind("<!--")).is_some_and(|at| !html[at + 2..].contains("-->"));
    if left_open && builder.last().kind == Kind::Comment {
        builder.last().unclosed = true;
    }
}

/// Reads the page that an outside renderer made of `source`.
pub(super) fn read_page(
    reader: &str,
    html: &str,
    source: &str,
    limits: &Limits,
) -> Result<Tree, LimitExceeded> {
    let mut builder = Builder::new(reader.to_owned().into(), html.len(), limits);
    let tokens: Vec<Token> = Tokenizer::new(html).flatten().collect();
    let mut rest = tokens.as_slice();
    while let Some(token) = rest.first().filter(|_| !builder.is_too_deep()) {
        if let [
            Token::StartTag(tag),
            Token::String(label),
            Token::EndTag(_),
            ..,
        ] = rest
            && tag.name == b"a"
            && is_bare_address(tag, &String::from_utf8_lossy(label), source)
        {
            builder.bare_link(&String::from_utf8_lossy(label));
            add(&mut builder, &rest[1], Author::Renderer, &(0..0));
            rest = &rest[3..];
        } else {
            add(&mut builder, token, Author::Renderer, &(0..0));
            rest = &rest[1..];
        }
    }
    without_positions(builder)
}

/// Stands for the page of a renderer that refused `source`, so that the values are still found.
pub(super) fn plain_page(reader: &str, source: &str) -> Result<Tree, LimitExceeded> {
    let mut builder = Builder::new(reader.to_owned().into(), source.len(), &Limits::default());
    builder.raw_text(source, 0..0);
    without_positions(builder)
}

fn without_positions(builder: Builder) -> Result<Tree, LimitExceeded> {
    let mut tree = builder.finish()?;
    tree.has_positions = false;
    Ok(tree)
}

/// Whether a link with this label was written as plain text in `source`.
fn is_bare_address(link: &StartTag<()>, label: &str, source: &str) -> bool {
    let href = link.attributes.get(b"href".as_slice());
    let href = href.map(|it| String::from_utf8_lossy(it));
    // The site's links may have a syntax that is not Markdown's.
    let leads_elsewhere = href.is_some_and(|to| !to.ends_with(label) && source.contains(&*to));
    let looks_like_one = label.contains("://") || label.starts_with("www.") || label.contains('@');
    let start: String = label.chars().take_while(|c| c.is_alphanumeric()).collect();
    looks_like_one
        && !leads_elsewhere
        && !source.contains(&format!("<{label}>"))
        && !source.contains(&format!("[{start}"))
}

fn add(builder: &mut Builder, token: &Token, author: Author, range: &Range<usize>) {
    let text = String::from_utf8_lossy;
    match token {
        Token::StartTag(tag) => start_tag(builder, tag, author, range),
        Token::EndTag(tag) => {
            let name = text(&tag.name);
            if author == Author::Document || kind_of(&name) == Some(Kind::Element) {
                builder.leaf(Kind::Tag, &name, range.clone());
            }
            builder.close_element(name_hash(&name));
        }
        Token::String(string) => {
            let string = text(string);
            // White space that only lays out the tags is not on the page.
            let is_layout = string.trim().is_empty() && string.contains('\n');
            if !is_layout || builder.is_in(Kind::Paragraph) {
                builder.raw_text(&string, range.clone());
            }
        }
        Token::Comment(comment) => builder.leaf(Kind::Comment, &text(comment), range.clone()),
        Token::Error(_) => {}
        _ => builder.leaf(Kind::Comment, "", range.clone()),
    }
}

fn start_tag(builder: &mut Builder, tag: &StartTag<()>, author: Author, range: &Range<usize>) {
    let name = String::from_utf8_lossy(&tag.name);
    let kind = kind_of(&name).filter(|kind| !(*kind == Kind::Code && builder.is_in(Kind::Fence)));
    if let Some(kind) = kind {
        builder.open_element(kind, name_hash(&name), range.clone());
    }
    if kind == Some(Kind::Heading) {
        builder.last().rank = u16::from(name.as_bytes()[1] - b'0');
    }
    let is_markdown = author == Author::Renderer && kind != Some(Kind::Element);
    if !is_markdown {
        builder.leaf(Kind::Tag, &name, range.clone());
    }
    for (attribute, value) in &tag.attributes {
        let attribute = String::from_utf8_lossy(attribute);
        if !(is_markdown && RENDERER_ATTRIBUTES.contains(&&*attribute)) {
            builder.leaf(Kind::AttributeName, &attribute, range.clone());
        }
        let holder = match &*attribute {
            // A fence's language.
            "class" if is_markdown && name == "code" && kind.is_none() => Kind::Info,
            // A heading's anchor is made from its text.
            "id" if is_markdown && kind == Some(Kind::Heading) => continue,
            "title" if is_markdown => Kind::Title,
            other => holder_of(other),
        };
        builder.leaf(holder, &String::from_utf8_lossy(value), range.clone());
    }
    if VOID_ELEMENTS.contains(&&*name) {
        builder.close_element(name_hash(&name));
    }
}

/// The node for the value of an attribute.
pub(super) fn holder_of(attribute: &str) -> Kind {
    match attribute {
        "href" | "src" | "srcset" | "poster" => Kind::Destination,
        _ => Kind::AttributeValue,
    }
}

/// The node for an element. Row groups have none, as in Markdown.
pub(super) fn kind_of(name: &str) -> Option<Kind> {
    Some(match name {
        "thead" | "tbody" | "tfoot" => return None,
        "p" => Kind::Paragraph,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Kind::Heading,
        "blockquote" => Kind::Quote,
        "ul" | "ol" => Kind::List,
        "li" => Kind::Item,
        "table" => Kind::Table,
        "tr" => Kind::Row,
        "td" | "th" => Kind::Cell,
        "pre" => Kind::Fence,
        "hr" => Kind::Rule,
        "em" | "i" => Kind::Emphasis,
        "strong" | "b" => Kind::Strong,
        "del" | "s" => Kind::Strike,
        "code" => Kind::Code,
        "a" => Kind::Link,
        "img" => Kind::Image,
        "br" => Kind::Break,
        _ => Kind::Element,
    })
}

fn name_hash(name: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(name)
}
