//! The feedback that a Python or Node.js server's own code gives.

use serde_json::json;

use super::ISSUES;
use crate::Project;

const PYTHON: &str = include_str!("../../servers/branching.py");
const JAVASCRIPT: &str = include_str!("../../servers/branching.mjs");
const VERDICTS: [&str; 4] = [
    "safe: pass",
    "status: fail /issues/* error.message",
    "unreached: fail",
    "unsampled: fail /issues/*.source",
];

/// `run` ends with the file that has `source`.
fn server(run: &[&str], source: &str) -> Project {
    let project = Project::new();
    let words = json!([run, &["safe", "status", "unreached", "unsampled"]].concat());
    project
        .write(run[run.len() - 1], source)
        .write("issue.json", r#"{"title": "Crash"}"#)
        .write(
            "md-gate.toml",
            format!("[[mcp]]\nname = \"t\"\nrun = {words}\n{ISSUES}"),
        );
    project
}

fn is_followed(run: &[&str], source: &str) {
    let project = server(run, source);
    let all = project.check("").exits(1);
    assert_eq!(all.verdicts(), VERDICTS);
    let line = source.lines().position(|it| it.contains("Verbose"));
    let places = Vec::from_iter(all.findings("unreached").into_iter().map(|it| {
        let place = &it["location"];
        json!([place["file"], place["line"]])
    }));
    assert_eq!(places, [json!([run[run.len() - 1], line.unwrap() + 1])]);
    // The other tools' branches are not its own.
    project.check("--only t/safe").exits(0);
}

#[test]
#[ignore = "needs python3"]
fn a_python_server_leads_to_keys_and_statuses_and_names_what_never_ran() {
    is_followed(&["python3", "server.py"], PYTHON);
}

#[test]
#[ignore = "needs node"]
fn a_node_server_leads_to_keys_and_statuses_and_names_what_never_ran() {
    is_followed(&["node", "server.mjs"], JAVASCRIPT);
}

#[test]
#[ignore = "needs node"]
fn a_commonjs_server_behind_a_launcher_is_followed() {
    let source = JAVASCRIPT.replace("import ", "const ");
    let source = source.replace(" from \"", " = require(\"");
    let source = source.replace("fs\";", "fs\");");
    let source = source.replace("readline\";", "readline\");");
    let launcher =
        r#"require("child_process").spawn("node", process.argv.slice(1), { stdio: "inherit" })"#;
    is_followed(&["node", "-e", launcher, "server.cjs"], &source);
}

#[test]
#[ignore = "needs node"]
fn a_library_in_a_bundle_is_not_the_server() {
    let library = "// node_modules/loud/index.js
function loud(text) { if (existsSync('loud')) return `Loud ${text}`; return text; }
// src/server.js
";
    let own = JAVASCRIPT.replace("text.replace(", "loud(text).replace(");
    is_followed(&["node", "server.mjs"], &[library, &own].concat());
}

#[test]
#[ignore = "needs node"]
fn a_minified_server_is_probed_and_claims_no_branches() {
    let source = format!("{JAVASCRIPT}// {}", "x".repeat(50_000));
    let run = server(&["node", "server.mjs"], &source).check("--only t/safe");
    assert_eq!(run.verdicts(), ["safe: pass"]);
    assert_eq!(run.tool("safe")["branches"], json!(null));
}
