//! All routes of a server: those of its config, its HAR file and its OpenAPI document.

use std::path::Path;
use std::sync::Arc;

use hyper::header::{HeaderName, HeaderValue};
use md_gate_engine::input::{Json, Samples};
use md_gate_engine::{Error, Secrets};
use md_gate_io::config::{Config, RouteConfig, ServerConfig};

use super::har;
use super::openapi::OpenApi;
use super::pattern::{Pattern, steps};
use super::route::{Answer, Body, Route};
use super::stand_in::Request;
use crate::command::input::{read_json, unusable};

#[derive(Default)]
pub(super) struct Routes {
    written: Vec<Route>,
    recorded: Vec<Route>,
    described: OpenApi,
    /// Those that the answers hold.
    pub(super) secrets: Arc<Secrets>,
}

impl Routes {
    pub(super) fn read(server: &ServerConfig, config: &Config) -> Result<Self, Error> {
        let (mut written, mut secrets) = (Vec::new(), Secrets::default());
        // One with nothing to answer is still to be filled in.
        let is_ready =
            |it: &&RouteConfig| it.body.is_some() || it.schema.is_some() || it.status.is_some();
        for route in server.routes.iter().filter(is_ready) {
            let pattern = Pattern::new(route.method.clone(), &route.path, route.contains.clone());
            written.push((pattern, answer(route, config, &mut secrets)?));
        }
        let recorded = server
            .har
            .as_ref()
            .map(|file| har::read(file, config.sample_bytes, &mut secrets));
        Ok(Self {
            secrets: Arc::new(secrets),
            written: grouped(written),
            recorded: grouped(recorded.transpose()?.unwrap_or_default()),
            described: server
                .openapi
                .as_ref()
                .map(OpenApi::read)
                .transpose()?
                .unwrap_or_default(),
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
            let mut below_bases = self.described.below_bases(&exact);
            below_bases.find_map(|steps| closest(&self.described.routes, request, steps))
        };
        // A recording has its own names where this request has the gate's.
        let recorded_alike = || {
            let open = exact.iter().map(|step| step.filter(|it| !is_given(it)));
            closest(&self.recorded, request, &Vec::from_iter(open))
        };
        (closest(&self.written, request, &exact))
            .or_else(|| closest(&self.recorded, request, &exact))
            .or_else(described)
            .or_else(recorded_alike)
    }
}

/// The first of the closest.
fn closest<'r>(
    routes: &'r [Route],
    request: &Request,
    steps: &[Option<&str>],
) -> Option<&'r Route> {
    let taking = routes
        .iter()
        .filter(|route| route.pattern.takes(request, steps));
    taking.rev().max_by_key(|route| route.pattern.closeness())
}

/// Answers to the same pattern are one route's, and each is tried.
fn grouped(answers: Vec<(Pattern, Answer)>) -> Vec<Route> {
    let mut groups: Vec<(Pattern, Vec<Answer>)> = Vec::new();
    for (pattern, answer) in answers {
        match groups.iter_mut().find(|group| group.0 == pattern) {
            Some(group) => group.1.push(answer),
            None => groups.push((pattern, vec![answer])),
        }
    }
    let each = groups.into_iter();
    each.map(|(pattern, answers)| Route::new(pattern, || Ok(answers)))
        .collect()
}

fn answer(route: &RouteConfig, config: &Config, secrets: &mut Secrets) -> Result<Answer, Error> {
    let limit = Some((config.sample_bytes, "limits.sample_bytes"));
    let is_text = route.body.as_ref().is_some_and(|file| {
        (Path::new(&file.shown).extension()).is_none_or(|it| !it.eq_ignore_ascii_case("json"))
    });
    let sample = route.body.as_ref().map(|file| match is_text {
        true => file.read(limit).map(Json::String),
        false => read_json(file, limit),
    });
    let samples = Vec::from_iter(sample.transpose()?);
    secrets.extend(&Secrets::of_samples(&samples));
    let schema = route
        .schema
        .as_ref()
        .map(|file| read_json(file, None))
        .transpose()?;
    let body = (schema.is_some() || !samples.is_empty()).then(|| {
        crate::schema::samples(&samples, schema.as_ref(), &route.maps).map_err(|why| {
            unusable(
                why,
                route.body.as_slice(),
                route.schema.as_ref(),
                &route.location,
            )
        })
    });
    let body = body.transpose()?.map(|made| Body::new(made, is_text));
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
