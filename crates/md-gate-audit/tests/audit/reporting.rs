//! What a finding says, and where it points.

use crate::{in_report, run};
use md_gate_audit::{Context, Finding, Options, Rule, Safety};

const MD: &str = "md_safe::Escaper::new(Target::Github)";
const PAGE: &str = r###"mod page {
    impl crate::Issue {
        pub fn render(&self, name: &str) -> String {
            format!("## Café
| {{name}} | {name} |
- {name}")
        }
    }
}"###;

fn errors(fixture: &str) -> Vec<Finding> {
    let mut findings = run(fixture, &Options::default()).findings;
    findings.retain(|finding| finding.rule == Rule::UnescapedValue);
    findings
}

#[test]
fn a_finding_points_at_the_first_use_and_names_the_others() {
    let expected = Finding {
        rule: Rule::UnescapedValue,
        file: "src/lib.rs".into(),
        line: 5,
        column: 15,
        source_line: "| {{name}} | {name} |".into(),
        function: "page::Issue::render".into(),
        expression: "name".into(),
        context: Some(Context::TableCell),
        observed: "`name` reaches a table cell unescaped, from the string parameter `name` (again on line 6)".into(),
        fix: format!("write it with `{MD}.cell(value)`; where it reaches a list item, on line 6, write it with `{MD}.text(value)`"),
        origin: Some(md_gate_audit::Origin { name: "name".into(), freedom: md_gate_audit::Freedom::Name }),
        written_at: Vec::new(),
    };
    assert_eq!(errors(PAGE), [expected]);
}

#[test]
fn a_bom_crlf_or_a_shebang_changes_nothing() {
    let plain = errors(&format!("\n{PAGE}"));
    assert_eq!(plain.len(), 1);
    for start in [
        "\u{feff}\n",
        "#!/usr/bin/env cargo\n",
        "\u{feff}#!/bin/sh 'a\n",
        "#![allow(unused)]\n",
    ] {
        let fixture = format!("{start}{PAGE}");
        assert_eq!(errors(&fixture), plain);
        assert_eq!(errors(&fixture.replace('\n', "\r\n")), plain);
    }
}

#[test]
fn wrapping_an_expression_does_not_change_its_text() {
    let wrapped = in_report(
        "writeln!(out, \"- {}\", &i\n    .note\n    .unwrap_or(\n        \"none\",\n    ));",
    );
    crate::check(
        &wrapped,
        &[r#"unescaped-value list-item i.note.unwrap_or("none")"#],
    );
}

#[test]
fn a_function_lists_each_hole_with_its_safety() {
    let fixture = in_report(
        r#"// md-gate: allow i.url: ours
        writeln!(out, "- {} {} {} {}\n\n{}", i.count, i.url, other(), i.title, i.title);"#,
    );
    let functions = run(&fixture, &Options::default()).functions;
    let [function] = &functions[..] else {
        panic!("expected one function: {functions:?}")
    };
    assert_eq!(
        (&*function.name, function.line, function.registered),
        ("report", 2, false)
    );
    let safeties: Vec<_> = function.holes.iter().map(|hole| hole.safety).collect();
    assert_eq!(
        safeties,
        [
            Safety::Safe,
            Safety::Allowed,
            Safety::Unresolved,
            Safety::Unescaped,
            Safety::Unescaped
        ]
    );
}

#[test]
fn a_file_that_does_not_parse_is_named_and_the_rest_is_audited() {
    let fixture = format!(
        "//- src/lib.rs\n{PAGE}\n//- src/a.rs\n\nfn 1() {{}}\n//- src/b.rs\n\n\nfn a() {{\n//- src/c.rs\n\nstruct"
    );
    let parse_errors = run(&fixture, &Options::default()).parse_errors;
    let places: Vec<_> = parse_errors
        .iter()
        .map(|error| (&*error.path, error.line))
        .collect();
    assert_eq!(places, [("src/a.rs", 2), ("src/b.rs", 3), ("src/c.rs", 2)]);
    assert_eq!(errors(&fixture).len(), 1);
}

#[test]
fn a_context_is_parsed_from_its_name() {
    assert_eq!(
        Context::ALL.map(|context| context.name().parse()),
        Context::ALL.map(Ok)
    );
    assert!(
        "cell"
            .parse::<Context>()
            .is_err_and(|error| error.to_string().contains("table-cell"))
    );
}

#[test]
fn cells_that_are_joined_with_pipes_are_escaped_before_that() {
    let fix = |row: &str| {
        let source = format!(
            "pub fn markdown(cells: &[&str]) -> String {{ let row = cells.join({row:?}); format!(\"| {{row}} |\\n\") }}"
        );
        errors(&source).remove(0).fix
    };
    assert!(fix(" | ").starts_with(&format!("write each item with `{MD}.cell(value)` before")));
    assert_eq!(fix(", "), format!("write it with `{MD}.cell(value)`"));
}

#[test]
fn a_fix_covers_each_place_that_needs_another_escaper() {
    let fixture = in_report(
        r#"let s = &i.url;
        writeln!(out, "- [#{s}](/issues/{s})");
        writeln!(out, "- {s}");
        writeln!(out, "<a name=\"{s}\"></a>");"#,
    );
    let [finding] = &errors(&fixture)[..] else {
        panic!("expected one finding")
    };
    assert_eq!(
        finding.fix,
        format!(
            "write it with `{MD}.label(value)`; \
            where it reaches a link's destination, on line 5, write it with `{MD}.destination(value)`; \
            where it reaches a list item, on line 6, write it with `{MD}.text(value)`; \
            where it reaches raw HTML, on line 7, write it with `{MD}.html(value)`"
        )
    );
}

#[test]
fn a_fix_is_for_the_profile_and_offers_to_keep_a_titles_markup() {
    let options = Options {
        profile: "github-file".into(),
        ..Options::default()
    };
    let fixture = in_report(r#"writeln!(out, "- {}", i.title);"#);
    let findings = run(&fixture, &options).findings;
    assert_eq!(
        findings.last().unwrap().fix,
        "write it with `md_safe::Escaper::new(Target::GithubFile).text(value)`, or with `inline`, which keeps its code spans, emphasis and issue numbers"
    );
}
