//! The upstream API during one call: it answers each request, and notes what was asked.

use std::collections::{BTreeMap, BTreeSet};

use hyper::header::HeaderValue;
use md_gate_engine::input::{Fill, Json, Samples};
use md_gate_engine::stable_hash;

use super::draft::{Draft, Unanswered};
use super::route::{Answer, Route};
use super::routes::Routes;
use super::stand_in::{Request, Response};

/// Of one route in one call. An answer that names a next page would be asked for without end.
pub(super) const MOST_REQUESTS: usize = 300;
const ANSWER_BRANCH: &str = "(answer)";

/// Where the strings of the answers come from.
#[derive(Clone, Copy)]
pub(super) enum Strings<'a, 'f> {
    Plain,
    /// Each has its route's [`tag`].
    Tagged,
    Filled(&'a Fill<'f>),
}

pub(super) struct Upstream<'a, 'f> {
    routes: &'a Routes,
    strings: Strings<'a, 'f>,
    /// The arguments and the answers so far.
    given: Vec<Json>,
    /// By name, each route that answered, and how often.
    pub(super) asked: BTreeMap<&'a str, (&'a Route, usize)>,
    pub(super) unanswered: BTreeSet<Unanswered>,
    /// Why a schema forbids a value of this input.
    pub(super) misfit: Option<String>,
}

/// A word that tells a route's strings wherever they show.
pub(super) fn tag(route: &str) -> String {
    format!("zq{:06x}", stable_hash(&[route]) >> 40)
}

impl<'a, 'f> Upstream<'a, 'f> {
    pub(super) fn new(routes: &'a Routes, strings: Strings<'a, 'f>) -> Self {
        Self {
            routes,
            strings,
            given: Vec::new(),
            asked: BTreeMap::new(),
            unanswered: BTreeSet::new(),
            misfit: None,
        }
    }

    pub(super) fn note_given(&mut self, value: Json) {
        self.given.push(value);
    }

    /// The route that was asked for too often.
    pub(super) fn endless(&self) -> Option<&str> {
        self.asked
            .iter()
            .find(|(_, it)| it.1 > MOST_REQUESTS)
            .map(|it| *it.0)
    }

    pub(super) fn answer(&mut self, request: &Request) -> Response {
        let is_given = |step: &str| self.given.iter().any(|value| holds(value, step));
        let route = self.routes.find(request, is_given);
        let response = match route.map(|route| (route, &*route.answers)) {
            Some((route, Ok(answers))) => self.response(route, answers),
            other => {
                let why = other.and_then(|(_, answers)| answers.as_ref().err().cloned());
                let draft = Draft::of(request, is_given);
                self.unanswered.insert(Unanswered::Route(draft, why));
                None
            }
        };
        response.unwrap_or_else(|| {
            let message = ("message".to_owned(), Json::String("Not Found".to_owned()));
            Answer::new(404, None).response(Some(&Json::Object(vec![message])))
        })
    }

    fn response(&mut self, route: &'a Route, answers: &[Answer]) -> Option<Response> {
        self.asked.entry(&route.name).or_insert((route, 0)).1 += 1;
        if self.endless().is_some() {
            return None;
        }
        let answer = match self.strings {
            Strings::Filled(fill) if answers.len() > 1 => {
                let arms = Vec::from_iter((1..=answers.len()).map(|it| it.to_string()));
                &answers[fill.choose(&[&route.name, ANSWER_BRANCH].concat(), &arms)]
            }
            _ => &answers[0],
        };
        let filled = self.fill_answer(&route.name, answer);
        let (response, value) = filled.map_err(|why| self.misfit = Some(why)).ok()?;
        self.given.extend(value);
        Some(response)
    }

    /// Gives its body too.
    fn fill_answer(
        &self,
        route: &str,
        answer: &Answer,
    ) -> Result<(Response, Option<Json>), String> {
        let fill = |samples: &Samples, name: &str| match self.strings {
            Strings::Plain => samples.plain(""),
            Strings::Tagged => samples.plain(&tag(route)),
            Strings::Filled(fill) => samples.fill_part(fill, name),
        };
        let value = answer
            .body
            .as_ref()
            .map(|body| fill(&body.samples, route))
            .transpose()?;
        let mut response = answer.response(value.as_ref());
        for (name, samples) in &answer.headers {
            let text = fill(samples, &format!("{route} header.{name}"))?;
            let text = HeaderValue::from_bytes(text.as_str().unwrap_or_default().as_bytes());
            response
                .headers_mut()
                .insert(name, text.map_err(|_| "no header can hold that value")?);
        }
        Ok((response, value))
    }
}

fn holds(value: &Json, step: &str) -> bool {
    match value {
        Json::String(text) | Json::Number(text) => text == step,
        Json::Array(items) => items.iter().any(|item| holds(item, step)),
        Json::Object(members) => members.iter().any(|(_, member)| holds(member, step)),
        Json::Null | Json::Bool(_) => false,
    }
}
