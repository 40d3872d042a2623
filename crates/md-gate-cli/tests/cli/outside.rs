//! Tests that need Python, Node.js or Chromium.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;

use crate::reports::hostile_project;
use crate::{Project, Run, repository};

fn copy_of_example(folder: &str) -> Project {
    let project = Project::new();
    for entry in repository()
        .join("examples")
        .join(folder)
        .read_dir()
        .unwrap()
        .flatten()
    {
        std::fs::copy(
            entry.path(),
            project.path(entry.file_name().to_str().unwrap()),
        )
        .unwrap();
    }
    project
}

/// The example passes as it is, and fails once `escaping` is taken out.
fn assert_is_gated(project: &Project, script: &str, escaping: (&str, &str), field: &str) {
    assert_eq!(
        project.check("--fail-unresolved").exits(0).json()["findings"],
        serde_json::json!([])
    );
    project.write(script, project.read(script).replace(escaping.0, escaping.1));
    assert_eq!(
        project.check("--cases 0").exits(1).findings("raw-html")[0]["field"],
        field
    );
}

#[test]
#[ignore = "needs python3"]
fn the_python_example() {
    let project = copy_of_example("python");
    // A version manager's wrapper can take ten times as long to start as Python does.
    let python = Run::of(
        project
            .command("python3", "-c")
            .arg("import sys; print(sys.executable)"),
        "",
    )
    .stdout;
    project.write(
        "md-gate.toml",
        project
            .read("md-gate.toml")
            .replace("python3", python.trim()),
    );
    assert_is_gated(&project, "report.py", ("text(name)", "name"), "jobs{key}");
}

#[test]
#[ignore = "needs node"]
fn the_javascript_example() {
    assert_is_gated(
        &copy_of_example("javascript"),
        "changelog.mjs",
        ("text(change.subject)", "change.subject"),
        "changes[].subject",
    );
}

/// A table whose cell is escaped, but for the characters that `leaked` matches, and two readers.
fn table_with_readers(leaked: &str) -> Project {
    let project = Project::with_command("exec node format.mjs");
    let example =
        std::fs::read_to_string(repository().join("examples/javascript/changelog.mjs")).unwrap();
    let table = format!(
        "markdown: `| Key | Note |\\n|---|---|\\n| ${{JSON.parse(line).note.split(/({leaked})/).map((part, at) => at % 2 ? part : text(part)).join('')}} | one |\\n`"
    );
    project.write(
        "format.mjs",
        example.replace("markdown: changelog(JSON.parse(line))", &table),
    );
    std::os::unix::fs::symlink(
        concat!(env!("CARGO_TARGET_TMPDIR"), "/../readers/node_modules"),
        project.path("node_modules"),
    )
    .unwrap();
    for reader in ["marked", "markdown-it"] {
        project.write(
            &format!("{reader}.mjs"),
            std::fs::read(repository().join(format!("adapters/{reader}.mjs"))).unwrap(),
        );
        project.append("md-gate.toml", &format!("[[reader]]\nname = \"{reader}\"\nrun = [\"node\", \"{reader}.mjs\"]\nmode = \"lines\"\n"));
    }
    project
}

#[test]
#[ignore = "needs node, and the packages that `cargo xtask readers` installs"]
fn a_line_separator_in_a_cell_is_found_through_marked_only() {
    let report = table_with_readers(r"\u2028").check("").exits(1).json();
    let findings = report["findings"].as_array().unwrap();
    assert!(
        findings
            .iter()
            .all(|finding| finding["readers"] == serde_json::json!(["marked"])),
        "{findings:#?}"
    );
    assert!(
        findings
            .iter()
            .any(|finding| finding["rule"] == "structure" && finding["input"] == "a\u{2028}b")
    );
}

#[test]
#[ignore = "needs node, and the packages that `cargo xtask readers` installs"]
fn outside_readers_agree_on_a_pipe_and_raise_no_false_alarm() {
    assert_eq!(
        table_with_readers("(?!)").check("").exits(0).json()["findings"],
        serde_json::json!([])
    );
    let found = table_with_readers(r"\|")
        .check("")
        .exits(1)
        .findings("structure");
    assert_eq!(
        found[0]["readers"],
        serde_json::json!(["comrak", "pulldown-cmark", "marked", "markdown-it"])
    );
}

/// The page's witnesses name a listener of this test. A page that does fetch and run shows that
/// the test would notice, and the report is also tried without its content security policy.
#[test]
#[ignore = "needs chromium"]
fn the_html_report_makes_no_request_and_runs_nothing() {
    let project = hostile_project();
    let report = project.run("check --allow-exec --format html").stdout;
    let unguarded: String = report
        .lines()
        .filter(|line| !line.contains("Content-Security-Policy"))
        .collect();
    let live = "<script>alert(1)</script><img src=https://evil.invalid/i>";
    for (page, acts) in [(report.as_str(), false), (&unguarded, false), (live, true)] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let page = page.replace("https://evil.invalid", &format!("http://{address}"));
        project.write(
            "page.html",
            page.replace("alert(1)", "document.title=7*191"),
        );

        let quiet = "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
        let mut chromium = project.command(
            "chromium",
            &format!(
                "--headless --disable-gpu {quiet} --user-data-dir=profile --timeout=3000 --dump-dom"
            ),
        );
        chromium.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        // As root, Chromium does not start with its sandbox.
        chromium.args((project.path("").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        let dom = Run::of(chromium.arg(project.path("page.html")), "")
            .exits(0)
            .stdout;

        listener.set_nonblocking(true).unwrap();
        let was_called = listener
            .accept()
            .map_err(|error| assert_eq!(error.kind(), ErrorKind::WouldBlock))
            .is_ok();
        assert_eq!((was_called, dom.contains("<title>1337")), (acts, acts));
    }
}
