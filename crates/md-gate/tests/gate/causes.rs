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
fn each_raw_field_is_one_cause_with_its_controls() {
    let outcome = check(Formatter::from_fn("card", |f| {
        format!("## {}\n\n- {}\n", f.text("title"), f.text("note"))
    }));
    let causes = outcome.0["causes"].as_array().unwrap();
    let fields: Vec<&Value> = causes.iter().map(|cause| &cause["field"]).collect();
    assert_eq!(fields, [&json!("note"), &json!("title")]);
    for cause in causes {
        let rules = cause["rules"].as_array().unwrap();
        assert!(rules.contains(&json!("control-char")), "{cause}");
        assert!(!crate::text(&cause["fix"]).contains("strip_controls"));
    }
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

#[test]
fn controls_keep_their_own_fix_where_no_escaper_is_missing() {
    fn with_escape(value: &str) -> String {
        cell(value).to_string().replace('␛', "\u{1b}")
    }
    let apart = causes(Formatter::from_fn("card", |f| {
        let [a, b] = ["a", "b"].map(|name| with_escape(&f.text(name)));
        format!("Note {a} and {b}\n\n## {}\n", f.text("raw"))
    }));
    let fields: Vec<&Value> = apart.iter().map(|cause| &cause["field"]).collect();
    assert_eq!(fields, [&json!("raw"), &Value::Null]);

    let both = causes(single(|it| {
        format!("Note {}\n\n## {it}\n", with_escape(it))
    }));
    assert_eq!(both.len(), 1);
    assert!(crate::text(&both[0]["fix"]).contains("strip_controls"));
}

#[test]
fn a_cause_s_witness_breaks_the_rule_of_its_title() {
    let outcome = check(single(|value| format!("| {value} | B |\n|-|-|\n| a | b |")));
    let cause = &outcome.0["causes"][0];
    assert_eq!(cause["rules"][0], "live-image");
    assert_eq!(
        cause["input"],
        outcome.finding("value", "live-image")["input"]
    );
}

#[test]
fn a_dropped_no_break_space_that_fuses_two_words_alters_the_text() {
    let without = |dropped: &'static [char]| {
        check(single(move |value| {
            format!("Note {}", cell(&value.replace(dropped, "")))
        }))
    };
    assert_eq!(without(&['\u{a0}']).brief(), ["value text-altered"]);
    // Who drops every space means to.
    without(&['\u{a0}', ' ']).assert_clean();
    check(single(|value| {
        format!("Note {}", cell(&value.replace('\u{a0}', " ")))
    }))
    .assert_clean();
}

#[test]
fn an_entry_for_a_context_that_a_value_only_strayed_into_fails_no_run() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("md-gate.toml");
    std::fs::write(&config, "").unwrap();
    let entry = |context| serde_json::json!({"formatter": "f", "field": "value", "context": context, "rule": "live-image"});
    let baseline = serde_json::json!({"version": 2, "accepted": [
        {"formatter": "f", "rule": "control-char"}, entry("prose"), entry("code-span"),
    ]});
    std::fs::write(
        folder.path().join("md-gate-baseline.json"),
        baseline.to_string(),
    )
    .unwrap();
    let raw = Formatter::from_fn("f", |f| format!("Say {} now", f.text("value")));
    let outcome = crate::check_all(vec![raw], &["--config", config.to_str().unwrap()]);
    assert_eq!(outcome.0["verdict"], "pass");
    assert_eq!(
        outcome.finding("value", "stale-declaration")["level"],
        "warning"
    );
}

#[test]
fn the_fields_that_can_overfill_a_message_are_one_cause() {
    let md = md_safe::Escaper::new(md_safe::Target::Discord);
    let alert = Formatter::from_fn("alert", move |f| {
        format!("On {} {}", md.text(&f.text("host")), f.text("event"))
    });
    let causes = causes(alert.profile("discord"));
    let [raw, long] = &causes[..] else {
        panic!("{causes:#?}");
    };
    assert!(!crate::text(&raw["fix"]).contains("clip"), "{raw}");
    assert_eq!(long["rules"], json!(["too-long"]));
    assert_eq!(long["findings"].as_array().unwrap().len(), 2);
}

#[test]
fn an_address_that_a_chat_does_not_link_is_not_taken_for_a_cut_one() {
    let link = single(|value| format!("See [it]({value})")).profile("discord");
    let fix = causes(link)[0]["fix"].to_string();
    assert!(fix.contains("link(") && !fix.contains("Cut"), "{fix}");
}

#[test]
fn a_crash_on_short_and_on_wide_values_gives_its_advice_once() {
    let hash = single(|value| md_safe::escape::code(&format!("{value}zzz")[..6]).to_string());
    let fix = causes(hash)[0]["fix"].to_string();
    assert_eq!(fix.matches("handle this input").count(), 1, "{fix}");
    assert!(fix.contains("between two characters"), "{fix}");
}
