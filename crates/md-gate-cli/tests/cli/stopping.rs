//! A run that is stopped says what it knows.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::{LEAKY, Project};

#[test]
fn a_cause_is_printed_when_it_is_confirmed_and_a_signal_gives_a_report_of_it() {
    // It answers twenty times, which is enough for the first fault, and then waits.
    let wait = "do\n  n=$((n + 1)); [ $n -gt 20 ] && sleep 600\n";
    for signal in ["-INT", "-TERM"] {
        let project = Project::with_command(&LEAKY.replacen("do\n", wait, 1));
        project.append("md-gate.toml", "[limits]\nrender_ms = 60000\n");
        let mut gate = project.md_gate("check --allow-exec --jobs 1 --update-baseline");
        let mut gate = (gate.stdout(Stdio::piped()).stderr(Stdio::piped()))
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(gate.stderr.take().unwrap()).lines();
        assert_eq!(
            lines.next().unwrap().unwrap(),
            "md-gate: found text-lost in `notes`, at `note`, with \"a|b\""
        );
        let kill = format!("kill {signal} {}", gate.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        let output = gate.wait_with_output().unwrap();
        let report = String::from_utf8(output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(130));
        for part in [
            "error[text-lost]",
            "field `note`",
            "error[unresolved]",
            "did not finish",
        ] {
            assert!(report.contains(part), "no {part} in {report}");
        }
        assert!(!project.path("md-gate-baseline.json").exists());
    }
}
