//! A request that the stand-in could not answer, and the route that would.

use hyper::Method;
use md_gate_engine::report::printable;
use md_gate_engine::{Blocker, is_numeric};

use super::http::Request;
use super::pattern::steps;

const GIVE_ADDRESS: &str = "set the variable for the API's address to \"{upstream}\" under `env`.";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unanswered {
    /// With why the route that takes it has no answer, if one does.
    Route(Draft, Option<String>),
    /// It did not take the stand-in's certificate for this host.
    Distrusted(String),
    /// It opened a connection, or looked up a name, that did not lead to the stand-in.
    Elsewhere,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Draft {
    method: String,
    path: String,
}

/// A number, a UUID or a hash, or a key such as `PROJ-12` or `X4K9QZ2M`.
pub(super) fn is_id(step: &str) -> bool {
    let is_key =
        step.len() > 3 && step.contains(char::is_numeric) && !step.contains(char::is_lowercase);
    // A path's version has a dot.
    (is_numeric(step) || is_key) && !step.contains('.')
}

impl Draft {
    /// `is_given` tells a step that the gate itself gave the server.
    pub(super) fn of(request: &Request, is_given: impl Fn(&str) -> bool) -> Self {
        let path = request.uri().path();
        let each = path.split('/').skip(1).zip(steps(path));
        let each = each.map(|(written, step)| {
            if is_id(&step) || is_given(&step) {
                "*"
            } else {
                written
            }
        });
        Self {
            method: request.method().to_string(),
            path: format!("/{}", Vec::from_iter(each).join("/")),
        }
    }

    /// Its table, without `body`.
    pub(super) fn table(&self) -> String {
        let method = (self.method != Method::GET.as_str())
            .then(|| format!("method = {}\n", toml_string(&self.method)));
        format!(
            "[[mcp.route]]\n{}path = {}\n",
            method.unwrap_or_default(),
            toml_string(&self.path)
        )
    }

    /// A name for the file with its answer.
    pub(super) fn file(&self) -> String {
        let method = Some(self.method.to_ascii_lowercase()).filter(|it| it != "get");
        let path = self.path.replace('*', "id");
        let words = path
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|it| !it.is_empty());
        let words = Vec::from_iter(method.as_deref().into_iter().chain(words));
        format!(
            "answers/{}.json",
            if words.is_empty() {
                "root".to_owned()
            } else {
                words.join("-")
            }
        )
    }
}

impl Unanswered {
    pub(super) fn blocker(&self) -> Blocker {
        match self {
            Self::Route(draft @ Draft { method, path }, why) => Blocker {
                observed: match why {
                    None => format!("no route answers `{method} {path}`"),
                    Some(why) => {
                        format!("the OpenAPI document cannot answer `{method} {path}`: {why}")
                    }
                },
                fix: format!(
                    "The config needs this route, with a real answer saved in its file:\n{}body = \"{}\"",
                    draft.table(),
                    draft.file()
                ),
            },
            Self::Distrusted(host) => Blocker {
                observed: format!(
                    "it did not trust the stand-in's certificate for `{}`",
                    printable(host)
                ),
                fix: format!(
                    "Have it trust the file that `SSL_CERT_FILE` names. Or, {GIVE_ADDRESS}"
                ),
            },
            Self::Elsewhere => Blocker {
                observed: "it tried to reach another machine or port, and not through its proxy"
                    .to_owned(),
                fix: format!(
                    "If that is its API, {GIVE_ADDRESS} If it needs that service, set `network = \"open\"`."
                ),
            },
        }
    }
}

/// Each of JSON's escapes for a string is one of TOML's.
pub(super) fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
