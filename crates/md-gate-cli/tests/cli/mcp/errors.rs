//! The error answers that are tried by default.

use super::{ISSUES, tracker};

#[test]
#[ignore = "needs python3"]
fn only_a_tool_that_writes_an_error_raw_fails_for_it() {
    let tools = "reports_failure escapes_failure hides_failure falls_back dies_of_failure as_json";
    let run = tracker(tools, ISSUES).check("").exits(1);
    assert_eq!(
        run.verdicts(),
        [
            "as_json: skipped",
            "dies_of_failure: pass",
            "escapes_failure: pass",
            "falls_back: pass",
            "hides_failure: pass",
            "reports_failure: fail /issues/* error.message",
        ]
    );
    assert_eq!(run.json()["commands"][0]["outcome"], "ok");
    let fields = run.tool("hides_failure")["fields"].to_string();
    assert!(!fields.contains("error.message"), "{fields}");
    run.says(
        "`dies_of_failure` was not probed with 400, 500 from `/issues/*`, as its process then ends",
    );
}

#[test]
#[ignore = "needs python3"]
fn a_tool_is_spared_an_error_that_makes_it_pause_or_changes_its_later_calls() {
    let run = tracker("retries breaks_circuit", ISSUES).check("");
    assert_eq!(
        run.verdicts(),
        [
            "breaks_circuit: pass",
            "retries: fail /issues/* error.message"
        ]
    );
    run.says("`retries` was not probed with 500 from `/issues/*`, as it then pauses")
        .says("as that changes its later calls");
}

#[test]
#[ignore = "needs python3"]
fn each_error_that_a_document_lists_is_tried() {
    let document = "openapi: 3.0.3
paths:
  /issues/{id}:
    get:
      responses:
        200: {content: {application/json: {example: {title: Crash}}}}
        404: {description: Gone}
        409: {content: {application/problem+json: {example: {why: Locked}}}}
";
    let project = tracker("tells_of_409", "openapi = \"api.yaml\"");
    assert_eq!(
        project.write("api.yaml", document).check("").verdicts(),
        ["tells_of_409: fail /issues/{id} error.why"]
    );
}
