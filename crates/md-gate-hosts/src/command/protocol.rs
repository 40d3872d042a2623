//! What a command's output means.

use md_gate_engine::Rendered;
use md_gate_engine::report::quoted;
use md_gate_io::config::Mode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// What a command gives for one input.
pub(super) trait Reply: DeserializeOwned {
    /// The keys that make a line an answer.
    const KEYS: &[&str];

    /// In `once` mode.
    fn of_stdout(text: String) -> Self;
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum FormatterReply {
    Markdown(String),
    Rejected(String),
    Crashed(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string under `html` or `refused` is expected")]
pub(crate) enum ReaderReply {
    Refused { refused: String },
    Html { html: String },
}

impl From<ReaderReply> for Rendered {
    fn from(reply: ReaderReply) -> Self {
        match reply {
            ReaderReply::Refused { refused } => Self::Refused(refused),
            ReaderReply::Html { html } => Self::Html(html),
        }
    }
}

impl Reply for FormatterReply {
    const KEYS: &[&str] = &["markdown", "rejected", "crashed"];

    fn of_stdout(markdown: String) -> Self {
        Self::Markdown(markdown)
    }
}

impl Reply for ReaderReply {
    const KEYS: &[&str] = &["html", "refused"];

    fn of_stdout(html: String) -> Self {
        serde_json::from_str(&html).unwrap_or(Self::Html { html })
    }
}

/// `None` for a log line. Fails for what is meant as an answer and is none.
pub(super) fn parse<R: Reply>(output: &[u8], mode: Mode) -> Result<Option<R>, String> {
    let parsed = match mode {
        Mode::Once => (str::from_utf8(output).map(|text| R::of_stdout(text.to_owned())))
            .map_err(|why| why.to_string()),
        Mode::Lines => serde_json::from_slice(output).map_err(|why| why.to_string()),
    };
    parsed.map(Some).or_else(|why| {
        let text = String::from_utf8_lossy(output);
        match mode == Mode::Once || is_meant_as_answer(&text, R::KEYS) {
            true => Err(format!("it answered {} ({why})", quoted(&text))),
            false => Ok(None),
        }
    })
}

/// A structured log line may start with such a key too, but it has others.
fn is_meant_as_answer(line: &str, keys: &[&str]) -> bool {
    let members = line.trim_start().strip_prefix('{').unwrap_or_default();
    let starts_with = |key: &&str| members.trim_start().starts_with(&format!("\"{key}\""));
    keys.iter().any(starts_with)
        && !serde_json::from_str::<Map<String, Value>>(line).is_ok_and(|object| object.len() > 1)
}
