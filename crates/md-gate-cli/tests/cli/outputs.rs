//! A report never takes the place of an input.

use std::fs::{File, hard_link};
use std::os::unix::fs::symlink;

use crate::{LEAKY, Project};

const BASELINE: &str = "md-gate-baseline.json";

fn project() -> Project {
    let project = Project::with_command(LEAKY);
    let server = "[[mcp]]\nname = \"t\"\nrun = [\"none\"]\nhar = \"a.har\"\nopenapi = \"api.yaml\"\n\
        route = [{ path = \"/\", body = \"body.txt\" }]\n";
    project
        .append("md-gate.toml", "sources = [\"views/**/*.j2\"]\n")
        .append("md-gate.toml", server)
        .write(BASELINE, r#"{"version": 2, "accepted": []}"#);
    for file in [
        "a.md",
        "a.har",
        "api.yaml",
        "body.txt",
        "src/lib.rs",
        "views/a/b.j2",
        "corpora/a.json",
    ] {
        project.write(file, "kept");
    }
    project
}

#[track_caller]
fn assert_refused(project: &Project, command: &str, output: &str) {
    let contents = || Vec::from_iter(project.files("").iter().map(|it| project.read(it)));
    let before = contents();
    let run = project.run(&format!("{command} --format json --output {output}"));
    assert_eq!(contents(), before, "{command} {output}");
    run.exits(2).says("is an input");
}

#[test]
fn no_subcommand_writes_over_what_it_reads() {
    let project = project();
    for command in ["check", "replay", "list", "audit", "lint a.md"] {
        for file in project.files("").iter().filter(|it| *it != "a.md") {
            assert_refused(&project, command, file);
        }
    }
    assert_refused(&project, "lint a.md", "a.md");
    assert_refused(&project, "check", "corpora/new/report.json");
    std::fs::remove_file(project.path(BASELINE)).unwrap();
    assert_refused(&project, "check --update-baseline", BASELINE);
    for _ in 0..2 {
        project.run("lint a.md --output views/report.md").exits(0);
    }
}

#[test]
fn another_spelling_of_the_path_is_the_same_file() {
    let project = project();
    symlink(BASELINE, project.path("soft.json")).unwrap();
    symlink(".", project.path("here")).unwrap();
    hard_link(project.path(BASELINE), project.path("hard.json")).unwrap();
    for start in ["./", "src/../", "missing/../", "here/", "missing/../here/"] {
        assert_refused(&project, "check", &format!("{start}{BASELINE}"));
    }
    assert_refused(&project, "check", "soft.json");
    assert_refused(&project, "check", "hard.json");
    project
        .run("lint a.md --format json --output out --format sarif --output here/out")
        .exits(2)
        .says("a file of its own");

    let mut piped = project.md_gate("lint - --output a.md");
    let done = piped
        .stdin(File::open(project.path("a.md")).unwrap())
        .output();
    assert_eq!(done.unwrap().status.code(), Some(2));
    assert_eq!(project.read("a.md"), "kept");
}

#[test]
fn a_broken_config_still_keeps_its_files() {
    let project = project();
    project.append("md-gate.toml", "no TOML");
    for file in [
        "md-gate.toml",
        BASELINE,
        "sample.json",
        "views/a/b.j2",
        "corpora/a.json",
    ] {
        assert_refused(&project, "check", file);
    }
    project
        .run("check --format json --output out.json")
        .exits(2);
    assert!(project.read("out.json").contains("\"verdict\": \"error\""));
}
