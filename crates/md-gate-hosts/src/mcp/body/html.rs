//! Reads a page. Its texts and the attributes that hold content are values, and its markup stays
//! as it was written.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use md_gate_engine::input::Json;

use super::part::{Part, Spelling};

const CONTENT_ATTRIBUTES: [&str; 5] = ["href", "src", "alt", "title", "content"];
const VOID: &str = "area base br col embed hr img input link meta source track wbr";
/// No character reference is read in these.
const RAW_TEXT: &str = "script style xmp iframe noembed noframes noscript plaintext";

#[derive(Default)]
struct Element {
    tag: String,
    /// Each with its place in the page.
    attributes: Vec<(String, String, Range<usize>)>,
}

impl Element {
    fn is(&self, tags: &str) -> bool {
        tags.split(' ').any(|it| it == self.tag)
    }

    fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|it| it.0 == name);
        found.map(|it| &*it.1)
    }

    /// Its tag and its first class.
    fn suffix(&self) -> String {
        match self
            .attribute("class")
            .and_then(|it| it.split_whitespace().next())
        {
            Some(class) => format!(" {}.{class}", self.tag),
            None => format!(" {}", self.tag),
        }
    }
}

pub(super) fn read(page: &str) -> Vec<Part> {
    let (mut parts, mut end) = (Vec::new(), 0);
    let mut add = |range: Range<usize>, suffix: String, spelling, sample| {
        if let Some(before) = page
            .get(end..range.start)
            .filter(|_| page.is_char_boundary(range.end))
        {
            let value = Part::value(&suffix, Some(parts.len()), spelling, Some(sample));
            parts.extend([Part::Fixed(before.to_owned()), value]);
            end = range.end;
        }
    };
    let (mut open, mut next, mut name) = (Vec::<Element>::new(), Element::default(), String::new());
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        let range = span.start..span.end;
        match event {
            CallbackEvent::OpenStartTag { name } => {
                next = Element {
                    tag: text(name),
                    attributes: Vec::new(),
                };
            }
            CallbackEvent::AttributeName { name: own } => name = text(own),
            CallbackEvent::AttributeValue { value } if !value.is_empty() => {
                next.attributes.push((name.clone(), text(value), range));
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                let attributes = next.attributes.iter();
                for (name, value, range) in
                    attributes.filter(|it| CONTENT_ATTRIBUTES.contains(&&*it.0))
                {
                    let spelling = match page.get(..range.start)?.ends_with(['"', '\'']) {
                        true => Spelling::Html,
                        false => Spelling::UnquotedAttribute,
                    };
                    let suffix = format!("{}@{name}", next.suffix());
                    add(range.clone(), suffix, spelling, Json::String(value.clone()));
                }
                open.extend((!self_closing && !next.is(VOID)).then(|| std::mem::take(&mut next)));
            }
            CallbackEvent::EndTag { name } => {
                open.truncate(open.iter().rposition(|it| it.tag.as_bytes() == name)?);
            }
            CallbackEvent::String { value } => {
                let (written, parent) = (page.get(range.clone())?, open.last());
                let suffix = parent.map_or(" body".to_owned(), Element::suffix);
                if let Some(raw) = parent.filter(|it| it.is(RAW_TEXT)) {
                    raw.attribute("type").filter(|it| it.ends_with("json"))?;
                    add(
                        range,
                        suffix,
                        Spelling::ScriptJson,
                        Json::parse(written).ok()?,
                    );
                } else if !text(value).trim().is_empty() {
                    let start = range.end - written.trim_ascii_start().len();
                    let range = start..start + written.trim_ascii().len();
                    add(
                        range,
                        suffix,
                        Spelling::Html,
                        Json::String(text(value.trim_ascii())),
                    );
                }
            }
            _ => {}
        }
        None::<()>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(page, emitter).for_each(drop);
    parts.push(Part::Fixed(page[end..].to_owned()));
    parts
}

pub(super) fn escaped(text: &str) -> String {
    let references = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\'', "&#39;"),
        ('\r', "&#13;"),
    ];
    (references.iter()).fold(text.to_owned(), |text, (c, reference)| {
        text.replace(*c, reference)
    })
}
