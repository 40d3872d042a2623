//! `[[mcp]]`. Most of these run `servers/tracker.py`.

mod answers;
mod errors;
mod formats;
mod network;
mod safety;
mod sdks;
mod tools;
mod tracing;

use serde_json::Value;

use crate::{Project, Run};

pub(crate) const ISSUES: &str = "[[mcp.route]]\npath = \"/issues/*\"\nbody = \"issue.json\"\n";

/// A server with `tools`, whose table ends with `rest`.
pub(crate) fn tracker(tools: &str, rest: &str) -> Project {
    let tools: String = tools.split(' ').map(|it| format!(", \"{it}\"")).collect();
    let project = Project::new();
    project
        .write("tracker.py", include_str!("../servers/tracker.py"))
        .write("issue.json", r#"{"title": "Crash", "author": "ann"}"#)
        .write("user.json", r#"{"name": "Ann"}"#)
        .write("md-gate.toml", format!(
            "[[mcp]]\nname = \"t\"\nrun = [\"python3\", \"tracker.py\"{tools}]\nsources = []\nenv.TRACKER_URL = \"{{upstream}}\"\n{rest}"
        ));
    project
}

impl Run {
    fn tool(&self, name: &str) -> Value {
        let report = self.json();
        let mut all = report["formatters"].as_array().unwrap().iter();
        all.find(|it| it["name"] == format!("t/{name}"))
            .unwrap()
            .clone()
    }

    /// Such as "raw: fail /issues/*.title", with the fields that fail.
    fn verdicts(&self) -> Vec<String> {
        let verdict = |tool: &Value| {
            let text = |value: &Value| value.as_str().unwrap().to_owned();
            let fields = tool["fields"].as_array().unwrap().iter();
            let failing = fields.filter(|it| it["status"] == "fail");
            let start = format!("{}: {}", &text(&tool["name"])[2..], text(&tool["status"]));
            failing.fold(start, |all, field| all + " " + &text(&field["path"]))
        };
        self.json()["formatters"]
            .as_array()
            .unwrap()
            .iter()
            .map(verdict)
            .collect()
    }
}

#[test]
#[ignore = "expands aliases up to their limit"]
fn a_table_that_cannot_be_used_is_refused_at_its_line() {
    let route = |keys: &str| format!("[[mcp.route]]\n{keys}");
    for (rest, why) in [
        (
            route("path = \"issues\""),
            "md-gate.toml:7: a route's `path` starts with `/`",
        ),
        (
            route("path = \"/\"\nstatus = 7"),
            "md-gate.toml:8: `status` is from 200",
        ),
        (
            route("path = \"/\"\nhost = \"https://a.example\""),
            "md-gate.toml:8: a route's `host` has no scheme",
        ),
        (route("path = \"/\"\nbody = \"../a.json\""), "../a.json"),
        (route("path = \"/\"\nbody = \"gone.json\""), "gone.json"),
        (
            route("path = \"/\"\nstatus = 200\nheaders.a = \"\\n\""),
            "does not allow the header",
        ),
        (
            "openapi = \"user.json\"".to_owned(),
            "user.json: is not an OpenAPI 3 document",
        ),
        (
            "openapi = \"old.yaml\"".to_owned(),
            "old.yaml: is a Swagger 2 document",
        ),
        (
            "openapi = \"broken.yaml\"".to_owned(),
            "broken.yaml:2: is not YAML",
        ),
        ("openapi = \"laughs.yaml\"".to_owned(), "is not YAML"),
        (
            "har = \"user.json\"".to_owned(),
            "user.json:1: is not a HAR file",
        ),
        ("prot = 1".to_owned(), "unknown field `prot`"),
    ] {
        let laughs = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
        tracker("raw", &rest)
            .write("old.yaml", "swagger: '2.0'")
            .write("broken.yaml", "openapi: 3.0.0\npaths: a: b\n")
            .write(
                "laughs.yaml",
                "a0: &a0 x\n".to_owned() + &laughs.collect::<String>(),
            )
            .run("--allow-exec")
            .exits(2)
            .says(why);
    }
}

#[test]
fn a_server_starts_only_with_consent_and_only_if_it_is_selected() {
    let project = Project::with_command(crate::STRICT);
    project.append(
        "md-gate.toml",
        "[[mcp]]\nname = \"t\"\nrun = [\"sh\", \"-c\", \"touch ran; echo no token >&2; exit 3\"]\n",
    );
    project
        .run("--only t/*")
        .exits(2)
        .says("server `t`: it runs a program; pass `--allow-exec`");
    project.check("--only notes").exits(0);
    assert!(!project.path("ran").exists());
    let run = project
        .check("--only t/*")
        .exits(2)
        .says("exit status: 3: no token");
    assert_eq!(run.json()["commands"][0]["outcome"], "cannot-start");
    assert!(project.path("ran").exists());
}
