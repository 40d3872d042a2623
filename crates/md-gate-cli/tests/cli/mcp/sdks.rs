//! A server on the official TypeScript SDK. The packages' tests have one on the Python SDK.

use std::path::PathBuf;
use std::process::Command;

use super::ISSUES;
use crate::{Project, Run};

/// Runs `installer` with the folder as its last argument.
fn installed(name: &str, installer: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut words = installer.split(' ');
    Run::of(
        Command::new(words.next().unwrap()).args(words).arg(&folder),
        "",
    )
    .exits(0);
    folder
}

#[test]
#[ignore = "needs node, and installs the TypeScript SDK"]
fn a_server_on_the_typescript_sdk_is_gated() {
    let sdk = installed(
        "mcp-node",
        "npm install @modelcontextprotocol/sdk@1.32.3 zod@4 --prefix",
    );
    let project = Project::new();
    std::os::unix::fs::symlink(sdk.join("node_modules"), project.path("node_modules")).unwrap();
    project
        .write("sdk.mjs", include_str!("../../servers/sdk.mjs"))
        .write("issue.json", r#"{"title": "crash"}"#)
        .write("md-gate.toml", format!(
            "[[mcp]]\nname = \"t\"\nrun = [\"node\", \"sdk.mjs\"]\nenv.TRACKER_URL = \"{{upstream}}\"\n{ISSUES}"
        ));
    let run = project.check("").exits(1);
    // It reads a title whatever the status is.
    let verdict = "raw: fail /issues/*.title /issues/* error.title";
    assert_eq!(run.verdicts()[1], verdict);
    assert_eq!(run.findings("panic"), Vec::<serde_json::Value>::new());
}
