//! Formatters that are commands, and the ways in which they go wrong.

use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{COMMAND, LEAKY, Project, STRICT};

/// `STRICT`, but it runs `action` when the note is a lone pipe.
fn on_a_pipe(action: &str) -> Project {
    let project = Project::with_command(&STRICT.replace(
        "case $value in",
        &format!("case $value in '|') {action} ;;"),
    ));
    project.append(
        "md-gate.toml",
        "[limits]\nrender_ms = 1500\noutput_bytes = 20000\n",
    );
    project
}

/// Waits for what another process is about to do.
#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let mut tries = (0..600).inspect(|_| std::thread::sleep(Duration::from_millis(50)));
    assert!(tries.any(|_| holds()));
}

/// A process that was killed may stay as a zombie, where nothing reaps orphans.
fn is_running(project: &Project, pid_file: &str) -> bool {
    let pid = project.read(pid_file);
    match std::fs::read_to_string(format!("/proc/{}/stat", pid.trim())) {
        Ok(stat) => !stat.contains(") Z"),
        Err(_) => project
            .command("sh", "-c")
            .arg(format!("kill -0 {pid}"))
            .output()
            .unwrap()
            .status
            .success(),
    }
}

#[test]
fn a_commands_finding_lies_at_its_line_in_the_config() {
    let run = Project::with_command(LEAKY).check("").exits(1);
    let finding = &run.findings("text-lost")[0];
    assert_eq!(
        (&finding["field"], &finding["input"]),
        (&json!("note"), &json!("a|b"))
    );
    assert_eq!(
        finding["location"],
        json!({"file": "md-gate.toml", "line": 3})
    );
    assert_eq!(
        run.json()["commands"],
        json!([{"name": "notes", "role": "command", "run": ["sh", "format.sh"], "outcome": "ok", "message": null}])
    );
}

#[test]
fn with_no_subcommand_check_runs() {
    Project::with_command(STRICT)
        .run("--allow-exec")
        .exits(0)
        .says("md-gate passed");
    Project::new()
        .run("")
        .exits(2)
        .says("no formatter is registered");
}

#[test]
fn once_mode_starts_a_process_for_each_input() {
    let project = Project::with_command(r#"sed 's/.*:"/Note /; s/"}$//'"#);
    project.write("md-gate.toml", COMMAND.replace("mode = \"lines\"", ""));
    assert_eq!(
        project.check("--cases 0").exits(1).findings("raw-html")[0]["input"],
        "a<T>b"
    );
}

#[test]
fn a_sample_keeps_its_keys_unless_they_are_data_and_gains_no_null() {
    let project = Project::with_command(
        r#"while IFS= read -r line; do printf '%s\n' "$line" >> seen; echo '{"markdown":"x"}'; done"#,
    );
    project
        .write(
            "sample.json",
            r#"{"größe": "a", "labels": {"bug": "b"}, "rows": [{"on": true}]}"#,
        )
        .append("md-gate.toml", "maps = [\"labels\"]\n");
    let report = project.check("--jobs 1").json();
    let fields: Vec<&Value> = report["formatters"][0]["fields"]
        .as_array()
        .unwrap()
        .iter()
        .map(|field| &field["path"])
        .collect();
    assert_eq!(fields, ["größe", "labels{key}", "labels{}"]);
    let inputs: Vec<Value> = project
        .read("seen")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(inputs.iter().all(|input| input["größe"].is_string()
        && input["labels"].is_object()
        && input["rows"].is_array()));
    assert!(
        inputs
            .iter()
            .any(|input| input["labels"].get("bug").is_none())
    );
    assert!(inputs.iter().any(|input| input["rows"][0]["on"] == false));
    assert!(!project.read("seen").contains("null"));
}

const TRACE: &str = "yes '  at load (file:///app/node_modules/reports/load.js:873:9)' | head -n 30";

#[test]
fn a_crash_names_its_cause_before_or_after_a_stack_trace() {
    for said in [
        format!("echo no module; {TRACE}"),
        format!("{TRACE}; echo no module"),
    ] {
        let project = on_a_pipe(&format!("({said}) >&2; exit 1"));
        let finding = &project.check("").exits(1).findings("panic")[0];
        let observed = finding["observed"].as_str().unwrap();
        assert!(observed.contains("no module"), "{observed}");
        assert!(observed.len() < 1000, "{observed}");
    }
}

#[test]
fn the_markdown_report_keeps_the_end_of_a_crash() {
    let project = on_a_pipe(&format!("({TRACE}; echo no module) >&2; exit 1"));
    let run = project.run("check --allow-exec --format markdown").exits(1);
    assert!(run.stdout.contains("no module"), "{}", run.stdout);
}

#[test]
fn a_long_log_before_a_crash_is_cut() {
    let said = format!("yes starting | head -n 5000; echo no module; {TRACE}");
    let project = Project::with_command(&format!("({said}) >&2; exit 1"));
    let run = project.check("").exits(2);
    run.says("no module").says("exit status: 1: …");
}

#[test]
#[ignore = "waits for hangs"]
fn a_command_that_goes_wrong_is_named_with_its_input_and_never_passes() {
    let failures = [
        (
            "echo broken >&2; exit 3",
            "crashed",
            "exit status: 3: broken",
        ),
        ("kill -9 $$", "crashed", "signal: 9"),
        (r#"echo '{"crashed":"KeyError"}'"#, "crashed", "KeyError"),
        (r#"echo '{"markdown":1}'"#, "nonsense", "expected a string"),
        (
            "echo hello",
            "hung",
            "its last line, \"hello\", is not an answer",
        ),
        (
            "while :; do printf xxxxxxxxxxxxxxxxxxxx; done",
            "flooded",
            "limits.output_bytes",
        ),
        ("sleep 600", "hung", "limits.render_ms"),
    ];
    for (action, outcome, cause) in failures {
        let run = on_a_pipe(action).check("").exits(1);
        let finding = &run.findings("panic")[0];
        assert_eq!(
            (&finding["field"], &finding["input"]),
            (&json!("note"), &json!("|")),
            "{action}"
        );
        assert!(
            finding["observed"].as_str().unwrap().contains(cause),
            "{finding}"
        );
        assert_eq!(run.json()["commands"][0]["outcome"], outcome);
        assert_eq!(run.json()["formatters"][0]["status"], "fail");
    }
}

#[test]
#[ignore = "waits for hangs"]
fn what_a_hung_command_started_is_ended_with_it() {
    let project = on_a_pipe("sleep 600 & echo $! > child; wait");
    project.check("").exits(1);
    eventually(|| !is_running(&project, "child"));
}

#[test]
fn ctrl_c_ends_every_process_group() {
    let project = Project::with_command("sleep 600 & echo $! > started; mv started child; wait");
    project.append("md-gate.toml", "[limits]\nrender_ms = 600000\n");
    let mut gate = project
        .md_gate("check --allow-exec --format json --output report.json")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually(|| project.path("child").exists());
    assert!(is_running(&project, "child"));
    project
        .command("sh", "-c")
        .arg(format!("kill -INT {}", gate.id()))
        .status()
        .unwrap();
    assert_eq!(gate.wait().unwrap().code(), Some(130));
    eventually(|| !is_running(&project, "child"));
    assert!(
        project
            .read("report.json")
            .contains(r#""verdict": "error""#)
    );
}

#[test]
fn a_failure_to_read_or_start_stops_the_run_unless_it_is_told_to_go_on() {
    let project = Project::with_command(STRICT);
    let entry = |name: &str, program: &str, sample: &str| {
        format!("[[command]]\nname = \"{name}\"\nrun = [\"{program}\"]\nsamples = [\"{sample}\"]\n")
    };
    project.append(
        "md-gate.toml",
        &entry("a-absent", "./no-such-program", "sample.json"),
    );
    let stopped = project
        .check("")
        .exits(2)
        .says("cannot start `./no-such-program`")
        .json();
    assert_eq!(stopped["formatters"][1]["status"], "error");

    project.append("md-gate.toml", &entry("b-unread", "sh", "no-such.json"));
    assert_eq!(
        project.check("").exits(2).json()["errors"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    let went_on = project
        .check("--continue-on-error")
        .exits(2)
        .says("no-such.json")
        .says("no-such-program")
        .json();
    assert_eq!(went_on["formatters"][1]["status"], "pass");
    let outcomes: Vec<&Value> = went_on["commands"]
        .as_array()
        .unwrap()
        .iter()
        .map(|command| &command["outcome"])
        .collect();
    assert_eq!(outcomes, ["ok", "cannot-start", "not-run"]);
}

#[test]
fn list_shows_fields_contexts_and_status() {
    let project = Project::with_command(LEAKY);
    project
        .run("list --allow-exec")
        .exits(0)
        .says("formatter notes: fail (md-gate.toml:3)\n  - note  table-cell  fail\n");
}

#[test]
#[ignore = "needs python3"]
fn a_buffer_size_is_not_probed_as_a_length_where_values_are_only_padded() {
    let script = r#"import json, re, sys
BUFFER = 65535
for line in sys.stdin:
    note = json.loads(line)["note"]
    open("huge", "a").write("x" * (len(note) > BUFFER - 9))
    page = f"| Note | Id |\n|---|---|\n| {re.sub('[^a-zA-Z]', '', note):30} | one |"
    print(json.dumps({"markdown": page}), flush=True)
"#;
    let project = Project::with_command(script);
    let config = project
        .read("md-gate.toml")
        .replace("\"sh\"", "\"python3\"");
    project.write("md-gate.toml", config).check("").exits(0);
    assert!((1..10).contains(&project.read("huge").len()));
}
