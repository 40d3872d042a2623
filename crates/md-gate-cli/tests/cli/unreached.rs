//! `cargo xtask md-gate`, in a project that `init` has set up, names the writes that never ran.

use std::process::Command;

use crate::adoption::{adopter, take_turn};
use crate::{Run, repository};

const SOURCE: &str = include_str!("../projects/branches.rs");
const PLAIN_RUN: &str = "run --manifest-path markdown-gate/Cargo.toml";

#[test]
#[ignore = "builds a project of its own"]
fn a_write_that_never_ran_is_named_and_can_be_accepted() {
    let (project, _turn) = (adopter(), take_turn());
    project.write("src/lib.rs", SOURCE);
    // What a build without counters leaves in the cache must not be taken for one with them.
    Run::of(&mut project.cargo(PLAIN_RUN), "")
        .exits(0)
        .says("not measured: the gate binary was built without counters");

    let found = project
        .xtask("--format json")
        .exits(1)
        .findings("unreached");
    let mut lines = Vec::from_iter(
        found
            .iter()
            .map(|it| it["location"]["line"].as_u64().unwrap()),
    );
    lines.sort();
    let named = (SOURCE.lines().zip(1..)).filter(|(line, _)| line.ends_with("// named"));
    assert_eq!(lines, Vec::from_iter(named.map(|(_, number)| number)));
    for finding in &found {
        // Each function is called after its formatter, but for these two.
        let function = finding["observed"].as_str().unwrap().split('`').nth(1);
        let formatter = match function.unwrap() {
            "generic" => "picks",
            "register!" => "inline",
            other => other,
        };
        assert_eq!(finding["formatter"], formatter);
    }
    project
        .xtask("")
        .exits(1)
        .says("--> src/lib.rs:39")
        .says("no input took the branch `if never()`")
        .says("`match &job.state { State::Failed(why) => … }`")
        .says("`if !never() { … } else`")
        .says("`job.owner.as_ref().map(|it| …)`")
        .says("LCOV_EXCL_LINE")
        .says("note: `explain unreached` says more");

    project.xtask("--update-baseline").exits(0);
    project.write("src/lib.rs", format!("\n\n{SOURCE}"));
    project.xtask("").exits(0).says("Branches that ran: ");
    for (part, why) in [
        ("--only long", "a run of every Rust formatter"),
        (
            "--only writes --update-baseline",
            "a run of every Rust formatter",
        ),
        ("--shard 1/2", "a run of every Rust formatter"),
        ("--contexts prose", "a run without `--contexts`"),
    ] {
        let run = project.xtask(part).exits(0);
        run.says("0 errors and 0 warnings").says(why);
    }
    let cut = project.xtask("--calls 2 --format json").exits(1);
    assert_eq!(
        cut.findings("unreached").len() + cut.findings("stale-declaration").len(),
        0
    );
    cut.says("did not finish");
    Run::of(&mut project.cargo(PLAIN_RUN), "")
        .exits(0)
        .says("0 errors and 0 warnings");

    project.write("src/lib.rs", SOURCE.replace("=> out += why,", "=> {}"));
    project
        .xtask("")
        .exits(1)
        .says("the baseline accepts `unreached`, which no longer occurs");
    assert!(!project.files("").iter().any(|it| it.ends_with(".profraw")));
}

#[test]
#[ignore = "builds a project of its own"]
fn where_coverage_is_measured_an_unresolved_field_fails_unless_it_never_shows() {
    let (project, _turn) = (adopter(), take_turn());
    let source = r#"md_gate::register!(md_gate::Formatter::from_fn("chart", |f| {
        let (_, title) = (f.text("spare"), md_safe::escape::text(&f.text("title")).to_string());
        format!("Of {title}\n\n{}", md_safe::escape::fence_with_language(&f.text("node"), "mermaid"))
    }));"#;
    project.write("src/lib.rs", source);
    Run::of(&mut project.cargo(PLAIN_RUN), "").exits(0);
    let found = (project.xtask("--format json").exits(1)).findings("unresolved");
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| &it["field"])),
        ["node"]
    );
}

#[test]
#[ignore = "builds a project of its own"]
fn a_toolchain_without_the_profiler_runtime_still_runs_the_gate() {
    let (project, _turn) = (adopter(), take_turn());
    // The version is the same, so only the project's own crates are built again.
    let compiler = r#"#!/bin/sh
case "$*" in *instrument-coverage*) echo "can't find crate for profiler_builtins" >&2; exit 1 ;; esac
exec rustc "$@""#;
    project.write("src/lib.rs", SOURCE).write("rustc", compiler);
    Run::of(&mut project.command("chmod", "+x rustc"), "").exits(0);
    let mut gate = project.cargo("xtask md-gate");
    Run::of(gate.env("RUSTC", project.path("rustc")), "")
        .exits(0)
        .says("not measured: this toolchain has no profiler runtime");
}

#[test]
fn a_plain_dependency_builds_neither_the_reader_of_counters_nor_the_audit() {
    let mut tree = Command::new(env!("CARGO"));
    tree.args("tree --offline --package md-gate --edges normal".split(' '));
    let tree = Run::of(tree.current_dir(repository()), "").exits(0).stdout;
    assert!(!tree.contains("llvm_profparser") && !tree.contains("md-gate-audit"));
    assert!(tree.contains("md-gate-judge"));
}
