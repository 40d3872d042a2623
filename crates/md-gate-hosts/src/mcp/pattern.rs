//! Which requests a route takes.

use std::fmt;

use hyper::header::HOST;
use hyper::http::uri::Authority;
use md_gate_io::glob::{after_step, may_end};
use percent_encoding::percent_decode_str;
use url::form_urlencoded;
use wildmatch::WildMatchPattern;

use super::http::Request;
use super::real_hosts;

/// Only `*` is wild, as a step or a value may hold a `?`.
type Glob = WildMatchPattern<'*', '\0'>;

/// The host of a request for the stand-in's own address, which may stand for any other.
pub(super) const OWN_HOST: &str = "localhost";

#[derive(Clone, PartialEq)]
pub(super) struct Pattern {
    /// `None` for any.
    host: Option<Glob>,
    /// `None` for any.
    method: Option<String>,
    /// As it was written.
    path: String,
    /// `None` for any number of steps.
    steps: Vec<Option<Glob>>,
    query: Vec<(String, Glob)>,
    /// What the request's body has to hold.
    contains: Option<String>,
}

/// The steps of a path, decoded. A slash at its end makes no difference.
pub(super) fn steps(path: &str) -> Vec<String> {
    let inner = path.strip_suffix('/').unwrap_or(path).split('/').skip(1);
    inner
        .map(|step| percent_decode_str(step).decode_utf8_lossy().into_owned())
        .collect()
}

/// In lower case, and without its port.
pub(super) fn host(request: &Request) -> String {
    let header = || Authority::try_from(request.headers().get(HOST)?.as_bytes()).ok();
    let authority = request.uri().authority().cloned().or_else(header);
    match authority.as_ref().map(Authority::host) {
        None | Some("127.0.0.1" | "[::1]") => OWN_HOST.to_owned(),
        Some(name) => real_hosts::restored(&name.to_ascii_lowercase()),
    }
}

impl Pattern {
    /// In `path`, `*` and `{name}` are wild within a step, and `**` is any number of steps.
    pub(super) fn new(method: Option<String>, path: &str, contains: Option<String>) -> Self {
        let (start, query) = path.split_once('?').unwrap_or((path, ""));
        let glob = |step: &String| {
            let parts = step
                .split('{')
                .map(|part| part.split_once('}').map_or(part, |it| it.1));
            (step != "**").then(|| Glob::new(&Vec::from_iter(parts).join("*")))
        };
        let query = form_urlencoded::parse(query.as_bytes());
        Self {
            host: None,
            method,
            path: path.to_owned(),
            steps: steps(start).iter().map(glob).collect(),
            query: query
                .map(|(key, value)| (key.into_owned(), Glob::new(&value)))
                .collect(),
            contains,
        }
    }

    pub(super) fn at(self, host: Option<&str>) -> Self {
        let host = host.map(Glob::new);
        Self { host, ..self }
    }

    /// `host` and `steps` are the request's. A step that is `None` matches any.
    pub(super) fn takes(&self, request: &Request, host: &str, steps: &[Option<&str>]) -> bool {
        let query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
        let has = |(key, glob): &(String, Glob)| {
            query
                .into_iter()
                .any(|(name, value)| name == *key && glob.matches(&value))
        };
        self.method
            .as_ref()
            .is_none_or(|it| it == request.method().as_str())
            && (host == OWN_HOST || self.host.as_ref().is_none_or(|it| it.matches(host)))
            && matches(&self.steps, steps)
            && self.query.iter().all(has)
            && self
                .contains
                .as_ref()
                .is_none_or(|it| request.body().contains(it))
    }

    /// Of two patterns that take a request, the one with the greater of these answers it.
    pub(super) fn closeness(&self, host: &str) -> impl Ord + use<> {
        let own_host = self.host.as_ref().filter(|it| it.matches(host));
        let conditions = self.query.len()
            + usize::from(self.contains.is_some())
            + usize::from(own_host.is_some());
        let fixed = |glob: &Glob| glob.pattern_chars().iter().filter(|c| **c != '*').count();
        let each_step = Vec::from_iter(self.steps.iter().map(|step| step.as_ref().map(fixed)));
        let of_host = (own_host.map(fixed), self.host.is_none());
        (conditions, each_step, self.method.is_some(), of_host)
    }
}

fn matches(globs: &[Option<Glob>], steps: &[Option<&str>]) -> bool {
    let Some((step, later)) = steps.split_first() else {
        return may_end(globs);
    };
    let takes = |glob: &Option<Glob>| {
        glob.as_ref()
            .zip(*step)
            .is_none_or(|(glob, step)| glob.matches(step))
    };
    after_step(globs, &takes)
        .into_iter()
        .any(|rest| matches(rest, later))
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let method = self.method.iter().filter(|method| *method != "GET");
        let host = self.host.as_ref().map(Glob::to_string);
        let target = host.unwrap_or_default() + &self.path;
        let words = method.chain([&target]).chain(&self.contains);
        f.write_str(&Vec::from_iter(words.cloned()).join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn closest<'p>(paths: &[&'p str], target: &str) -> Option<&'p str> {
        let request = hyper::Request::get(target)
            .body(String::new())
            .expect("a request");
        let steps = steps(request.uri().path());
        let steps = Vec::from_iter(steps.iter().map(|step| Some(step.as_str())));
        let patterns = Vec::from_iter(paths.iter().map(|it| (*it, Pattern::new(None, it, None))));
        let taking = patterns
            .iter()
            .filter(|it| it.1.takes(&request, OWN_HOST, &steps));
        taking
            .max_by_key(|it| it.1.closeness(OWN_HOST))
            .map(|it| it.0)
    }

    #[test]
    fn the_closest_pattern_takes_a_request() {
        let paths = [
            "/issues/new",
            "/issues/*",
            "/issues/{id}.diff",
            "/issues/*/notes",
            "/**?page=2",
            "/files/**",
            "/",
        ];
        for (target, expected) in [
            ("/issues/7", Some("/issues/*")),
            ("/issues/a%2Fb/", Some("/issues/*")),
            ("http://api.example/issues/new?x=1", Some("/issues/new")),
            ("/issues/7.diff", Some("/issues/{id}.diff")),
            ("/issues/7/notes?page=1", Some("/issues/*/notes")),
            ("/issues/7/notes?size=5&page=2", Some("/**?page=2")),
            ("/files/a/b/c", Some("/files/**")),
            ("/", Some("/")),
            ("/issues/7/links", None),
            ("/issues", None),
        ] {
            assert_eq!(closest(&paths, target), expected, "{target}");
        }
    }
}
