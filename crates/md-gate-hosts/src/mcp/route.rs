//! One route of the stand-in: the requests that it takes, and its answers.

use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use hyper::StatusCode;
use hyper::header::{CONTENT_TYPE, HeaderName, HeaderValue};
use md_gate_engine::Declaration;
use md_gate_engine::input::{Json, Samples};
use serde_json::json;

use super::body::{Body, Format, JSON};
use super::http::Response;
use super::pattern::Pattern;

type MakeAnswers = Box<dyn FnOnce() -> Result<Answers, String> + Send>;

pub(super) struct Route {
    /// What the names of its fields start with.
    pub(super) name: String,
    pub(super) pattern: Pattern,
    /// They are made on first use, as a document has many routes that no tool asks for.
    pub(super) answers: LazyLock<Result<Answers, String>, MakeAnswers>,
    pub(super) was_asked: AtomicBool,
}

pub(super) struct Answers {
    /// Those that the user wrote or recorded. None if `others` has a success.
    pub(super) usual: Vec<Answer>,
    pub(super) others: Vec<Other>,
    /// Its document says which errors it gives.
    pub(super) lists_errors: bool,
}

pub(super) struct Answer {
    pub(super) status: StatusCode,
    pub(super) headers: Vec<(HeaderName, Samples)>,
    pub(super) body: Body,
}

/// An error, or a success in one of an operation's formats. A tool may not be written for it.
pub(super) struct Other {
    /// Its status or its media type.
    pub(super) arm: String,
    pub(super) is_error: bool,
    /// Follows the route's name in those of its fields.
    pub(super) suffix: String,
    pub(super) answer: Answer,
}

impl Route {
    pub(super) fn new(
        pattern: Pattern,
        answers: impl FnOnce() -> Result<Answers, String> + Send + 'static,
    ) -> Self {
        let name = pattern.to_string();
        let is_graphql = name.to_ascii_lowercase().contains("graphql");
        let with_errors = move || answers().map(|it| it.with_errors(is_graphql));
        Self {
            name,
            pattern,
            answers: LazyLock::new(Box::new(with_errors)),
            was_asked: AtomicBool::new(false),
        }
    }

    /// What the schemas of its answers imply.
    pub(super) fn declarations(&self) -> Vec<Declaration> {
        let Ok(Answers { usual, others, .. }) = &*self.answers else {
            return Vec::new();
        };
        let usual = usual.iter().flat_map(|it| it.body.declarations(&self.name));
        // Errors share their fields, and one's schema does not speak for another.
        let formats = others.iter().filter(|it| !it.is_error);
        let others = formats.flat_map(|it| it.answer.body.declarations(&it.name(self)));
        usual.chain(others).collect()
    }

    /// The media types of its successes, but for the first.
    pub(super) fn later_formats(&self) -> impl Iterator<Item = &str> {
        let others = self.answers.iter().flat_map(|it| &it.others);
        others.filter(|it| !it.is_error).skip(1).map(|it| &*it.arm)
    }
}

impl Answers {
    pub(super) fn usual(usual: Vec<Answer>) -> Self {
        Self {
            usual,
            others: Vec::new(),
            lists_errors: false,
        }
    }

    /// The error to give with a `status` that the server's code tests for, if that is an error's.
    pub(super) fn error_for(&self, status: u16) -> Option<(&Other, StatusCode)> {
        let status = StatusCode::from_u16(status).ok();
        let status = status.filter(|it| it.is_client_error() || it.is_server_error())?;
        let errors = self.others.iter().filter(|it| it.is_error);
        Some((errors.min_by_key(|it| it.answer.status != status)?, status))
    }

    /// Adds the errors that any API may give, unless its document lists its own.
    fn with_errors(mut self, is_graphql: bool) -> Self {
        for status in [400, 500] {
            if !self.lists_errors && self.usual.iter().all(|it| it.status != status) {
                self.others.push(Other::error(status, None));
            }
        }
        if is_graphql {
            let body = json!({"data": null, "errors": [{"message": "Not allowed"}]});
            let properties = json!({"data": {"type": "null"}, "errors": {"minItems": 1}});
            let schema = json!({"properties": properties, "required": ["data", "errors"]});
            self.others.push(Other {
                arm: "errors".to_owned(),
                ..Other::error(200, Some(json_body(&body, &schema)))
            });
        }
        self
    }
}

impl Answer {
    pub(super) fn new(status: u16, body: Body) -> Self {
        Self {
            status: StatusCode::from_u16(status).unwrap_or_default(),
            headers: Vec::new(),
            body,
        }
    }
}

impl Other {
    /// With no `body`, it has a message.
    pub(super) fn error(status: u16, body: Option<Body>) -> Self {
        let message = || json_body(&json!({"message": "The request failed"}), &json!(true));
        Self {
            arm: status.to_string(),
            is_error: true,
            suffix: " error".to_owned(),
            answer: Answer::new(status, body.unwrap_or_else(message)),
        }
    }

    pub(super) fn name(&self, route: &Route) -> String {
        [&*route.name, &self.suffix].concat()
    }
}

fn json_body(sample: &serde_json::Value, schema: &serde_json::Value) -> Body {
    let (parts, schema) = (
        Format::Json.holding(Some(sample.into())),
        Json::from(schema),
    );
    Body::new(JSON, parts, |it| Samples::of_json(it, Some(&schema), &[])).unwrap_or_default()
}

pub(super) fn response(status: StatusCode, media_type: &str, body: String) -> Response {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let charset = media_type.starts_with("text/").then_some("; charset=utf-8");
    let media_type = HeaderValue::try_from([media_type, charset.unwrap_or_default()].concat());
    (response.headers_mut()).extend(media_type.ok().map(|it| (CONTENT_TYPE, it)));
    response
}
