//! Readers that are commands.

use serde_json::{Value, json};

use crate::{LEAKY, Project, Run, STRICT};

/// Shows all text as it is.
const PLAIN: &str = r#"LC_ALL=C sed -u 's/&/\&amp;/g; s/</\&lt;/g; s/.*/{"html":&}/'"#;

/// Answers as [`PLAIN`] does, or refuses a text that has `pattern`.
fn refusing(pattern: &str) -> String {
    let refusal = r#"{"refused":"no such mark here"}"#;
    format!(
        "LC_ALL=C sed -u -e '/{pattern}/{{s/.*/{refusal}/;b\n}}' -e 's/&/\\&amp;/g; s/</\\&lt;/g; s/.*/{{\"html\":&}}/'"
    )
}

fn check(formatter: &str, reader: &str, keys: &str) -> Run {
    let config = "[rules]\ncontrol-char = \"off\"\n[[reader]]\nname = \"own\"\nrun = [\"sh\", \"read.sh\"]\n";
    Project::with_command(formatter)
        .write("read.sh", reader)
        .append("md-gate.toml", &format!("{config}{keys}"))
        .check("")
}

const BESIDE: &str = "mode = \"lines\"\n";
const ALONE: &str = "mode = \"lines\"\nreplace = true\n";

#[test]
fn the_built_in_readers_have_no_say_beside_one_that_replaces_them() {
    let beside = check(LEAKY, PLAIN, BESIDE).exits(1);
    assert!(!beside.findings("text-lost").is_empty());
    let with_profile = format!("{ALONE}[formatter.notes]\nprofile = \"gitlab\"\n");
    for keys in [ALONE, &with_profile] {
        let report = check(LEAKY, PLAIN, keys).exits(0).json();
        assert_eq!(report["findings"], json!([]));
        assert_eq!(report["profile"], "any");
        assert_eq!(report["readers"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_reader_may_refuse_a_value() {
    let run = check(LEAKY, &refusing("{{"), ALONE).exits(1);
    let findings = run.json()["findings"].clone();
    let [finding] = &findings.as_array().unwrap()[..] else {
        panic!("{findings}");
    };
    let said = ["rule", "field", "input", "observed"].map(|key| finding[key].as_str().unwrap());
    assert_eq!(said, ["refused", "note", "a{{b", "no such mark here"]);
    assert_eq!(finding["readers"], json!(["own"]));
    let beside = check(LEAKY, &refusing("~"), BESIDE).findings("refused");
    assert_eq!(beside[0]["readers"], json!(["own"]));
}

#[test]
fn a_reader_may_refuse_the_formatters_own_text() {
    let once = r#"cat >/dev/null; echo '{"refused": "no such mark here"}'"#;
    let lines = refusing("Note");
    for (reader, keys) in [(&*lines, ALONE), (&lines, BESIDE), (once, "replace = true")] {
        let found = check(STRICT, reader, keys).exits(1).findings("refused");
        let fields = Vec::from_iter(found.iter().map(|it| &it["field"]));
        assert_eq!(fields, [&Value::Null]);
    }
}

#[test]
fn an_answer_that_is_neither_a_page_nor_a_refusal_stops_the_run() {
    check(STRICT, r#"sed -u 's/.*/{"refused":true}/'"#, ALONE)
        .exits(2)
        .says("a string under `html` or `refused` is expected");
}
