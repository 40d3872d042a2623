//! Where the stand-in's answers come from.

use serde_json::json;

use super::{ISSUES, tracker};
use crate::{Project, Run, utf16, with_bom_and_crlf};

const OPENAPI: &str = "openapi: 3.0.3
servers:
  - url: https://tracker.example/{base}
    variables: {base: {default: api/v1}}
paths:
  /issues/{id}:
    get:
      responses:
        404: {description: Gone}
        200: {$ref: '#/components/responses/Issue'}
  /users/{login}:
    get:
      responses:
        200:
          content:
            application/json:
              example: {name: Ann}
components:
  responses:
    Issue:
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Issue'}
  schemas:
    Issue:
      required: [title, author]
      properties:
        title: {type: string, pattern: '^[a-z]+$'}
        author: {type: string}
";

#[test]
#[ignore = "needs python3"]
fn the_route_that_the_report_prints_resolves_the_tool() {
    let project = tracker("two_requests", ISSUES);
    let run = project
        .check("")
        .exits(1)
        .says("no route answers `GET /users/*`");
    assert_eq!(run.verdicts(), ["two_requests: unresolved"]);
    let printed = project.run("--allow-exec").stdout;
    let route = printed[printed.find("[[mcp.route]]").unwrap()..]
        .split("\n\n")
        .next();
    project
        .append("md-gate.toml", route.unwrap())
        .write("answers/users-id.json", r#"{"name": "Ann"}"#);
    assert_eq!(
        project.check("").verdicts(),
        ["two_requests: fail /users/*.name"]
    );
}

#[test]
#[ignore = "needs python3"]
fn an_openapi_document_answers_with_or_without_its_base_path() {
    for (base, document) in [
        ("", utf16(OPENAPI)),
        ("/api/v1", with_bom_and_crlf(OPENAPI).into()),
    ] {
        let project = tracker("raw two_requests", "openapi = \"api.yaml\"");
        let config = project
            .read("md-gate.toml")
            .replace("{upstream}", &format!("{{upstream}}{base}"));
        project
            .write("api.yaml", document)
            .write("md-gate.toml", config);
        // The pattern keeps `title` to letters.
        assert_eq!(
            project.check("").verdicts(),
            ["raw: pass", "two_requests: fail /users/{login}.name"]
        );
    }
}

#[test]
#[ignore = "needs python3"]
fn an_openapi_document_may_be_json() {
    let schema = json!({"required": ["title"], "properties": {"title": {"type": "string"}}});
    let answer = json!({"content": {"application/json": {"schema": schema}}});
    let paths = json!({"/issues/{id}": {"get": {"responses": {"200": answer}}}});
    let document = format!("{:#}", json!({"openapi": "3.1.0", "paths": paths}));
    let project = tracker("raw", "openapi = \"api.json\"");
    project.write("api.json", with_bom_and_crlf(&document));
    assert_eq!(
        project.check("").verdicts(),
        ["raw: fail /issues/{id}.title"]
    );
}

#[test]
#[ignore = "needs python3"]
fn a_route_takes_a_schema_and_maps() {
    let project = tracker("locked", &format!("{ISSUES}schema = \"schema.json\""));
    let properties = json!({"title": {"type": "string"}, "locked": {"type": "boolean"}});
    project.write(
        "schema.json",
        json!({"required": ["title"], "properties": properties}).to_string(),
    );
    assert_eq!(
        project.check("").verdicts(),
        ["locked: fail /issues/*.title"]
    );

    let project = tracker(
        "labels",
        &format!("{ISSUES}maps = [\"labels\"]\n[limits]\ntool_calls = 200"),
    );
    project.write("issue.json", r#"{"labels": {"bug": "red"}}"#);
    let tool = project.check("").tool("labels");
    let paths = tool["fields"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["path"]);
    assert_eq!(
        Vec::from_iter(paths),
        ["/issues/*.labels{key}", "/issues/*.labels{}"]
    );
}

#[test]
#[ignore = "needs python3"]
fn a_route_wins_over_the_document() {
    let project = tracker("raw", &format!("openapi = \"api.yaml\"\n{ISSUES}"));
    assert_eq!(
        project.write("api.yaml", OPENAPI).check("").verdicts(),
        ["raw: fail /issues/*.title"]
    );
}

#[test]
#[ignore = "needs python3"]
fn the_value_of_a_routes_header_is_a_field() {
    let run = tracker("header", &format!("{ISSUES}headers.x-name = \"Ann\"")).check("");
    assert_eq!(run.verdicts(), ["header: fail /issues/* header.x-name"]);
}

#[test]
#[ignore = "needs python3"]
fn a_recording_answers_for_other_ids_and_names() {
    let entry = |path: &str, content| {
        let request = json!({"method": "GET", "url": format!("https://tracker.example{path}")});
        json!({"request": request, "response": {"status": 200, "content": content}})
    };
    let entries = [
        entry("/", json!({"mimeType": "text/html", "text": "<p>"})),
        entry(
            "/issues/4711?full=1",
            json!({"mimeType": "application/json", "text": r#"{"title":"Crash","author":"bob"}"#}),
        ),
        entry(
            "/users/ann",
            json!({"mimeType": "application/json", "encoding": "base64", "text": "eyJuYW1lIjoiQW5uIn0="}),
        ),
    ];
    let project = tracker("raw two_requests", "har = \"saved.har\"");
    project.write(
        "saved.har",
        with_bom_and_crlf(&json!({"log": {"entries": entries}}).to_string()),
    );
    assert_eq!(
        project.check("").verdicts(),
        [
            "raw: fail /issues/*.title",
            "two_requests: fail /users/ann.name"
        ]
    );
}

#[test]
#[ignore = "needs python3"]
fn routes_are_told_apart_by_query_and_body_and_may_answer_text() {
    let routes = r#"route = [
        { path = "/issues", body = "issues.json" },
        { path = "/graphql", method = "post", contains = "Issue", body = "issue.json" },
        { path = "/graphql", body = "user.json" },
        { path = "/logs/*", body = "log.txt" },
    ]"#;
    let project = tracker("pages graphql text_file", routes);
    project
        .write("issues.json", r#"[{"title": "Crash"}]"#)
        .write("log.txt", "Started")
        .write("none.json", "[]");
    let run = project
        .check("")
        .says("it asked for `/issues` over 300 times");
    assert_eq!(
        run.verdicts(),
        [
            "graphql: fail POST /graphql Issue.title",
            "pages: unresolved",
            "text_file: fail /logs/*"
        ]
    );
    let last_page = "route = [{ path = \"/**?page=2\", body = \"none.json\" },";
    project.write(
        "md-gate.toml",
        project.read("md-gate.toml").replace("route = [", last_page),
    );
    // The items of a long list are written alike, so they need no calls of their own.
    project.append("md-gate.toml", "\n[limits]\ntool_calls = 5000");
    assert_eq!(
        project.check("--only t/pages").exits(0).verdicts(),
        ["pages: pass"]
    );
}

#[test]
#[ignore = "needs python3"]
fn init_writes_the_routes_that_the_server_asks_for() {
    let project = Project::new();
    project.write("tracker.py", include_str!("../../servers/tracker.py"));
    let init = || {
        Run::of(
            &mut project.md_gate("init --mcp -- python3 tracker.py raw delete"),
            "",
        )
        .exits(0)
    };
    init().says("created md-gate.toml");
    let config = project.read("md-gate.toml");
    assert!(config.contains("# tool = \"delete\""), "{config}");
    init().says("Nothing to change");
    project
        .check("")
        .exits(1)
        .says("no route answers `GET /issues/*`");
    project.write("md-gate.toml", config.replace("# body", "body"));
    project.write("answers/issues-id.json", r#"{"title": "Crash"}"#);
    assert!(!project.check("").exits(1).findings("structure").is_empty());
    assert!(!project.path("deleted").exists());
}

#[test]
#[ignore = "needs python3"]
fn init_drafts_the_routes_of_a_tool_that_it_is_told_to_call() {
    let project = Project::new();
    project.write("tracker.py", include_str!("../../servers/tracker.py"));
    let init = |tool: &str| {
        let args = format!("init --mcp --tool {tool} -- python3 tracker.py delete");
        Run::of(&mut project.md_gate(&args), "")
    };
    init("dlete")
        .exits(2)
        .says("no tool `dlete`; it has: delete");
    init("delete").exits(0);
    let config = project.read("md-gate.toml").replace("# body", "body");
    project.write("md-gate.toml", config);
    project.write("answers/issues-id.json", r#"{"title": "Crash"}"#);
    let report = project.check("").exits(0).json();
    assert_eq!(report["formatters"][0]["status"], "pass");
}

#[test]
#[ignore = "needs python3"]
fn a_route_that_no_tool_asks_for_prevents_a_pass_of_the_whole_server() {
    let unasked = "[[mcp.route]]\npath = \"/users/*\"\nbody = \"user.json\"";
    let project = tracker("safe as_json", &format!("{ISSUES}{unasked}"));
    let run = project.check("").exits(1);
    assert_eq!(run.verdicts(), ["as_json: skipped", "safe: unresolved"]);
    run.says("no tool of its server asked for the route `/users/*`");
    project.check("--only t/safe").exits(0);
}

#[test]
#[ignore = "needs python3"]
fn routes_are_told_apart_by_host() {
    let routes = r#"route = [
        { path = "/me", body = "one.json" },
        { path = "/me", host = "TWO.example", body = "two.json" },
    ]"#;
    let project = tracker("two_hosts", routes);
    (project.write("one.json", r#"{"first": "a"}"#)).write("two.json", r#"{"second": "b"}"#);
    assert_eq!(
        project.check("").verdicts(),
        ["two_hosts: fail two.example/me.second"]
    );
}

#[test]
#[ignore = "needs python3"]
fn a_recording_is_matched_by_host_query_and_operation_and_its_odd_entries_are_skipped() {
    let entry = |url: &str, status: u16, kind: &str, text: &str| {
        let response = json!({"status": status, "content": {"mimeType": kind, "text": text}});
        json!({"request": {"method": "GET", "url": format!("https://{url}")}, "response": response})
    };
    let ok = |url, text| entry(url, 200, "application/json", text);
    let posted = |query: &str, text| {
        let mut entry = ok("one.example/graphql", text);
        entry["request"]["method"] = json!("POST");
        entry["request"]["postData"] = json!({"text": json!({"query": query}).to_string()});
        entry
    };
    let entries = [
        ok("one.example/guarded", ")]}'\n{}"),
        entry("one.example/logo", 200, "image/png", "x"),
        json!({"request": null}),
        ok("one.example/me", r#"{"first": "a"}"#),
        ok("two.example/me", r#"{"second": "b"}"#),
        ok("one.example/search?kind=repo&q=a", r#"{"stars": 1}"#),
        ok("one.example/search?kind=user&q=b", r#"{"login": "ann"}"#),
        ok("one.example/issues/1", r#"{"title": "Crash"}"#),
        entry(
            "one.example/issues/2",
            409,
            "application/json",
            r#"{"why": "Locked"}"#,
        ),
        posted("query Me { name }", r#"{"name": "Ann"}"#),
        posted("query Issue($id: ID) { title }", r#"{"title": "Crash"}"#),
    ];
    let project = tracker(
        "two_hosts by_query tells_of_409 graphql",
        "har = \"saved.har\"",
    );
    project.write(
        "saved.har",
        json!({"log": {"entries": entries}}).to_string(),
    );
    let run = project.check("");
    assert_eq!(
        run.verdicts(),
        [
            "by_query: fail /search.login",
            "graphql: fail POST /graphql Issue.title",
            "tells_of_409: fail /issues/*.why",
            "two_hosts: fail two.example/me.second",
        ]
    );
    run.says("saved.har: entry 1 is skipped, as the body is not in the format")
        .says("entry 2 is skipped")
        .says("entry 3 is skipped");
}

#[test]
#[ignore = "needs python3"]
fn what_openapi_adds_to_a_schema_is_read_and_an_outside_reference_is_skipped() {
    let document = "openapi: 3.0.3
paths:
  /elsewhere: {$ref: other.yaml}
  /7:
    servers: [{url: 'https://tracker.example/issues'}]
    get:
      responses:
        200:
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Issue'}
components:
  schemas:
    Issue:
      discriminator: {propertyName: kind}
      required: [kind, password]
      properties: {kind: {type: string}, password: {type: string, writeOnly: true}}
    Bug:
      allOf:
        - $ref: '#/components/schemas/Issue'
        - {required: [title], properties: {title: {type: string}}, example: {title: Crash}}
";
    let project = tracker("bug", "openapi = \"api.yaml\"");
    let run = project.write("api.yaml", document).check("");
    assert_eq!(run.verdicts(), ["bug: fail /7.title"]);
    assert_eq!(run.tool("bug")["fields"].as_array().unwrap().len(), 1);
    run.says("points at nothing in this file, as in `/elsewhere`");
}
