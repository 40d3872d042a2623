//! The baseline and the corpus.

use std::process::Stdio;

use crate::{COMMAND, LEAKY, Project, STRICT, with_bom_and_crlf};

const BASELINE: &str = "md-gate-baseline.json";
/// Version 1 of each format, as a release wrote it. Every later release has to read these.
const CORPUS_V1: &str = r#"{
  "version": 1,
  "formatter": "notes",
  "field": "note",
  "input": "int | None",
  "with": [],
  "shape": {"rows[]": "1"},
  "rule": "text-lost",
  "note": "From a bug report"
}
"#;
const BASELINE_V1: &str = r#"{
  "version": 1,
  "accepted": [
    {
      "formatter": "notes",
      "field": "note",
      "rule": "text-lost",
      "context": "table-cell",
      "input": "a|b"
    }
  ]
}
"#;
const BASELINE_V2: &str = r#"{
  "version": 2,
  "accepted": [
    {"formatter":"notes","rule":"control-char"},
    {"formatter":"notes","field":"note","context":"table-cell","rule":"live-image"}
  ]
}
"#;

fn with_two_commands() -> Project {
    let project = Project::with_command(LEAKY);
    project.append(
        "md-gate.toml",
        &COMMAND.replace("version = 1", "").replace("notes", "other"),
    );
    project
}

#[test]
fn a_baseline_accepts_old_faults_and_not_new_ones() {
    let project = Project::with_command(LEAKY);
    let run = project.write(BASELINE, BASELINE_V1).check("").exits(1);
    assert!(run.findings("text-lost").is_empty() && run.findings("structure").is_empty());
    assert_eq!(run.findings("live-image").len(), 1);
    project.check("--update-baseline").exits(0);
    project.check("--seed 7").exits(0);
    project.check("--no-baseline").exits(1);
    let written = project.read(BASELINE);
    project.check("--update-baseline --seed 7").exits(0);
    assert_eq!(project.read(BASELINE), written);
}

#[test]
fn a_baseline_with_an_entry_for_controls_and_one_for_their_field_accepts_one_cause() {
    let project = Project::with_command(LEAKY);
    let run = project.write(BASELINE, BASELINE_V2).check("").exits(0);
    assert_eq!(run.json()["findings"], serde_json::json!([]));
    project.run("check --allow-exec").says("accepts 1 more");
}

#[test]
fn a_baseline_has_one_line_for_each_cause_and_context() {
    let project = Project::with_command(LEAKY);
    project.check("--update-baseline").exits(0);
    assert_eq!(project.read(BASELINE), BASELINE_V2);
    project.write(BASELINE, with_bom_and_crlf(BASELINE_V2));
    project.check("").exits(0);
}

#[test]
fn a_fault_in_a_new_context_is_new_unless_version_1_accepted_the_field() {
    let twice = LEAKY.replace(
        r#"|\\n"}\n' "$value""#,
        r#"|\\n\\n## %s"}\n' "$value" "$value""#,
    );
    let project = Project::with_command(&twice);
    let report = project
        .write(BASELINE, BASELINE_V2)
        .check("")
        .exits(1)
        .json();
    assert_eq!(report["causes"].as_array().unwrap().len(), 1);
    assert_eq!(
        report["causes"][0]["contexts"],
        serde_json::json!(["heading"])
    );

    let version_1 = BASELINE_V2
        .replace("2,", "1,")
        .replace(r#""rule":"con"#, r#""field":"note","rule":"con"#);
    project.write(BASELINE, version_1).check("").exits(0);
}

#[test]
fn shards_that_update_at_once_lose_nothing() {
    let (alone, together) = (with_two_commands(), with_two_commands());
    alone.check("--update-baseline").exits(0);
    let start = |only| {
        let mut shard = together.md_gate(&format!(
            "check --allow-exec --update-baseline --only {only}"
        ));
        shard.stdout(Stdio::null()).spawn().unwrap()
    };
    for mut child in ["notes", "other"].map(start) {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(together.read(BASELINE), alone.read(BASELINE));
}

#[test]
fn an_entrys_witness_brings_up_no_other_finding() {
    let project = Project::with_command(
        &STRICT.replace("case $value in", "case $value in 'int | None') exit 1 ;;"),
    );
    project
        .write(BASELINE, BASELINE_V1.replace("a|b", "int | None"))
        .check("")
        .exits(0);
}

#[test]
fn an_entry_that_excuses_nothing_fails_until_it_is_dropped() {
    let project = Project::with_command(STRICT);
    let stale = project
        .write(BASELINE, BASELINE_V1)
        .check("")
        .exits(1)
        .findings("stale-declaration");
    assert_eq!(
        stale[0]["location"],
        serde_json::json!({"file": BASELINE, "line": 5})
    );
    project.check("--contexts prose").exits(0);
    let entry = r#"{"version": 1, "formatter": "notes", "field": "note", "input": "a"}"#;
    project.write("corpora/word.json", entry);
    project.run("replay --allow-exec").exits(0);
    project.check("--update-baseline").exits(0);
    assert!(!project.read(BASELINE).contains("notes"));
}

#[test]
fn an_entry_for_a_warning_that_is_gone_only_warns() {
    let project = Project::with_command(STRICT);
    project.write(BASELINE, BASELINE_V1.replace("text-lost", "bare-url"));
    let stale = project.check("").exits(0).findings("stale-declaration");
    assert_eq!(stale[0]["level"], "warning");
}

#[test]
fn updating_keeps_the_entries_that_the_run_did_not_cover() {
    let project = with_two_commands();
    project.check("--update-baseline").exits(0);
    project
        .write("format.sh", STRICT)
        .check("--only notes --update-baseline")
        .exits(0);
    assert!(project.read(BASELINE).contains("other") && !project.read(BASELINE).contains("notes"));
}

#[test]
fn an_input_added_by_hand_is_replayed_however_it_was_saved() {
    for entry in [CORPUS_V1.to_owned(), with_bom_and_crlf(CORPUS_V1)] {
        let project = Project::with_command(LEAKY);
        let report = project
            .write("corpora/bug.json", entry)
            .run("replay --allow-exec --format json")
            .exits(1)
            .json();
        assert_eq!(report["findings"].as_array().unwrap().len(), 1);
        assert_eq!(report["findings"][0]["input"], "int | None");
        assert_eq!(
            report["checks"][1],
            serde_json::json!({"name": "catalogue", "status": "skipped", "reason": "not part of this command"})
        );
    }
}

#[test]
fn check_tries_the_corpus_too() {
    let project = Project::with_command(
        &STRICT.replace("case $value in", "case $value in 'int | None') exit 1 ;;"),
    );
    project.check("").exits(0);
    project
        .write("corpora/bug.json", CORPUS_V1)
        .check("")
        .exits(1)
        .says("int | None");
}

#[test]
fn each_cause_is_recorded_as_one_file_that_replays_to_it() {
    let project = with_two_commands();
    let ids = |report: serde_json::Value| {
        report["causes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| each["id"].to_string())
            .collect::<Vec<_>>()
    };
    let found = ids(project.check("--record").exits(1).json());
    let files = project.files("corpora");
    assert_eq!((files.len(), found.len()), (2, 2));
    assert!(project.read(&files[0]).contains("\"a|b\""));
    assert_eq!(
        ids(project
            .run("replay --allow-exec --format json")
            .exits(1)
            .json()),
        found
    );
    assert!(files.iter().all(|file| {
        project
            .read(file)
            .chars()
            .all(|c| c == '\n' || !c.is_control())
    }));
    project.check("--record");
    assert_eq!(project.files("corpora"), files);
}

#[test]
fn an_entry_whose_formatter_or_field_is_gone_is_reported() {
    for (name, gone) in [
        ("\"notes\"", "is not registered"),
        ("\"note\",", "no string at `renamed`"),
    ] {
        let project = Project::with_command(STRICT);
        project.write(
            "corpora/bug.json",
            CORPUS_V1.replacen(
                name,
                &name.replace("notes", "note").replace("note", "renamed"),
                1,
            ),
        );
        for subcommand in ["check", "replay"] {
            project
                .run(&format!("{subcommand} --allow-exec"))
                .exits(1)
                .says(gone)
                .says("corpora/bug.json:1");
        }
    }
}

#[test]
fn a_damaged_or_newer_file_is_refused_by_name_and_left_alone() {
    for (file, whole) in [("corpora/bug.json", CORPUS_V1), (BASELINE, BASELINE_V1)] {
        for (text, cause) in [
            (whole[..40].to_owned(), "EOF"),
            (String::new(), "EOF"),
            (
                whole.replace("\"version\": 1", "\"version\": 9, \"new\": 0"),
                "`version` is 9",
            ),
        ] {
            let project = Project::with_command(LEAKY);
            project
                .write(file, &text)
                .check("--record --update-baseline")
                .exits(2)
                .says(file)
                .says(cause);
            project
                .check("--record --update-baseline --continue-on-error --cases 0")
                .exits(2);
            assert_eq!(project.read(file), text);
        }
    }
}

#[test]
fn processes_that_record_at_once_lose_nothing() {
    let (alone, together) = (with_two_commands(), with_two_commands());
    alone.check("--record");
    let start = |only| {
        together
            .md_gate(&format!("check --allow-exec --record --only {only}"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut child in ["notes", "other", "*"].map(start) {
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
    assert_eq!(together.files("corpora"), alone.files("corpora"));
}

#[test]
fn a_namesake_takes_no_entry_out_of_the_baseline() {
    let project = Project::with_command(LEAKY);
    project.check("--update-baseline").exits(0);
    let (accepted, sound) = (project.read(BASELINE), COMMAND.replace("format", "strict"));
    project
        .write("strict.sh", STRICT)
        .write("md-gate.toml", sound + &COMMAND.replace("version = 1", ""))
        .check("--update-baseline")
        .exits(1)
        .says("duplicate-name");
    assert_eq!(project.read(BASELINE), accepted);
}
