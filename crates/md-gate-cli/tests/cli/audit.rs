//! `audit`, as far as the binary adds to the analysis.

use crate::Project;

const SOURCE: &str = r#"pub struct Issue { pub title: String }

pub fn table(issue: &Issue) -> String {
    format!("| Title | Owner |\n|---|---|\n| {} | {} |\n", issue.title, other::owner())
}
"#;

fn project() -> Project {
    let project = Project::new();
    project
        .write("Cargo.toml", "")
        .write("src/lib.rs", SOURCE)
        .write("target/debug/built.rs", "not Rust");
    project
}

#[test]
fn a_finding_points_at_the_line_to_change() {
    let run = project().run("audit --format json").exits(1);
    let finding = &run.findings("unescaped-value")[0];
    assert_eq!(
        finding["location"],
        serde_json::json!({"file": "src/lib.rs", "line": 4})
    );
    assert_eq!(
        (finding["field"].as_str(), finding["context"].as_str()),
        (Some("issue.title"), Some("table-cell"))
    );
    assert_eq!(
        (
            run.findings("unresolved-value").len(),
            run.findings("unregistered").len()
        ),
        (1, 1)
    );
}

#[test]
fn an_unresolved_value_fails_only_on_request() {
    let project = project();
    project
        .append(
            "src/lib.rs",
            "// md-gate: allow issue.title: written by us\n",
        )
        .run("audit")
        .exits(0)
        .says("1 unresolved");
    project.run("audit --fail-unresolved").exits(1);
    project
        .run("audit --contexts heading --fail-unresolved")
        .exits(0);
    project.run("audit --fail-unresolved src/lib.rs").exits(1);
    project.run("audit --fail-unresolved issue.title").exits(0);
    project
        .run("audit --fail-unresolved src")
        .exits(2)
        .says("matches no file, function or value");
    project
        .append("src/lib.rs", "mod plain;")
        .write("src/plain.rs", "");
    project.run("audit --fail-unresolved src/plain.rs").exits(0);
    project
        .run("audit src/plain.rs --fail-unresolved src/lib.rs")
        .exits(0);
}

#[test]
fn the_baseline_survives_moved_lines_and_another_spelling_of_the_path() {
    let project = project();
    project.run("audit --update-baseline").exits(0);
    project
        .write("src/lib.rs", format!("\n\n{SOURCE}"))
        .run("audit ./src")
        .exits(0);
    project
        .write("src/lib.rs", "")
        .write("other/lib.rs", "")
        .run("audit other")
        .exits(0);
    project.run("audit").exits(1).says("stale-declaration");
}

#[test]
fn a_file_that_does_not_parse_is_named() {
    let project = project();
    project
        .append("src/lib.rs", "mod broken;")
        .write("src/broken.rs", "\nfn (");
    assert!(
        project
            .run("audit --format json")
            .exits(2)
            .says("src/broken.rs:2")
            .findings("unescaped-value")
            .is_empty()
    );
    assert_eq!(
        project
            .run("audit --format json --continue-on-error")
            .exits(2)
            .findings("unescaped-value")
            .len(),
        1
    );
    project
        .write("md-gate.toml", "audit.exclude = [\"src/bro*\"]")
        .run("audit")
        .exits(1);
}

#[test]
fn an_escaper_from_the_config_is_trusted() {
    let project = project();
    project.write(
        "src/lib.rs",
        SOURCE
            .replace("issue.title,", "my::tidy(&issue.title),")
            .replace("other::owner()", "7"),
    );
    project.run("audit --fail-unresolved").exits(1);
    project
        .write("md-gate.toml", "[[audit.escaper]]\nfunction = \"my::tidy\"")
        .run("audit --fail-unresolved")
        .exits(0);
}

#[test]
fn nothing_to_audit_is_no_pass() {
    Project::new()
        .run("audit")
        .exits(2)
        .says("has no Rust file");
}

const LIST: &str = r###"pub struct Commit { pub sha: String, pub author: String, pub message: String }
fn item(text: &str) -> String {
    format!("- {text}\n")
}
pub fn log(first: &Commit, last: &Commit) -> String {
    let head = format!("## {} by {}\n\n", first.sha, first.author);
    head + &item(&first.message)
        + &item(&last.message)
}
"###;

#[test]
fn free_text_comes_first_and_a_field_is_one_cause_with_the_line_that_writes_it() {
    let report = project()
        .write("src/lib.rs", LIST)
        .run("audit --format json")
        .exits(1)
        .json();
    let causes = report["causes"].as_array().unwrap();
    let fields: Vec<_> = causes
        .iter()
        .filter_map(|it| it["field"].as_str())
        .collect();
    assert_eq!(
        fields,
        ["&first.message", "first.author", "first.sha"].map(|it| it.trim_start_matches('&'))
    );
    let lines = causes[0]["sources"].as_array().unwrap().iter();
    assert_eq!(
        lines.map(|it| it["line"].clone()).collect::<Vec<_>>(),
        [3, 8]
    );
}

#[test]
fn one_line_of_the_config_excuses_a_field_everywhere() {
    let project = project();
    project.write("src/lib.rs", LIST).write(
        "md-gate.toml",
        "[audit.trusted]\n\"*::sha\" = \"a hash\"\n\"Commit::message\" = \"ours\"\n",
    );
    assert_eq!(
        project
            .run("audit --format json")
            .findings("unescaped-value")
            .len(),
        1
    );
    project.append("md-gate.toml", "\"Commit::autor\" = \"a login\"\n");
    project
        .run("audit")
        .exits(1)
        .says("stale-declaration")
        .says("md-gate.toml:4");
    project
        .append("md-gate.toml", "\"Commit::author\" = \"\"\n")
        .run("audit")
        .exits(2)
        .says("needs a reason");
}

#[test]
fn what_was_not_seen_is_named_and_has_not_passed() {
    let project = project();
    project
        .write(
            "src/lib.rs",
            "pub mod a;\npub fn page() -> tera::Tera { let _ = include_str!(\"code/part.rs\"); }",
        )
        .write("src/a/mod.rs", "#[path = \"other.rs\"]\nmod b;")
        .write("src/a/other.rs", "")
        .write("src/code/part.rs", "{{#if x}} fn {{name}}(");
    let run = project
        .run("audit")
        .exits(0)
        .says("found no Markdown")
        .says("templates of: tera");
    assert!(
        !run.says("no module includes them: src/code/part.rs\n")
            .stdout
            .contains("passed")
    );
    project
        .write("src/a/other.rs", "fn (")
        .run("audit")
        .exits(2)
        .says("src/a/other.rs:1");
}

#[test]
fn the_gate_leaves_the_audits_house_style_entries_alone() {
    let project = Project::with_command(crate::STRICT);
    project
        .write(
            "src/lib.rs",
            "pub fn open(flag: bool) -> String { format!(\"## Open: {flag}\") }",
        )
        .append("md-gate.toml", "[rules]\nraw-bool = \"error\"");
    project.run("audit").exits(1).says("error[raw-bool]");
    project.run("audit --update-baseline").exits(0);
    project.check("").exits(0);
    project
        .write("src/lib.rs", "")
        .run("audit")
        .exits(1)
        .says("stale-declaration");
}
