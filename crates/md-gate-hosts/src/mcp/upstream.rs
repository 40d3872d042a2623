//! The upstream API during one call: it answers each request, and notes what was asked.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering;

use hyper::StatusCode;
use hyper::header::HeaderValue;
use md_gate_engine::input::{Fill, Json, Samples};
use md_gate_engine::stable_hash;

use super::body::JSON;
use super::draft::{Draft, Unanswered};
use super::http::{Request, Response};
use super::route::{self, Answer, Answers, Other, Route};
use super::routes::Routes;

/// Of one route in one call. An answer that names a next page would be asked for without end.
pub(super) const MOST_REQUESTS: usize = 300;
const ANSWER_BRANCH: &str = "(answer)";
const STATUS_FIELD: &str = " status";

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
    pub(super) choices: Choices,
    /// What the input asks for, and the tool is not known to bear. It got the usual answer.
    pub(super) withheld: Option<OtherKey>,
    pub(super) gave_error: bool,
    pub(super) gave_other_format: bool,
}

/// A route's name, and the arm of one of its other answers.
pub(super) type OtherKey = (String, String);

/// Which of the routes' other answers a tool gets.
#[derive(Clone, Default)]
pub(super) struct Choices {
    /// The media type that comes first.
    pub(super) format: Option<String>,
    /// Whether the tool bears each that has been tried.
    pub(super) is_borne: BTreeMap<OtherKey, bool>,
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
            choices: Choices::default(),
            withheld: None,
            gave_error: false,
            gave_other_format: false,
        }
    }

    pub(super) fn note_given(&mut self, value: Json) {
        self.given.push(value);
    }

    /// The arguments and the answers so far, as one list. Tagged answers are no input.
    pub(super) fn take_given(&mut self) -> Json {
        let mut given = std::mem::take(&mut self.given);
        if let Strings::Tagged = self.strings {
            given.truncate(1);
        }
        Json::Array(given)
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
            let body = r#"{"message":"Not Found"}"#.to_owned();
            route::response(StatusCode::NOT_FOUND, JSON, body)
        })
    }

    fn response(&mut self, route: &'a Route, answers: &'a Answers) -> Option<Response> {
        route.was_asked.store(true, Ordering::Relaxed);
        self.asked.entry(&route.name).or_insert((route, 0)).1 += 1;
        if self.endless().is_some() {
            return None;
        }
        let (other, status) = self.other(route, answers).unzip();
        let (name, answer) = match (other, self.strings) {
            (Some(other), _) => (other.name(route), &other.answer),
            (None, Strings::Filled(fill)) if answers.usual.len() > 1 => {
                let arms = Vec::from_iter((1..=answers.usual.len()).map(|it| it.to_string()));
                let arm = fill.choose(&[&route.name, ANSWER_BRANCH].concat(), &arms);
                (route.name.clone(), &answers.usual[arm])
            }
            _ => (route.name.clone(), &answers.usual[0]),
        };
        let filled = self.fill_answer(&route.name, &name, answer);
        let mut response = filled.map_err(|why| self.misfit = Some(why)).ok()?;
        *response.status_mut() = status.unwrap_or(answer.status);
        Some(response)
    }

    /// The answer that this call gets in place of the usual ones, and its status.
    fn other(&mut self, route: &'a Route, answers: &'a Answers) -> Option<(&'a Other, StatusCode)> {
        let mut formats = answers.others.iter().filter(|it| !it.is_error);
        let preferred = formats
            .clone()
            .find(|it| Some(&it.arm) == self.choices.format.as_ref());
        let first = preferred.or(formats.next());
        let usual = first.map(|it| (it, it.answer.status));
        let Strings::Filled(fill) = self.strings else {
            return usual;
        };
        let is_first = |it: &&Other| first.is_some_and(|first| first.arm == it.arm);
        let rest = Vec::from_iter(answers.others.iter().filter(|it| !is_first(it)));
        let arms = Vec::from_iter(rest.iter().map(|it| it.arm.as_str()));
        let chosen = fill.instead(&route.name, &arms).map(|arm| rest[arm]);
        let own = chosen.map_or(StatusCode::OK, |it| it.answer.status);
        let status = fill.number_or(&[&route.name, STATUS_FIELD].concat(), own.as_u16());
        let tested = answers.error_for(status).filter(|(_, it)| *it != own);
        let Some((other, status)) = tested.or(chosen.map(|it| (it, own))) else {
            return usual;
        };
        let arm = tested.map_or(&*other.arm, |_| status.as_str());
        let key = (route.name.clone(), arm.to_owned());
        if self.choices.is_borne.get(&key) != Some(&true) {
            // The rest of this call is no part of the input.
            (self.withheld, self.strings) = (Some(key), Strings::Plain);
            return usual;
        }
        self.gave_error |= other.is_error;
        self.gave_other_format |= !other.is_error;
        Some((other, status))
    }

    /// `name` is what its fields start with.
    fn fill_answer(
        &mut self,
        route: &str,
        name: &str,
        answer: &Answer,
    ) -> Result<Response, String> {
        let strings = self.strings;
        let mut fill = |samples: &Samples, suffix: &str, index: Option<usize>| {
            let name = [name, suffix].concat();
            let value = match (strings, index) {
                (Strings::Plain, _) => samples.plain(""),
                (Strings::Tagged, _) => samples.plain(&tag(route)),
                (Strings::Filled(fill), None) => samples.fill_part(fill, &name),
                (Strings::Filled(fill), Some(index)) => samples.fill_item(fill, &name, index),
            };
            value.inspect(|it| self.given.push(it.clone()))
        };
        let body = answer.body.text(&mut fill)?;
        let mut response = route::response(answer.status, &answer.body.media_type, body);
        for (header, samples) in &answer.headers {
            let text = fill(samples, &format!(" header.{header}"), None)?;
            let text = HeaderValue::from_bytes(text.as_str().unwrap_or_default().as_bytes());
            response
                .headers_mut()
                .insert(header, text.map_err(|_| "no header can hold that value")?);
        }
        Ok(response)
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
