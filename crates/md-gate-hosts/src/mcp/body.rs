//! The body of an answer: fixed text with values in it, each written as its format asks.

mod events;
mod html;
mod part;

use md_gate_engine::Declaration;
use md_gate_engine::input::{Json, Samples, Unusable};
pub(super) use part::Part;
use part::Spelling;

pub(super) const JSON: &str = "application/json";
pub(super) const TEXT: &str = "text/plain";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Json,
    Text,
    /// JSON on each line.
    Lines,
    Events,
    Html,
}

pub(super) type Made = (Samples, Vec<Declaration>);

pub(super) struct Body {
    pub(super) media_type: String,
    parts: Vec<Part<Made>>,
}

/// Without its parameters, in lower case.
pub(super) fn essence(media_type: &str) -> String {
    let first = media_type.split(';').next().unwrap_or_default();
    first.trim().to_ascii_lowercase()
}

impl Format {
    /// `None` for what holds no strings that the gate can vary, such as an image.
    pub(super) fn of(media_type: &str) -> Option<Self> {
        let essence = essence(media_type);
        let ends = |ends: &[&str]| ends.iter().any(|it| essence.ends_with(it));
        Some(match &*essence {
            _ if ends(&["ndjson", "jsonl", "jsonlines", "stream+json"]) => Self::Lines,
            _ if ends(&["json"]) => Self::Json,
            "text/event-stream" => Self::Events,
            "text/html" | "application/xhtml+xml" => Self::Html,
            _ if ends(&["/css", "script", "xml"]) => return None,
            other => other.starts_with("text/").then_some(Self::Text)?,
        })
    }

    /// Fails with a sentence that lacks its subject.
    pub(super) fn read(self, text: &str) -> Result<Vec<Part>, String> {
        let json = |text| Json::parse(text).map_err(|it| it.why);
        Ok(match self {
            Self::Json => self.holding(Some(json(text)?)),
            Self::Text => self.holding(Some(Json::String(text.to_owned()))),
            Self::Lines => {
                let lines = text.lines().zip(1..).filter(|it| !it.0.trim().is_empty());
                let each = lines.map(|(line, number)| {
                    json(line).map_err(|why| format!("has a line {number} that {why}"))
                });
                self.holding(Some(Json::Array(each.collect::<Result<_, _>>()?)))
            }
            Self::Events => events::read(text)?,
            Self::Html => html::read(text),
        })
    }

    /// A body with `value`, or else with what a schema gives. A stream has an event or a line for
    /// each item of a list.
    pub(super) fn holding(self, value: Option<Json>) -> Vec<Part> {
        let (before, after) = match self {
            Self::Json => return vec![Part::value("", None, Spelling::Json, value)],
            Self::Text => return vec![Part::value("", None, Spelling::Text, value)],
            Self::Html => return html::read("<html><body><p>Text</p></body></html>"),
            Self::Lines => ("", "\n"),
            Self::Events => ("data: ", "\n\n"),
        };
        let items = match value {
            Some(Json::Array(items)) => items.into_iter().map(Some).collect(),
            None => vec![None, None],
            one => vec![one],
        };
        let each = items.into_iter().enumerate().flat_map(|(index, item)| {
            let value = Part::value("", Some(index), Spelling::Json, item);
            [
                Part::Fixed(before.to_owned()),
                value,
                Part::Fixed(after.to_owned()),
            ]
        });
        each.collect()
    }
}

impl Body {
    /// `make` is given the sample, if any, of each value that a schema may describe.
    pub(super) fn new(
        media_type: &str,
        parts: Vec<Part>,
        mut make: impl FnMut(&[Json]) -> Result<Made, Unusable>,
    ) -> Result<Self, Unusable> {
        let each = parts.into_iter().map(|part| match part {
            Part::Fixed(text) => Ok(Part::Fixed(text)),
            Part::Value(place, sample) => {
                let made = match place.spelling {
                    Spelling::Json | Spelling::Text => make(sample.as_slice()),
                    _ => Samples::of_json(sample.as_slice(), None, &[]),
                };
                Ok(Part::Value(place, made?))
            }
        });
        Ok(Self {
            media_type: essence(media_type),
            parts: each.collect::<Result<_, _>>()?,
        })
    }

    /// With no schema.
    pub(super) fn of_sample(media_type: &str, text: &str) -> Option<Self> {
        let parts = Format::of(media_type)?.read(text).ok()?;
        Self::new(media_type, parts, |it| Samples::of_json(it, None, &[])).ok()
    }

    /// `fill` is given each value's samples, suffix and position.
    pub(super) fn text(
        &self,
        mut fill: impl FnMut(&Samples, &str, Option<usize>) -> Result<Json, String>,
    ) -> Result<String, String> {
        let each = self.parts.iter().map(|part| match part {
            Part::Fixed(text) => Ok(text.clone()),
            Part::Value(place, (samples, _)) => {
                Ok(place
                    .spelling
                    .of(&fill(samples, &place.suffix, place.index)?))
            }
        });
        each.collect()
    }

    /// What its schema implies, for an answer called `name`.
    pub(super) fn declarations(&self, name: &str) -> Vec<Declaration> {
        let each = self.parts.iter().flat_map(|part| match part {
            Part::Fixed(_) => Vec::new(),
            Part::Value(place, (_, declarations)) => {
                let name = [name, &place.suffix, place.index.map_or("", |_| "[]")].concat();
                declarations.iter().map(|it| it.under(&name)).collect()
            }
        });
        each.collect()
    }
}

/// An empty one.
impl Default for Body {
    fn default() -> Self {
        Self {
            media_type: JSON.to_owned(),
            parts: Vec::new(),
        }
    }
}

impl Spelling {
    fn of(self, value: &Json) -> String {
        let text = || {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        match self {
            Self::Json => value.to_string(),
            Self::ScriptJson => value.to_string().replace('<', "\\u003c"),
            Self::Text => text(),
            Self::EventText => events::with_plain_breaks(&text()).replace('\n', "\ndata: "),
            Self::Html => html::escaped(&text()),
            Self::UnquotedAttribute => format!("\"{}\"", html::escaped(&text())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fields' suffixes, and the body with `value` for each of its values.
    fn filled(media_type: &str, sample: &str, value: &str) -> (Vec<String>, String) {
        let body = Body::of_sample(media_type, sample).expect("a body");
        let mut suffixes = Vec::new();
        let text = body.text(|_, suffix, _| {
            suffixes.push(suffix.to_owned());
            Ok(Json::String(value.to_owned()))
        });
        (suffixes, text.expect("a text"))
    }

    #[test]
    fn no_value_breaks_out_of_its_event_or_line() {
        let sample =
            ": hi\r\ndata:{\"a\":\r\ndata: 1}\r\nevent: delta\r\n\r\ndata: word\n\ndata: [DONE]";
        let (suffixes, text) = filled("text/event-stream", sample, "a\r\rb");
        assert_eq!(suffixes, [".delta", ""]);
        assert_eq!(
            text,
            ": hi\nevent: delta\ndata: \"a\\r\\rb\"\n\ndata: a\ndata: \ndata: b\n\ndata: [DONE]\n\n"
        );
        let (_, text) = filled("application/x-ndjson", "{}\r\n\r\n[1]", "a\nb");
        assert_eq!(text, "\"a\\nb\"\n\"a\\nb\"\n");
    }

    #[test]
    fn no_value_breaks_out_of_its_place_in_a_page() {
        let sample = "<style>p{}</style><div id=x>\n <a class='hit big' href=/a title='b'>R &amp; D</a><br> é </div>\
            <script>1<2</script><script type=\"application/ld+json\">{}</script><img alt=\"\" src=\"&amp;c\">";
        let (suffixes, text) = filled("text/html; charset=utf-8", sample, "<'");
        assert_eq!(
            suffixes,
            [
                " a.hit@href",
                " a.hit@title",
                " a.hit",
                " div",
                " script",
                " img@src"
            ]
        );
        assert_eq!(
            text.replace("&lt;&#39;", "X"),
            "<style>p{}</style><div id=x>\n <a class='hit big' href=\"X\" title='X'>X</a><br> X </div>\
            <script>1<2</script><script type=\"application/ld+json\">\"\\u003c'\"</script><img alt=\"\" src=\"X\">"
        );
    }
}
