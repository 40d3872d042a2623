//! What did not run never passes, and what is not the formatter's doing never fails it.

use std::process::Stdio;

use crate::{COMMAND, LEAKY, Project, STRICT};

const BASELINE: &str = "md-gate-baseline.json";

/// `script`, with `step` before each answer.
fn before_each_answer(script: &str, step: &str) -> String {
    script.replace(
        "\n  value=${line#",
        &format!("\n  {step}\n  value=${{line#"),
    )
}

#[test]
fn a_command_that_cannot_render_its_sample_is_exit_2_and_leaves_the_baseline() {
    let project = Project::with_command(LEAKY);
    project.append("md-gate.toml", "[rules]\npanic = \"off\"\n");
    project.check("--update-baseline").exits(0);
    let accepted = project.read(BASELINE);
    for (script, cause) in [
        ("echo no module >&2; exit 1", "no module"),
        (r#"read line; echo '{"crashed":"KeyError"}'"#, "KeyError"),
        (r#"read line; echo '{"rejected":"no token"}'"#, "no token"),
    ] {
        project.write("format.sh", script);
        for args in ["", "--update-baseline --continue-on-error"] {
            let run = project.check(args).exits(2);
            run.says("fails on its sample 1").says(cause);
            assert_eq!(project.read(BASELINE), accepted);
        }
    }
}

#[test]
fn every_sample_must_render() {
    let project = Project::with_command(STRICT);
    let config = COMMAND.replace("\"sample.json\"", "\"sample.json\", \"second.json\"");
    project
        .write("md-gate.toml", config)
        .write("second.json", r#"{"note": "two words"}"#);
    project.check("").exits(2).says("its sample 2");
}

#[test]
#[ignore = "waits for hangs"]
fn an_accepted_hang_hides_no_other_fault() {
    let hang = r#"case $line in *'"|"'*) sleep 600 ;; esac"#;
    let project = Project::with_command(&before_each_answer(STRICT, hang));
    project.append("md-gate.toml", "[limits]\nrender_ms = 1500\n");
    project.check("--update-baseline").exits(0);
    project.write("format.sh", before_each_answer(LEAKY, hang));
    let run = project.check("").exits(1);
    assert_eq!(run.findings("raw-html").len(), 1);
    assert_eq!(run.json()["accepted"][0]["input"], "|");
}

#[test]
#[ignore = "waits for hangs"]
fn a_field_that_keeps_hanging_is_given_up_and_fails() {
    let hanging = STRICT.replace(r#"echo '{"rejected":"not a word"}'"#, "sleep 600");
    let project = Project::with_command(&hanging);
    let config = "[limits]\nrender_ms = 500\n[rules]\npanic = \"off\"\n";
    let run = project
        .append("md-gate.toml", config)
        .check("--jobs 16")
        .exits(1);
    let findings = run.findings("unresolved");
    assert!(findings.iter().any(|finding| finding["field"] == "note"));
    run.says("it hung on 100 inputs, and the rest were not tried");
}

#[test]
fn a_clean_render_that_changes_is_exit_2() {
    let count = "n=$((n + 1))";
    for change in [
        r#"echo '{"markdown":"Rate limit exceeded"}'; continue"#,
        r#"echo '{"rejected":"no quota"}'; continue"#,
        r#"banner=' (cached)'"#,
    ] {
        let step = format!("{count}; if [ $n -gt 40 ]; then {change}; fi");
        let script = STRICT.replace(r#""$value" ;;"#, r#""$value$banner" ;;"#);
        let project = Project::with_command(&before_each_answer(&script, &step));
        let run = project.check("--jobs 2").exits(2);
        run.says("its output changed during the run");
    }
    let counting = STRICT.replace(r#""$value" ;;"#, r#""$value, call $n" ;;"#);
    let project = Project::with_command(&before_each_answer(&counting, count));
    project.check("").exits(0);
}

#[test]
fn a_selection_that_matches_nothing_is_exit_2_unless_it_is_a_shard() {
    let project = Project::with_command(LEAKY);
    let run = project.check("--contexts fence --update-baseline").exits(2);
    run.says("the fields are in: table-cell");
    assert!(!project.path(BASELINE).exists());
    project.check("--contexts fence,table-cell").exits(1);
    project.check("--contexts fence --shard 1/1").exits(0);
    let run = project.check("--fail-unresolved nite").exits(2);
    run.says("`--fail-unresolved nite` matches no formatter and no field");
    let run = project.run("replay --allow-exec").exits(2);
    run.says("corpora: the corpus has no entry");
}

#[test]
#[ignore = "waits for hangs"]
fn start_up_has_a_limit_of_its_own() {
    let project = Project::with_command(&format!("sleep 2\n{STRICT}"));
    project.append("md-gate.toml", "[limits]\nrender_ms = 1500\n");
    project.check("--jobs 2").exits(0);
    project.append("md-gate.toml", "start_ms = 1\n");
    project.check("").exits(2).says("limits.start_ms");
}

#[test]
fn a_log_line_is_no_answer() {
    let log = r#"echo INFO rendering; echo; echo '{"level":"info"}'"#;
    let project = Project::with_command(&before_each_answer(STRICT, log));
    project.check("").exits(0);
    project.write("format.sh", before_each_answer(LEAKY, log));
    let run = project.check("").exits(1);
    assert_eq!(run.findings("text-lost")[0]["input"], "a|b");
}

#[test]
#[ignore = "waits for a child"]
fn a_child_that_holds_stdout_open_is_no_hang() {
    let project = Project::with_command(r#"sleep 600 & tr -cd 'a-z'"#);
    project.write("md-gate.toml", COMMAND.replace("mode = \"lines\"", ""));
    let report = project.check("--cases 0").json();
    assert_eq!(report["commands"][0]["outcome"], "ok");
}

#[test]
fn env_reaches_the_command() {
    let project = Project::with_command(&format!("[ \"$LOG\" = off ] || exit 1\n{STRICT}"));
    project.append("md-gate.toml", "env = { LOG = \"off\" }\n");
    project.check("").exits(0);
    project.write("md-gate.toml", format!("{COMMAND}env.\"A=B\" = \"c\""));
    let run = project.check("").exits(2);
    run.says("md-gate.toml:8: `env` cannot set");
}

#[test]
fn the_gates_own_long_probe_may_pass_the_output_limit() {
    let project = Project::with_command(STRICT);
    let long = r#"[ ${#line} -gt 300 ] && { printf '{"markdown":"%0SIZEd"}\n' 0; continue; }"#;
    project.append("md-gate.toml", "[limits]\noutput_bytes = 1000\n");
    // The second is too long even to be read.
    for size in ["2000", "20000"] {
        let step = long.replace("SIZE", size);
        project.write("format.sh", before_each_answer(STRICT, &step));
        project.check("").exits(0);
    }
}

#[test]
fn shards_that_update_at_once_lose_nothing() {
    // No command starts to answer until both shards have read the baseline.
    let meet = "touch here.$PPID; until [ $(ls here.* | wc -l) -ge 2 ]; do sleep 0.05; done";
    let project = Project::with_command(&format!("{meet}\n{LEAKY}"));
    for name in ["a", "b", "c"] {
        let entry = COMMAND.replace("version = 1", "").replace("notes", name);
        project.append("md-gate.toml", &entry);
    }
    let shards = [1, 2].map(|shard| {
        let args = format!("check --allow-exec --update-baseline --shard {shard}/2");
        let mut command = project.md_gate(&args);
        command.stdout(Stdio::null()).spawn().unwrap()
    });
    for mut shard in shards {
        assert!(shard.wait().unwrap().success());
    }
    project.check("").exits(0);
}

#[test]
#[ignore = "waits for hangs"]
fn a_long_run_shows_progress_in_a_log() {
    let project = Project::with_command(&format!("sleep 4\n{STRICT}"));
    let run = project.check("--jobs 1").exits(0);
    let line = "md-gate: 0 of 1 formatter checked, 1 call, ";
    assert!(run.stderr.starts_with(line), "{}", run.stderr);
}

#[test]
fn a_run_that_judged_nothing_is_exit_2_whatever_the_levels() {
    let project = Project::with_command(r#"while read -r _; do echo '{"markdown":"Hi"}'; done"#);
    project.check("").exits(1);
    project.check("--update-baseline").exits(2);
    assert!(!project.path(BASELINE).exists());
    project
        .append("md-gate.toml", "[rules]\nunresolved = \"off\"\n")
        .check("")
        .exits(2)
        .says("no formatter was checked");
}
