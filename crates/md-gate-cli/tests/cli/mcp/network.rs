//! What a server can reach, and how it comes to the stand-in.

use std::io::ErrorKind;
use std::net::TcpListener;

use super::{ISSUES, tracker};
use crate::Project;

const RAW: &str = "raw: fail /issues/*.title";

/// The server asks for `base`, and is told nothing of the stand-in.
fn asking(base: &str, tools: &str, rest: &str) -> Project {
    let project = tracker(tools, &format!("{rest}{ISSUES}"));
    let config = project.read("md-gate.toml");
    project.write("md-gate.toml", config.replace("{upstream}", base));
    project
}

#[test]
#[ignore = "needs python3"]
fn any_host_is_answered_over_https_and_the_address_may_be_a_host() {
    for base in ["https://tracker.invalid", "http://{upstream_host}"] {
        let run = asking(base, "raw safe", "").check("");
        assert_eq!(run.verdicts(), [RAW, "safe: pass"]);
    }
}

#[test]
#[ignore = "needs node"]
fn node_s_own_fetch_comes_to_the_stand_in() {
    for base in ["https://tracker.invalid:8443", "http://tracker.invalid"] {
        let project = tracker("raw", "");
        let table = format!("[[mcp]]\nname = \"t\"\nrun = [\"node\", \"s.mjs\", \"{base}\"]\n");
        project
            .write("s.mjs", include_str!("../../servers/fetching.mjs"))
            .write("md-gate.toml", table + "sources = []\n" + ISSUES);
        assert_eq!(project.check("").verdicts(), [RAW]);
    }
}

#[test]
#[ignore = "needs python3"]
fn a_tunnel_to_the_stand_in_itself_is_answered() {
    let run = tracker("tunnelled", ISSUES).check("");
    let verdict = "tunnelled: fail /issues/*.title /issues/* error.title";
    assert_eq!(run.verdicts(), [verdict]);
}

#[test]
#[ignore = "needs python3"]
fn a_server_that_does_not_trust_the_certificate_does_not_pass() {
    let own = "env.SSL_CERT_FILE = \"none.pem\"\n";
    asking("https://tracker.invalid", "quiet", own)
        .check("")
        .exits(1)
        .says("did not trust the stand-in's certificate for `tracker.invalid`");
}

#[test]
#[ignore = "needs python3"]
#[cfg(target_os = "linux")]
fn only_the_stand_in_can_be_reached_unless_the_network_is_open() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    other.set_nonblocking(true).unwrap();
    let port = other.local_addr().unwrap().port();
    let project = |rest| tracker("direct", &format!("env.PORT = \"{port}\"\n{rest}{ISSUES}"));
    project("")
        .check("")
        .exits(1)
        .says("it tried to reach another machine or port");
    assert_eq!(other.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    project("network = \"open\"\n").check("").exits(0);
    assert!(other.accept().is_ok());
}

#[test]
#[ignore = "needs python3"]
fn no_url_that_a_server_is_given_names_a_real_host() {
    let call = "[[mcp.call]]\ntool = \"notes\"\narguments.name = \"https://asked.test/a\"\n";
    let project = tracker(
        "notes",
        &format!("{ISSUES}headers.link = \"<https://next.test/>\"\n{call}"),
    );
    project.write("issue.json", r#"{"title": "See https://served.test/a"}"#);
    project.check("").exits(0);
    let given = project.read("given.txt");
    for host in ["asked", "next", "served"] {
        assert!(
            given.contains(&format!("//{host}.test.gate.invalid/")),
            "{host}"
        );
        assert!(!given.contains(&format!("//{host}.test/")), "{host}");
    }
}
