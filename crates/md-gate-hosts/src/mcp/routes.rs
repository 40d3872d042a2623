//! All routes of a server: those of its config, its HAR file and its OpenAPI document.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use hyper::header::{HeaderName, HeaderValue};
use md_gate_engine::input::{Json, Samples, Unusable};
use md_gate_engine::{Blocker, Error, Location, Secrets, lock};
use md_gate_io::config::{Config, RouteConfig, ServerConfig};

use super::body::{Body, Format, JSON, Part, TEXT};
use super::har;
use super::http::Request;
use super::openapi::OpenApi;
use super::pattern::{Pattern, host, steps};
use super::route::{Answer, Answers, Route};
use crate::command::input::{read_json, unusable};

#[derive(Default)]
pub(super) struct Routes {
    written: Vec<Route>,
    /// Where each of `written` is, until those that were not asked for are reported.
    locations: Mutex<Vec<Location>>,
    recorded: Vec<Route>,
    described: OpenApi,
    /// What was skipped in the files, until it is reported.
    pub(super) notes: Mutex<Vec<String>>,
    /// Those that the answers hold.
    pub(super) secrets: Arc<Secrets>,
}

impl Routes {
    pub(super) fn read(server: &ServerConfig, config: &Config) -> Result<Self, Error> {
        let (mut secrets, mut notes) = (Secrets::default(), Vec::new());
        let (mut groups, mut locations) = (Vec::<(Pattern, Vec<Answer>)>::new(), Vec::new());
        // One with nothing to answer is still to be filled in.
        let is_ready =
            |it: &&RouteConfig| it.body.is_some() || it.schema.is_some() || it.status.is_some();
        for route in server.routes.iter().filter(is_ready) {
            let pattern = Pattern::new(route.method.clone(), &route.path, route.contains.clone());
            let pattern = pattern.at(route.host.as_deref());
            let answer = answer(route, config, &mut secrets)?;
            // Answers to the same pattern are one route's, and each is tried.
            match groups.iter_mut().find(|group| group.0 == pattern) {
                Some(group) => group.1.push(answer),
                None => {
                    groups.push((pattern, vec![answer]));
                    locations.push(route.location.clone());
                }
            }
        }
        let route = |(pattern, answers)| Route::new(pattern, || Ok(Answers::usual(answers)));
        let recorded = (server.har.as_ref())
            .map(|file| har::read(file, config.sample_bytes, &mut secrets, &mut notes));
        let described = (server.openapi.as_ref()).map(|file| OpenApi::read(file, &mut notes));
        Ok(Self {
            secrets: Arc::new(secrets),
            written: groups.into_iter().map(route).collect(),
            locations: Mutex::new(locations),
            recorded: recorded.transpose()?.unwrap_or_default(),
            described: described.transpose()?.unwrap_or_default(),
            notes: Mutex::new(notes),
        })
    }

    /// `is_given` tells a step that the gate itself gave the server.
    pub(super) fn find(
        &self,
        request: &Request,
        is_given: impl Fn(&str) -> bool,
    ) -> Option<&Route> {
        let steps = steps(request.uri().path());
        let exact = Vec::from_iter(steps.iter().map(|step| Some(step.as_str())));
        let described = || {
            let mut starts = (0..=exact.len()).rev().map(|at| steps.split_at(at).0);
            starts
                .find_map(|base| closest(self.described.below(base), request, &exact[base.len()..]))
        };
        // A recording has its own names where this request has the gate's.
        let recorded_alike = || {
            let open = exact.iter().map(|step| step.filter(|it| !is_given(it)));
            closest(self.recorded.iter(), request, &Vec::from_iter(open))
        };
        (closest(self.written.iter(), request, &exact))
            .or_else(|| closest(self.recorded.iter(), request, &exact))
            .or_else(described)
            .or_else(recorded_alike)
    }

    /// Whether any route answers in several formats.
    pub(super) fn has_formats(&self) -> bool {
        self.described.has_formats
    }

    /// The config's routes that no request has come for. Only the first caller gets them.
    pub(super) fn take_unasked(&self) -> Vec<(Location, Blocker)> {
        let all = std::mem::take(&mut *lock(&self.locations))
            .into_iter()
            .zip(&self.written);
        let unasked = all.filter(|(_, route)| !route.was_asked.load(Ordering::Relaxed));
        let blocker = |route: &Route| {
            Blocker {
            observed: format!("no tool of its server asked for the route `{}`", route.name),
            fix: "Give the tool that should ask for it `arguments` that lead there, in an `[[mcp.call]]`. Or else correct the route, or remove it.".to_owned(),
        }
        };
        unasked.map(|(at, route)| (at, blocker(route))).collect()
    }
}

/// The first of the closest.
fn closest<'r>(
    routes: impl DoubleEndedIterator<Item = &'r Route>,
    request: &Request,
    steps: &[Option<&str>],
) -> Option<&'r Route> {
    let host = host(request);
    let taking = routes.filter(|route| route.pattern.takes(request, &host, steps));
    taking
        .rev()
        .max_by_key(|route| route.pattern.closeness(&host))
}

/// Its media type, and its parts.
fn sample(route: &RouteConfig, config: &Config) -> Result<(String, Vec<Part>), Error> {
    let limit = Some((config.sample_bytes, "limits.sample_bytes"));
    let extension = route.body.as_ref().map(|file| {
        let extension = Path::new(&file.shown).extension().unwrap_or_default();
        extension.to_string_lossy().to_ascii_lowercase()
    });
    let of_file = match extension.as_deref() {
        None | Some("json") => JSON,
        Some("sse") => "text/event-stream",
        Some("ndjson" | "jsonl") => "application/x-ndjson",
        Some("html" | "htm") => "text/html",
        Some(_) => TEXT,
    };
    let mut headers = route.headers.iter();
    let stated = headers.find(|it| it.0.eq_ignore_ascii_case("content-type"));
    let stated = stated
        .map(|it| it.1.as_str())
        .filter(|it| match Format::of(it) {
            Some(Format::Lines | Format::Events) => true,
            format => format == Some(Format::Html) && of_file != JSON,
        });
    let media_type = stated.unwrap_or(of_file);
    let format = Format::of(media_type).unwrap_or(Format::Text);
    let parts = match &route.body {
        Some(file) if of_file == JSON => format.holding(Some(read_json(file, limit)?)),
        Some(file) => {
            (format.read(&file.read(limit)?)).map_err(|why| Error::at(&file.shown, why))?
        }
        None if route.schema.is_some() => format.holding(None),
        None => Vec::new(),
    };
    Ok((media_type.to_owned(), parts))
}

fn answer(route: &RouteConfig, config: &Config, secrets: &mut Secrets) -> Result<Answer, Error> {
    let (media_type, parts) = sample(route, config)?;
    secrets.extend(&Secrets::of_samples(parts.iter().filter_map(Part::sample)));
    let schema = (route.schema.as_ref()).map(|file| read_json(file, None));
    let schema = schema.transpose()?;
    // Each of `maps` need be in only one event of a stream.
    let mut unmet = route.maps.clone();
    let body = Body::new(&media_type, parts, |sample| {
        let mut maps = route.maps.clone();
        loop {
            match crate::schema::samples(sample, schema.as_ref(), &maps) {
                Err(Unusable::Map(map)) => maps.retain(|it| *it != map),
                made => break made.inspect(|_| unmet.retain(|it| !maps.contains(it))),
            }
        }
    });
    let body = body.and_then(|body| unmet.pop().map_or(Ok(body), |it| Err(Unusable::Map(it))));
    let (files, schema) = (route.body.as_slice(), route.schema.as_ref());
    let body = body.map_err(|why| unusable(why, files, schema, &route.location))?;
    let mut answer = Answer::new(route.status.unwrap_or(200), body);
    for (name, value) in &route.headers {
        let header = HeaderName::try_from(name)
            .ok()
            .zip(HeaderValue::try_from(value).ok());
        let refusal = || {
            Error::at(
                &route.location,
                format_args!("HTTP does not allow the header {name:?} = {value:?}"),
            )
        };
        let (name, _) = header.ok_or_else(refusal)?;
        let made = Samples::of_json(&[Json::String(value.clone())], None, &[]);
        answer.headers.push((name, made.map_err(|_| refusal())?.0));
    }
    Ok(answer)
}
