//! Answers from a HAR file, as a browser or a proxy saves it. Only paths, statuses and bodies are
//! read, so its cookies and tokens reach no server.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use md_gate_engine::input::{Json, Samples};
use md_gate_engine::{Error, Secrets};
use md_gate_io::Confined;
use serde::Deserialize;
use url::Url;

use super::draft::is_id;
use super::pattern::Pattern;
use super::route::{Answer, Body, is_json};

/// Of the different answers to one route, each of which is explored.
const MOST_ANSWERS: usize = 4;

#[derive(Deserialize)]
struct File {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    request: Request,
    response: Response,
}

#[derive(Deserialize)]
struct Request {
    method: String,
    url: String,
}

#[derive(Deserialize)]
struct Response {
    status: i32,
    #[serde(default)]
    content: Content,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    mime_type: Option<String>,
    text: Option<String>,
    encoding: Option<String>,
}

pub(super) fn read(
    file: &Confined,
    sample_bytes: usize,
    secrets: &mut Secrets,
) -> Result<Vec<(Pattern, Answer)>, Error> {
    let har: File = serde_json::from_str(&file.read(None)?).map_err(|why| {
        let line = format_args!("{}:{}", file.shown, why.line());
        Error::at(line, format_args!("is not a HAR file: {why}"))
    })?;
    let mut entries = Vec::from_iter(har.log.entries.into_iter().zip(1..));
    entries.sort_by_key(|(entry, _)| entry.response.status >= 400);
    let (mut answers, mut seen) = (Vec::new(), BTreeMap::<String, Vec<Json>>::new());
    for (Entry { request, response }, number) in entries {
        let refusal = |why| Error::at(format_args!("{}: entry {number}", file.shown), why);
        let status = match response.status {
            304 => 200,
            status @ (200..300 | 400..600) => status as u16,
            _ => continue,
        };
        let (Ok(url), Some((value, is_text))) = (
            Url::parse(&request.url),
            value(response.content, sample_bytes).map_err(refusal)?,
        ) else {
            continue;
        };
        secrets.note_text(&request.url);
        secrets.extend(&Secrets::of_samples([&value]));
        // A route's path names its fields.
        let is_secret = |step| Secrets::default().masked_message(step) != step;
        let steps = url.path().split('/').map(|step| {
            if is_id(step) || is_secret(step) {
                "*"
            } else {
                step
            }
        });
        let pattern = Pattern::new(Some(request.method), &Vec::from_iter(steps).join("/"), None);
        let known = seen.entry(pattern.to_string()).or_default();
        if known.len() < MOST_ANSWERS && !known.contains(&value) {
            let made = Samples::of_json(std::slice::from_ref(&value), None, &[]);
            let body = made.ok().map(|made| Body::new(made, is_text));
            answers.push((pattern, Answer::new(status, body)));
            known.push(value);
        }
    }
    match answers.is_empty() {
        true => Err(Error::at(
            &file.shown,
            "has no answer in JSON or plain text; save it with the responses' content",
        )),
        false => Ok(answers),
    }
}

/// A body, and whether it is text. `None` for what no API answers, such as a page or an image.
fn value(content: Content, most_bytes: usize) -> Result<Option<(Json, bool)>, String> {
    let media_type = content.mime_type.unwrap_or_default();
    let is_text = ["text/plain", "text/markdown"]
        .iter()
        .any(|it| media_type.starts_with(it));
    let is_wanted = |text: &String| !text.is_empty() && (is_text || is_json(&media_type));
    let Some(mut text) = content.text.filter(is_wanted) else {
        return Ok(None);
    };
    if content.encoding.as_deref() == Some("base64") {
        let bytes = BASE64_STANDARD
            .decode(text)
            .map_err(|why| format!("its body is not base64: {why}"))?;
        text = String::from_utf8(bytes).map_err(|_| "its body is not UTF-8")?;
    }
    if text.len() > most_bytes {
        return Err(format!(
            "its body is longer than {most_bytes} bytes (`limits.sample_bytes`)"
        ));
    }
    let value = match is_text {
        true => Json::String(text),
        false => Json::parse(&text).map_err(|it| format!("its body {}", it.why))?,
    };
    Ok(Some((value, is_text)))
}
