//! Version 1 of each stored format opens whole.
//!
//! md-gate 0.1.0 wrote the corpus, the baseline, the report and `init.toml` in `tests/version-1`,
//! and read the other configs. It wrote `tests/version-2` for the same project.
//! Users have such files, so never write these again.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Project, repository};

fn project() -> Project {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version-1");
    let project = Project::new();
    for entry in walkdir::WalkDir::new(&folder).into_iter().flatten() {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&folder).unwrap();
            project.write(name.to_str().unwrap(), std::fs::read(entry.path()).unwrap());
        }
    }
    project
}

fn stored(project: &Project, name: &str) -> Value {
    serde_json::from_str(&project.read(name)).unwrap()
}

/// The formatter, field and rule of each entry or finding.
fn faults(list: &Value) -> BTreeSet<[String; 3]> {
    let fault = |each: &Value| ["formatter", "field", "rule"].map(|key| each[key].to_string());
    list.as_array().unwrap().iter().map(fault).collect()
}

/// The path and type of every value. A null says nothing of a type.
fn keys(path: &str, value: &Value) -> BTreeSet<String> {
    let (kind, mut below): (_, BTreeSet<_>) = match value {
        Value::Object(members) => {
            let below = |(key, value)| keys(&format!("{path}.{key}"), value);
            ("object", members.iter().flat_map(below).collect())
        }
        Value::Array(items) => {
            let below = |item| keys(&format!("{path}[]"), item);
            ("array", items.iter().flat_map(below).collect())
        }
        Value::String(_) => ("string", BTreeSet::new()),
        Value::Number(_) => ("number", BTreeSet::new()),
        Value::Bool(_) => ("bool", BTreeSet::new()),
        Value::Null => return [path.to_owned()].into(),
    };
    below.extend([path.to_owned(), format!("{path}: {kind}")]);
    below
}

#[test]
fn every_corpus_entry_still_shows_its_fault() {
    let project = project();
    let files = project.files("corpora");
    let entries: Value = files.iter().map(|file| stored(&project, file)).collect();
    let run = project.run("replay --allow-exec --no-baseline --format json");
    assert_eq!(faults(&run.exits(1).json()["findings"]), faults(&entries));
}

#[test]
#[ignore = "starts a process for each input"]
fn every_baseline_entry_is_still_accepted() {
    let project = project();
    std::fs::remove_dir_all(project.path("corpora")).unwrap();
    let run = project.check("");
    assert_eq!(
        faults(&run.json()["accepted"]),
        faults(&stored(&project, "md-gate-baseline.json")["accepted"])
    );
    assert!(run.findings("stale-declaration").is_empty());
}

#[test]
fn every_config_key_is_still_read() {
    let project = project();
    project.write("page.md", "Text.\n");
    project.run("lint --config init.toml page.md").exits(0);
    let report = project.check("--config every-key.toml").json();
    assert_eq!(report["errors"], json!([]));
    assert_eq!(report["profile"], "commonmark");
    assert_eq!(report["formatters"][0]["fields"][0]["status"], "trusted");
    assert_eq!(report["commands"][1]["name"], "echo");
}

#[test]
#[ignore = "starts a process for each input"]
fn a_report_still_has_every_key_and_an_old_one_fits_the_schema() {
    let project = project();
    let (old, new) = (
        stored(&project, "report.json"),
        project.check("--no-baseline").json(),
    );
    assert_eq!(new["version"], old["version"]);
    let lost = &keys("", &old) - &keys("", &new);
    assert!(lost.is_empty(), "{lost:#?}");
    let schema = std::fs::read(repository().join("docs/report.schema.json")).unwrap();
    jsonschema::validate(&serde_json::from_slice(&schema).unwrap(), &old).unwrap();
}

#[test]
fn a_baseline_of_version_2_accepts_its_faults_and_is_written_as_it_was() {
    let (project, written) = (
        project(),
        include_str!("../version-2/md-gate-baseline.json"),
    );
    project.write("md-gate-baseline.json", written);
    std::fs::remove_dir_all(project.path("corpora")).unwrap();
    assert_eq!(
        faults(&project.check("").exits(0).json()["accepted"]),
        faults(&stored(&project, "md-gate-baseline.json")["accepted"])
    );
    project.check("--update-baseline").exits(0);
    assert_eq!(project.read("md-gate-baseline.json"), written);
}
