//! One hole is one cause.

use md_gate::Formatter;
use md_safe::escape::cell;
use serde_json::{Value, json};

use crate::faults::leaking;
use crate::{check, single};

fn causes(formatter: Formatter) -> Vec<Value> {
    check(formatter).0["causes"].as_array().unwrap().clone()
}

#[test]
fn each_raw_field_is_one_cause_and_their_controls_one_more() {
    let outcome = check(Formatter::from_fn("card", |f| {
        format!("## {}\n\n- {}\n", f.text("title"), f.text("note"))
    }));
    let causes = outcome.0["causes"].as_array().unwrap();
    let fields: Vec<&Value> = causes.iter().map(|cause| &cause["field"]).collect();
    assert_eq!(fields, [&json!("note"), &json!("title"), &Value::Null]);
    assert_eq!(causes[2]["rules"], json!(["control-char"]));
    for finding in outcome.findings() {
        let has_it = |cause: &Value| {
            cause["findings"]
                .as_array()
                .unwrap()
                .contains(&finding["id"])
        };
        assert!(causes.iter().any(has_it), "{finding}");
    }
}

#[test]
fn a_cause_has_every_character_that_gets_through_and_no_other() {
    let causes = causes(single(|value| format!("Note {} end", leaking(value, "*`"))));
    assert_eq!(causes.len(), 1);
    assert_eq!(causes[0]["characters"], json!(["*", "`"]));
}

#[test]
fn a_cause_has_each_context_that_leaks_and_its_findings_stay_one_for_each_rule() {
    let outcome = check(single(|value| {
        format!(
            "| A | B |\n|-|-|\n| {} | `{value}` |\n\n## {value}\n",
            cell(value)
        )
    }));
    assert_eq!(
        outcome.0["causes"][0]["contexts"],
        json!(["heading", "code-span"])
    );
    let of_rule = outcome
        .brief()
        .into_iter()
        .filter(|it| it == "value structure");
    assert_eq!(of_rule.count(), 1);
}

#[test]
fn a_fault_of_the_clean_render_names_its_helper() {
    let footer = Formatter::from_fn("f", |f| {
        let cell = md_safe::escape::cell(&f.text("value")).to_string();
        format!("| A | B |\n|---|---|\n| {cell} | b |\nEnd of report.\n")
    });
    let outcome = check(footer);
    let mut findings = outcome.findings().iter();
    let absorbed = findings.find(|it| it["rule"] == "absorbed-line").unwrap();
    assert!(
        crate::text(&absorbed["fix"]).contains("`md_safe::Table`"),
        "{absorbed}"
    );
}
