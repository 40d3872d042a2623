//! `// md-gate: allow EXPRESSION: reason`

use crate::{cases, check_with, in_report, run};
use md_gate_audit::{Context, Options};

cases! {
    an_allow_excuses_its_expression_and_no_other:
        in_report(r#"writeln!(out, "- {} {}", i.title, i.url); // md-gate: allow i.title: ours"#) => ["unescaped-value list-item i.url"];
    an_expression_may_hold_colons:
        in_report(r#"// md-gate: allow other::name("a: b",  1): see: the docs
            writeln!(out, "- {}", other::name("a: b", 1));"#) => [];
    an_allow_may_name_a_later_step_of_the_value:
        in_report(r#"let name = format!("a {}", i.title); writeln!(out, "- {name}"); // md-gate: allow name: ours"#) => [];
    an_allow_for_a_safe_value_is_stale:
        in_report(r#"writeln!(out, "- {}", i.count); // md-gate: allow i.count: ours"#) => ["stale-declaration i.count"];
    an_allow_holds_only_in_its_own_file:
        r###"//- src/a.rs
        // md-gate: allow t: ours
        //- src/b.rs
        pub fn title(t: &str) -> String { format!("## {t}") }"### => ["stale-declaration t", "unescaped-value heading t"];
    a_string_or_a_doc_comment_is_no_allow:
        "/// // md-gate: allow a: quoted
        const HELP: &str = \"é
        // md-gate: allow b: quoted\";
        const URL: &str = \"https://a.example\"; // md-gate: allow c: real" => ["stale-declaration c"];
}

#[test]
fn an_allow_without_a_reason_excuses_nothing_and_says_why() {
    for comment in ["// md-gate: allow i.title", "// md-gate: allow i.title:  "] {
        let fixture = in_report(&format!("writeln!(out, \"- {{}}\", i.title); {comment}"));
        crate::check(
            &fixture,
            &[
                "unescaped-value list-item i.title",
                "stale-declaration i.title",
            ],
        );
        let findings = run(&fixture, &Options::default()).findings;
        assert!(
            findings
                .iter()
                .any(|finding| finding.observed.contains("gives no reason"))
        );
    }
}

#[test]
fn narrowing_the_contexts_hides_findings_and_makes_no_allow_stale() {
    let fixture = in_report(
        r#"// md-gate: allow i.title: ours
        writeln!(out, "- {} {}\n| [{}](/) |", i.title, i.url, i.labels[0]);"#,
    );
    let options = Options {
        contexts: vec![Context::TableCell],
        ..Options::default()
    };
    check_with(
        &options,
        &fixture,
        &["unescaped-value table-cell i.labels[0]"],
    );
}
