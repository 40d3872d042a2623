//! What a CI job needs.

use crate::{COMMAND, LEAKY, Project, Run};

#[test]
fn files_are_named_from_the_repositorys_root_and_causes_have_their_own_fingerprints() {
    let project = Project::with_command(LEAKY);
    project.append(
        "md-gate.toml",
        &COMMAND.replace("version = 1", "").replace("notes", "other"),
    );
    project.write("../.git/HEAD", "");
    project
        .run("--allow-exec --format github")
        .says("file=my project/");
    let sarif = project.run("--allow-exec --format sarif").json();
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    let mut prints = std::collections::BTreeSet::new();
    for result in results {
        let place = &result["locations"][0]["physicalLocation"];
        let file = place["artifactLocation"]["uri"].as_str().unwrap();
        let text = project.read(file.strip_prefix("my%20project/").unwrap());
        let line = place["region"]["endLine"].as_u64().unwrap() as usize;
        assert_eq!(
            place["region"]["endColumn"],
            text.lines().nth(line - 1).unwrap().len() + 1
        );
        assert!(
            prints.insert(
                result["partialFingerprints"]["primaryLocationLineHash"]
                    .as_str()
                    .unwrap()
            )
        );
    }
    assert!(prints.len() > 1);
}

#[test]
fn a_steps_summary_is_added_to() {
    let project = Project::with_command(LEAKY);
    project.write("summary", "# Earlier\n");
    let mut command = project.md_gate("--allow-exec --format markdown --output summary");
    Run::of(command.env("GITHUB_STEP_SUMMARY", "summary"), "").exits(1);
    let summary = project.read("summary");
    assert!(
        summary.starts_with("# Earlier\n") && summary.contains("md-gate failed"),
        "{summary}"
    );
    assert!(!summary.contains("could not run"), "{summary}");
}

#[test]
fn a_merge_conflict_and_a_deep_sample_are_named_as_such() {
    for file in [
        "md-gate-baseline.json",
        "corpora/a.json",
        "sample.json",
        "md-gate.toml",
    ] {
        Project::with_command(LEAKY)
            .write(file, "\r\n<<<<<<< HEAD\r\n=======\r\n>>>>>>> main\r\n")
            .check("")
            .exits(2)
            .says(&format!("{file}:2: has the markers of a merge conflict"));
    }
    Project::with_command(LEAKY)
        .write("sample.json", "[".repeat(200) + &"]".repeat(200))
        .check("")
        .exits(2)
        .says("sample.json:1: nests deeper than 128 levels");
}
