//! Answers from a HAR file, as a browser or a proxy saves it. Only addresses, statuses and bodies
//! are read, so its cookies and tokens reach no server.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use md_gate_engine::report::listed;
use md_gate_engine::{Error, Secrets};
use md_gate_io::Confined;
use serde::Deserialize;
use serde_json::value::RawValue;
use url::{Url, form_urlencoded};

use super::body::{Body, Format, Part};
use super::draft::is_id;
use super::pattern::{OWN_HOST, Pattern};
use super::route::{Answer, Answers, Other, Route};

/// Of the different answers to one route, each of which is explored.
const MOST_ANSWERS: usize = 4;

#[derive(Deserialize)]
struct File {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<Box<RawValue>>,
}

#[derive(Deserialize)]
struct Entry {
    request: Request,
    response: Response,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    method: String,
    url: String,
    post_data: Option<Content>,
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

/// An entry that can be used.
struct Recording {
    host: String,
    method: String,
    path: String,
    query: BTreeSet<(String, String)>,
    /// The name of its GraphQL operation.
    operation: Option<String>,
    status: u16,
    /// Its media type and its text.
    body: Option<(String, String)>,
}

impl Recording {
    fn has_data(&self) -> bool {
        (self.body.as_ref()).is_some_and(|it| Format::of(&it.0) != Some(Format::Html))
    }
}

/// `notes` gets a line for each reason that entries are skipped for.
pub(super) fn read(
    file: &Confined,
    sample_bytes: usize,
    secrets: &mut Secrets,
    notes: &mut Vec<String>,
) -> Result<Vec<Route>, Error> {
    let har: File = serde_json::from_str(&file.read(None)?).map_err(|why| {
        let line = format_args!("{}:{}", file.shown, why.line());
        Error::at(line, format_args!("is not a HAR file: {why}"))
    })?;
    let mut by_path = Vec::<Vec<Arc<Recording>>>::new();
    let (mut positions, mut skipped) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for (index, entry) in har.log.entries.iter().enumerate() {
        match recording(entry, sample_bytes, secrets) {
            Ok(it) => {
                let key = (it.method.clone(), it.path.clone());
                let position = *positions.entry(key).or_insert(by_path.len());
                by_path.resize_with(positions.len(), Vec::new);
                by_path[position].push(Arc::new(it));
            }
            Err(why) => skipped
                .entry(why)
                .or_default()
                .push((index + 1).to_string()),
        }
    }
    let skipped = Vec::from_iter(skipped.iter().map(|(why, numbers)| match &numbers[..] {
        [number] => format!("entry {number} is skipped, as {why}"),
        _ => format!("entries {} are skipped, as in each {why}", listed(numbers)),
    }));
    if by_path.is_empty() {
        let why =
            ["has no answer that can be used; save it with the responses' content".to_owned()];
        return Err(Error::at(
            &file.shown,
            [&why, &skipped[..]].concat().join("; "),
        ));
    }
    notes.extend(skipped.iter().map(|it| format!("{}: {it}", file.shown)));
    // A path whose answers are all errors comes last, should another match as closely.
    by_path.sort_by_key(|all| all.iter().all(|it| it.status >= 400));
    Ok(by_path.into_iter().flat_map(routes).collect())
}

/// For the recordings of one path. The gate varies a request's query, so there are routes for the
/// whole of a recorded one, for each of its pairs and for none.
fn routes(mut all: Vec<Arc<Recording>>) -> Vec<Route> {
    all.sort_by_key(|it| (it.status >= 400, !it.has_data()));
    let has_hosts = all.iter().any(|it| it.host != all[0].host);
    let has_operations = all.iter().any(|it| it.operation != all[0].operation);
    let mut groups = BTreeMap::<_, Vec<Arc<Recording>>>::new();
    for own in &all {
        let alike = all.iter().filter(|it| it.host == own.host);
        let tells = |pair: &&(String, String)| alike.clone().any(|it| !it.query.contains(pair));
        let telling = Vec::from_iter(own.query.iter().filter(tells));
        let queries = telling.chunks(1).chain([&telling[..], &[]]);
        let operation = own.operation.as_ref().filter(|_| has_operations);
        for query in queries {
            let query = form_urlencoded::Serializer::new(String::new())
                .extend_pairs(query.iter().copied())
                .finish();
            for host in [&*own.host]
                .into_iter()
                .chain(has_hosts.then_some(OWN_HOST))
            {
                let known = groups.entry((operation, host, query.clone())).or_default();
                let is_same =
                    |it: &Arc<Recording>| (it.status, &it.body) == (own.status, &own.body);
                if known.len() < MOST_ANSWERS && !known.iter().any(is_same) {
                    known.push(Arc::clone(own));
                }
            }
        }
    }
    let Recording { method, path, .. } = &*all[0];
    let mut groups = Vec::from_iter(groups);
    // One operation's name may be a part of another's.
    groups.sort_by_key(|((operation, ..), _)| std::cmp::Reverse(operation.map(String::len)));
    let each = groups
        .into_iter()
        .map(|((operation, host, query), recordings)| {
            let pattern = |path: &str| Pattern::new(Some(method.clone()), path, operation.cloned());
            let name = pattern(path).at((has_hosts && host != OWN_HOST).then_some(host));
            let answers = move || Ok(answers(&recordings));
            Route {
                name: name.to_string(),
                ..Route::new(pattern(&format!("{path}?{query}")).at(Some(host)), answers)
            }
        });
    each.collect()
}

/// Beside the first, a page or an empty answer may be a browser's or a proxy's, and not the API's.
fn answers(recordings: &[Arc<Recording>]) -> Answers {
    let mut answers = Answers::usual(Vec::new());
    for (index, it) in recordings.iter().enumerate() {
        let body = it
            .body
            .as_ref()
            .and_then(|(kind, text)| Body::of_sample(kind, text));
        let body = body.unwrap_or_default();
        if index == 0 || it.has_data() || (it.status < 400 && !recordings[0].has_data()) {
            answers.usual.push(Answer::new(it.status, body));
        } else if it.status >= 400 {
            answers.others.push(Other {
                arm: format!("a recorded {}", it.status),
                ..Other::error(it.status, Some(body))
            });
        }
    }
    answers
}

/// Fails with a reason that quotes nothing of the entry.
fn recording(
    entry: &RawValue,
    most_bytes: usize,
    secrets: &mut Secrets,
) -> Result<Recording, String> {
    let Entry { request, response } = serde_json::from_str(entry.get())
        .map_err(|_| "the request or the response cannot be read")?;
    let url = Url::parse(&request.url).map_err(|_| "the address is not a URL")?;
    secrets.note_text(&request.url);
    let status = match response.status {
        304 => 200,
        status @ (200..300 | 400..600) => status as u16,
        _ => return Err("the request was redirected, or got no answer".to_owned()),
    };
    let body = body(response.content, most_bytes, secrets)?;
    if body.is_none() && status == 200 {
        return Err("the body was not saved".to_owned());
    }
    // A route's path names its fields.
    let is_secret = |step| Secrets::default().masked_message(step) != step;
    let steps = url.path().split('/');
    let steps = steps.map(|step| {
        if is_id(step) || is_secret(step) {
            "*"
        } else {
            step
        }
    });
    Ok(Recording {
        host: url.host_str().unwrap_or(OWN_HOST).to_owned(),
        method: request.method.to_ascii_uppercase(),
        path: Vec::from_iter(steps).join("/"),
        query: url.query_pairs().into_owned().collect(),
        operation: request.post_data.and_then(|it| operation(&it.text?)),
        status,
        body,
    })
}

/// The name of a GraphQL request's operation, or else of the first field that it asks for.
fn operation(body: &str) -> Option<String> {
    let request: serde_json::Value = serde_json::from_str(body).ok()?;
    let in_query = || {
        let (head, fields) = request["query"].as_str()?.split_once('{')?;
        let head = head.split('(').next()?.split_whitespace().nth(1);
        let mut words = fields.split(|c: char| !c.is_alphanumeric() && c != '_');
        head.or_else(|| words.find(|it| !it.is_empty()))
    };
    request["operationName"]
        .as_str()
        .or_else(in_query)
        .map(str::to_owned)
}

fn body(
    content: Content,
    most_bytes: usize,
    secrets: &mut Secrets,
) -> Result<Option<(String, String)>, String> {
    const NOT_TEXT: &str = "the body is not JSON, HTML or text in UTF-8";
    let Some(mut text) = content.text.filter(|it| !it.is_empty()) else {
        return Ok(None);
    };
    let media_type = content.mime_type.unwrap_or_default();
    let format = Format::of(&media_type).ok_or(NOT_TEXT)?;
    if content.encoding.as_deref() == Some("base64") {
        let bytes = (BASE64_STANDARD.decode(text)).map_err(|_| "the body is not base64")?;
        text = String::from_utf8(bytes).map_err(|_| NOT_TEXT)?;
    }
    if text.len() > most_bytes {
        return Err(format!(
            "the body is longer than {most_bytes} bytes (`limits.sample_bytes`)"
        ));
    }
    let parts = (format.read(&text)).map_err(|_| "the body is not in the format that it states")?;
    secrets.extend(&Secrets::of_samples(parts.iter().filter_map(Part::sample)));
    Ok(Some((media_type, text)))
}
