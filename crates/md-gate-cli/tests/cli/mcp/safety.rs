//! What a server is kept from, and what it cannot do to a run.

use std::io::ErrorKind;
use std::net::TcpListener;

use serde_json::Value;

use super::{ISSUES, tracker};
use crate::Run;

#[test]
#[ignore = "needs python3"]
fn all_read_only_adds_to_the_named_tools() {
    let named = "all_read_only = true\n[[mcp.call]]\ntool = \"raw\"\n";
    let project = tracker("delete raw safe", &format!("{named}{ISSUES}"));
    assert_eq!(
        project.check("").exits(1).verdicts(),
        ["delete: skipped", "raw: fail /issues/*.title", "safe: pass"]
    );
    assert!(!project.path("deleted").exists());
}

#[test]
#[ignore = "needs python3"]
fn a_tool_that_is_not_marked_read_only_runs_only_if_it_is_named() {
    let project = tracker("delete safe", ISSUES);
    let run = project
        .check("")
        .exits(0)
        .says("not run, as it is not marked read-only");
    assert_eq!(run.verdicts(), ["delete: skipped", "safe: pass"]);
    project
        .check("--only t/delete")
        .exits(2)
        .says("no tool was called");
    assert!(!project.path("deleted").exists());

    project.append(
        "md-gate.toml",
        "[[mcp.call]]\ntool = \"delete\"\narguments = { id = 7 }\n",
    );
    assert_eq!(
        project.check("").exits(0).verdicts(),
        ["delete: pass", "safe: skipped"]
    );
    assert!(project.path("deleted").exists());
    project.append(
        "md-gate.toml",
        "[[mcp.call]]\ntool = \"safe\"\narguments = { id = \"x\" }\n",
    );
    project.check("").exits(2).says(
        "md-gate.toml:12: `arguments` of `safe`: the schema does not allow its value at `id`",
    );
    project.append("md-gate.toml", "[[mcp.call]]\ntool = \"sfe\"\n");
    project
        .check("")
        .exits(2)
        .says("the server has no tool `sfe`; it has: delete, safe");
}

#[test]
#[ignore = "needs python3"]
fn a_server_gets_no_variable_and_no_home_that_it_is_not_given() {
    let project = tracker("environment", &format!("pass_env = [\"WANTED\"]\n{ISSUES}"));
    let mut command = project.md_gate("--allow-exec --jobs 1");
    Run::of(
        command.env("TRACKER_TOKEN", "secret").env("WANTED", "yes"),
        "",
    )
    .exits(0);
    let seen: Value = serde_json::from_str(&project.read("environment.json")).unwrap();
    assert!(!seen.to_string().contains("secret"), "{seen}");
    assert_eq!(seen["WANTED"], "yes");
    assert_eq!(seen["home"], serde_json::json!([]));
    assert_eq!(seen["HTTPS_PROXY"], seen["TRACKER_URL"]);
}

#[test]
#[ignore = "needs python3"]
fn the_stand_in_forwards_nothing() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    other.set_nonblocking(true).unwrap();
    let address = other.local_addr().unwrap();
    let with = |scheme| {
        tracker(
            "elsewhere",
            &format!(
                "network = \"open\"\nenv.ELSEWHERE = \"{scheme}://{address}/issues/7\"\n{ISSUES}"
            ),
        )
    };
    for scheme in ["http", "https"] {
        let run = with(scheme).check("");
        assert_eq!(run.exits(0).verdicts(), ["elsewhere: pass"]);
    }
    assert_eq!(other.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
#[ignore = "needs python3"]
fn a_stated_port_is_used_and_a_taken_one_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let project = tracker(
        "raw safe",
        &format!("port = {port}\nnetwork = \"open\"\n{ISSUES}"),
    );
    let config = project.read("md-gate.toml");
    project.write(
        "md-gate.toml",
        config.replace("{upstream}", &format!("http://localhost:{port}")),
    );
    project
        .check("")
        .exits(2)
        .says(&format!("cannot listen on port {port}"));
    drop(taken);
    assert_eq!(
        project.check("").verdicts(),
        ["raw: fail /issues/*.title", "safe: pass"]
    );
}

#[test]
#[ignore = "needs python3"]
fn a_server_has_its_stdin_closed_before_it_is_ended() {
    let project = tracker("safe", ISSUES);
    project.check("").exits(0);
    assert!(project.path("ended").exists());
}

#[test]
#[ignore = "needs python3"]
fn text_in_a_resource_or_after_a_retry_is_judged() {
    let project = tracker(
        "embedded later",
        &format!("env.STATELESS = \"1\"\n{ISSUES}"),
    );
    assert_eq!(
        project.check("").verdicts(),
        [
            "embedded: fail /issues/*.title",
            "later: fail /issues/*.title"
        ]
    );
}

#[test]
#[ignore = "needs python3"]
fn a_server_that_dies_hangs_or_floods_costs_one_input() {
    let project = tracker(
        "dies hangs floods",
        &format!("{ISSUES}[limits]\nrender_ms = 1000"),
    );
    let run = project.check("").exits(1);
    let crashes = run.findings("panic");
    assert_eq!(crashes.len(), 3, "{crashes:#?}");
    for crash in crashes {
        assert!(
            crash["input"].as_str().unwrap().contains("\\\\|"),
            "{crash}"
        );
    }
    // The probes after it were tried.
    assert_eq!(run.findings("control-char").len(), 3);
    run.says("out of cheese")
        .says("`limits.render_ms`")
        .says("`limits.output_bytes`");
}
