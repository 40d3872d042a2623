//! What this repository's gate finds, and what it does not.
#![cfg(test)]

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

/// The fields of each published crate that break on awkward everyday values.
const FAULTY: [(&str, &str); 7] = [
    ("tabled", "header first_cell last_cell"),
    ("comfy-table", "header first_cell last_cell"),
    ("markdown-tables", "first_cell last_cell"),
    (
        "clap-markdown",
        "about help long_help value_name default_value possible_value subcommand",
    ),
    (
        "markdown-builder",
        "header paragraph list_item link_text link_url to_inline to_code_block",
    ),
    ("pulldown-cmark-to-cmark", "inline_code inline_code_in_cell"),
    ("criterion-table", "group column row"),
];

static WITHOUT_BASELINE: LazyLock<Value> = LazyLock::new(|| check("--no-baseline", 1));

fn gate(args: &str) -> Command {
    let mut gate = Command::new(env!("CARGO_BIN_EXE_gate"));
    gate.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    gate.args(format!("check --config gate/md-gate.toml --base . --format json {args}").split(' '));
    gate
}

fn check(args: &str, code: i32) -> Value {
    let output = gate(args).output().unwrap();
    assert_eq!(
        output.status.code(),
        Some(code),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

fn errors() -> impl Iterator<Item = [&'static str; 3]> {
    let errors = WITHOUT_BASELINE["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["level"] == "error");
    errors.map(|finding| {
        ["formatter", "field", "rule"].map(|key| finding[key].as_str().unwrap_or_default())
    })
}

#[test]
#[ignore = "runs the whole gate"]
fn every_known_faulty_field_is_found_and_only_confirmed_ones_besides() {
    let found = errors().filter(|[.., rule]| *rule != "control-char");
    let found: BTreeSet<(&str, &str)> = found
        .map(|[formatter, field, _]| (formatter, field))
        .collect();
    let known = FAULTY
        .iter()
        .flat_map(|(formatter, fields)| fields.split(' ').map(|field| (*formatter, field)));
    // cmark-gfm breaks on the witnesses of these as well.
    let confirmed = ["cell", "heading", "link_url", "paragraph"]
        .map(|field| ("pulldown-cmark-to-cmark", field));
    assert_eq!(found, known.chain(confirmed).collect());
    assert!(errors().any(|error| error == ["tabled", "last_cell", "text-lost"]));
}

#[test]
#[ignore = "runs the whole gate"]
fn the_classes_and_the_threads_change_no_finding() {
    // One formatter writes the time, and a tick of the clock costs some calls.
    let without_calls = |mut report: Value| {
        for formatter in report["formatters"].as_array_mut().unwrap() {
            formatter["renders"].take();
        }
        report
    };
    let with_threads = check("--no-baseline --jobs 3", 1);
    assert!(without_calls(with_threads) == without_calls(WITHOUT_BASELINE.clone()));
    let exhaustive = check("--no-baseline --exhaustive", 1);
    assert!(exhaustive["findings"] == WITHOUT_BASELINE["findings"]);
}

#[test]
#[ignore = "runs the whole gate"]
fn our_own_formatters_have_no_finding_in_any_profile() {
    for profile in ["github", "commonmark", "mattermost"] {
        let report = check(
            &format!(
                "--only md-* --only tracker/* --no-baseline --fail-unresolved --profile {profile}"
            ),
            0,
        );
        assert_eq!(report["findings"], Value::Array(Vec::new()), "{profile}");
    }
}

#[test]
#[ignore = "runs the whole gate"]
fn each_target_of_the_escaper_has_no_finding_in_its_profile() {
    for profile in "github github-file gitlab mdx commonmark model mattermost".split(' ') {
        let args = format!("--only escaper/* --no-baseline --profile {profile}");
        let output = gate(&args).env("MD_SAFE_TARGET", profile).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["findings"], Value::Array(Vec::new()), "{profile}");
        assert_eq!(
            report["formatters"].as_array().unwrap().len(),
            9,
            "{profile}"
        );
    }
}
