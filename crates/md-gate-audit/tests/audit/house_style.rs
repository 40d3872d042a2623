//! The rules that are off by default.

use md_gate_audit::Options;

use crate::{check, check_with, in_report};

#[test]
fn each_is_found_only_on_request() {
    let options = Options {
        house_style: true,
        ..Options::default()
    };
    for (body, expected) in [
        (
            r#"out += &format!("Open: {}\n", i.open);"#,
            &["raw-bool prose i.open"][..],
        ),
        (
            r#"out += &format!("Open: `{}` {}\n", i.open, if i.open { "yes" } else { "no" });"#,
            &[],
        ),
        (
            r#"let at: DateTime<Utc> = now(); out += &format!("| {at} |\n");"#,
            &["raw-time table-cell at"],
        ),
        (
            r#"let at: DateTime<Utc> = now(); out += &format!("- {}\n", at.to_rfc3339());"#,
            &["raw-time list-item at.to_rfc3339()"],
        ),
        (
            r#"let at: DateTime<Utc> = now(); out += &format!("- {}\n", at.format("%d %b"));"#,
            &[],
        ),
        (
            r#"out += &format!("- **Votes**: {}\n", i.count);"#,
            &["card-shape report"],
        ),
        (
            r#"out += &format!("| Field | Value |\n|-|-|\n| Votes | {} |\n", i.count);"#,
            &["card-shape report"],
        ),
        (
            r#"out += &format!("| Name | Value |\n|-|-|\n| a | {0} |\n\n- **{0}** votes\n", i.count);"#,
            &[],
        ),
    ] {
        check_with(&options, &in_report(body), expected);
        check(&in_report(body), &[]);
    }
}
