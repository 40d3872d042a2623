//! Tests that need Chromium.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;

use crate::Run;
use crate::reports::hostile_project;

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
