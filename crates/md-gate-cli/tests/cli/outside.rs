//! Tests that need Node.js or Chromium.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;

use crate::reports::hostile_project;
use crate::{Project, Run, repository};

/// A table whose cell is escaped, but for the characters that `leaked` matches, and two readers.
fn table_with_readers(leaked: &str) -> Project {
    let project = Project::with_command("exec node format.mjs");
    let escaper = repository().join("packages/javascript/md-safe/src/index.js");
    let script = format!(
        r#"import {{ createInterface }} from "node:readline";
import {{ Escaper }} from {escaper:?};
const text = (part, at) => at % 2 ? part : new Escaper("mattermost").cell(part).replace(/#(?=\d+(?![\d;]))|(?<=GH)-/gi, "$&\u2060");
for await (const line of createInterface({{ input: process.stdin }})) {{
  const note = JSON.parse(line).note.split(/({leaked})/).map(text).join("");
  console.log(JSON.stringify({{ markdown: `| Key | Note |\n|---|---|\n| ${{note}} | one |\n` }}));
}}"#
    );
    project.write("format.mjs", script);
    let install = "install --ignore-scripts --prefix . marked@18.4.2 markdown-it@15.0.3";
    Run::of(&mut project.command("npm", install), "").exits(0);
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
#[ignore = "needs node, and installs two readers"]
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
#[ignore = "needs node, and installs two readers"]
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
