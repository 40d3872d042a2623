//! One route of the stand-in: the requests that it takes, and its answers.

use std::sync::LazyLock;

use hyper::StatusCode;
use hyper::header::{CONTENT_TYPE, HeaderName, HeaderValue};
use md_gate_engine::Declaration;
use md_gate_engine::input::{Json, Samples};

use super::pattern::Pattern;
use super::stand_in::Response;

type MakeAnswers = Box<dyn FnOnce() -> Result<Vec<Answer>, String> + Send>;

pub(super) struct Route {
    /// What the names of its fields start with.
    pub(super) name: String,
    pub(super) pattern: Pattern,
    /// They are made on first use, as a document has many routes that no tool asks for.
    pub(super) answers: LazyLock<Result<Vec<Answer>, String>, MakeAnswers>,
}

pub(super) struct Answer {
    pub(super) status: StatusCode,
    pub(super) headers: Vec<(HeaderName, Samples)>,
    pub(super) body: Option<Body>,
}

pub(super) struct Body {
    pub(super) samples: Samples,
    /// What its schema implies.
    pub(super) declarations: Vec<Declaration>,
    /// It is one string, which is sent as it is.
    pub(super) is_text: bool,
}

impl Route {
    pub(super) fn new(
        pattern: Pattern,
        answers: impl FnOnce() -> Result<Vec<Answer>, String> + Send + 'static,
    ) -> Self {
        Self {
            name: pattern.to_string(),
            pattern,
            answers: LazyLock::new(Box::new(answers)),
        }
    }
}

impl Answer {
    pub(super) fn new(status: u16, body: Option<Body>) -> Self {
        Self {
            status: StatusCode::from_u16(status).unwrap_or_default(),
            headers: Vec::new(),
            body,
        }
    }

    /// `value` is its body, filled.
    pub(super) fn response(&self, value: Option<&Json>) -> Response {
        let is_text = self.body.as_ref().is_some_and(|body| body.is_text);
        let (content_type, text) = match value {
            Some(Json::String(text)) if is_text => ("text/plain; charset=utf-8", text.clone()),
            _ => (
                "application/json",
                value.map(Json::to_string).unwrap_or_default(),
            ),
        };
        let mut response = Response::new(text);
        *response.status_mut() = self.status;
        let headers = response.headers_mut();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
        response
    }
}

impl Body {
    pub(super) fn new((samples, declarations): (Samples, Vec<Declaration>), is_text: bool) -> Self {
        Self {
            samples,
            declarations,
            is_text,
        }
    }
}

/// Such as `application/json`, or `application/vnd.api+json; charset=utf-8`.
pub(super) fn is_json(media_type: &str) -> bool {
    media_type
        .split(';')
        .next()
        .is_some_and(|it| it.trim().ends_with("json"))
}
