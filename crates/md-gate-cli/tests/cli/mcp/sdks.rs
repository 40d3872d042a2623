//! Servers on the official SDKs.

use std::path::PathBuf;
use std::process::Command;

use super::ISSUES;
use crate::{Project, Run, repository};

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
#[ignore = "needs python3, and installs the Python SDK"]
fn the_example_on_the_python_sdk_passes_and_fails_without_its_escaper() {
    let sdk = installed(
        "mcp-python",
        "python3 -m pip install --upgrade mcp==2.4.1 --target",
    );
    let project = Project::new();
    for file in ["server.py", "issue.json", "md-gate.toml"] {
        project.write(
            file,
            std::fs::read(repository().join("examples/mcp").join(file)).unwrap(),
        );
    }
    let md_safe = repository().join("packages/python/md-safe");
    let path = format!(
        "env = {{ PYTHONPATH = \"{}:{}\",",
        sdk.display(),
        md_safe.display()
    );
    project.write(
        "md-gate.toml",
        project.read("md-gate.toml").replace("env = {", &path),
    );
    project
        .run("--allow-exec")
        .exits(0)
        .says("passed with 0 errors and 0 warnings in 1 formatter (2 fields, 0 unresolved)");
    project.write(
        "server.py",
        project.read("server.py").replace("md.heading", ""),
    );
    project
        .run("--allow-exec")
        .exits(1)
        .says("`/issues/*.title`, heading")
        .says("md_safe.Escaper(\"model\").heading(value)");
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
    assert_eq!(run.verdicts()[1], "raw: fail /issues/*.title");
    assert_eq!(run.findings("panic"), Vec::<serde_json::Value>::new());
}
