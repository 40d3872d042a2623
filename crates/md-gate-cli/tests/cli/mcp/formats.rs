//! Answers that are not one JSON value.

use super::tracker;

#[test]
#[ignore = "needs python3"]
fn streams_pages_and_graphql_errors_have_fields_of_their_own() {
    let routes = r#"route = [
        { path = "/chat", body = "chat.sse" },
        { path = "/rows", body = "rows.ndjson" },
        { path = "/page", body = "page.html" },
        { path = "/graphql", body = "issue.json" },
    ]"#;
    let project = tracker("events lines page graphql_errors", routes);
    let chat =
        "data: {\"model\": \"m\"}\n\nevent: delta\ndata: {\"text\": \"Hi\"}\n\ndata: [DONE]\n\n";
    project
        .write("chat.sse", chat)
        .write(
            "rows.ndjson",
            "{\"name\": \"a\"}\n{\"name\": \"b\", \"note\": \"c\"}\n",
        )
        .write(
            "page.html",
            "<h1>Hits</h1>\n<a class=hit href=/one>R &amp; D</a>",
        );
    let run = project.check("");
    assert_eq!(
        run.verdicts(),
        [
            "events: fail /chat.delta[].text",
            "graphql_errors: fail /graphql error.errors[].message",
            "lines: fail /rows[].note",
            "page: fail /page a.hit[]",
        ]
    );
    assert_eq!(run.findings("panic").len(), 0);
}

#[test]
#[ignore = "needs python3"]
fn each_media_type_of_an_operation_is_tried_on_a_tool_that_reads_it() {
    let document = "openapi: 3.0.3
paths:
  /issues/{id}:
    get:
      responses:
        200:
          content:
            text/plain: {schema: {type: string}}
            application/json: {example: {title: Crash}}
";
    let project = tracker("passes_on safe", "openapi = \"api.yaml\"");
    assert_eq!(
        project.write("api.yaml", document).check("").verdicts(),
        ["passes_on: fail /issues/{id} text/plain", "safe: pass"]
    );
}
