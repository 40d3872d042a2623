//! What a browser would make of a renderer's HTML.

use std::collections::BTreeMap;

use html5gum::{StartTag, Token, Tokenizer};

/// Attributes through which an element fetches or runs something.
const FETCHING_ATTRIBUTES: [&str; 9] = [
    "background",
    "data",
    "href",
    "onerror",
    "poster",
    "src",
    "srcdoc",
    "srcset",
    "style",
];

#[derive(Clone, Debug, Default)]
pub(super) struct Page {
    /// Every tag and comment, in order, by name.
    pub(super) shape: Vec<String>,
    pub(super) text: String,
    /// Where in `text` each of `shape` stands.
    pub(super) tag_offsets: Vec<usize>,
    /// The text outside code.
    pub(super) prose: String,
    /// The target of each link.
    pub(super) links: Vec<String>,
    /// The text of each link outside code, by the place of its tag in `shape`.
    pub(super) labels: BTreeMap<usize, String>,
    /// What is fetched with no click.
    pub(super) fetches: Vec<String>,
}

impl Page {
    pub(super) fn read(html: &str) -> Self {
        let mut page = Self::default();
        let mut in_code = false;
        for Ok(token) in Tokenizer::new(html) {
            match token {
                Token::StartTag(tag) => {
                    in_code |= *tag.name == b"code";
                    page.open(&tag);
                }
                Token::EndTag(tag) => {
                    in_code &= *tag.name != b"code";
                    page.shape.push(format!("/{}", decode(&tag.name)));
                    page.prose.push(' ');
                }
                Token::String(text) => {
                    let text = decode(&text);
                    let is_link = |tag: &String| tag.trim_start_matches('/') == "a";
                    let is_own_code =
                        |at: &usize| in_code && page.shape[*at..].iter().any(|tag| tag == "code");
                    let around = page
                        .shape
                        .iter()
                        .rposition(is_link)
                        .filter(|at| !is_own_code(at));
                    if let Some(link) = around.filter(|at| page.shape[*at] == "a") {
                        let label = page.labels.entry(link).or_default();
                        if link + 1 < page.shape.len() {
                            label.push(' ');
                        }
                        label.push_str(&text);
                    }
                    page.text.push_str(&text);
                    page.prose.push_str(if in_code { " " } else { &text });
                }
                Token::Comment(_) | Token::Doctype(_) | Token::ProcessingInstruction(_) => {
                    page.shape.push("!".into())
                }
                Token::Error(_) => {}
            }
            page.tag_offsets.resize(page.shape.len(), page.text.len());
        }
        page
    }

    fn open(&mut self, tag: &StartTag<()>) {
        let name = decode(&tag.name);
        for (attribute, value) in &tag.attributes {
            let attribute = decode(attribute);
            if name == "a" && attribute == "href" {
                self.links.push(decode(value));
            } else if FETCHING_ATTRIBUTES.contains(&attribute.as_str())
                // This is how markdown-it aligns a column.
                && !value.starts_with(b"text-align:")
            {
                self.fetches.push(decode(value));
            }
        }
        if name == "script" || name == "style" {
            self.fetches.push(format!("<{name}>"));
        }
        self.shape.push(name);
    }
}

fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
