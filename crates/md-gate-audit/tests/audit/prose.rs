//! Holes that no block marks.

use crate::{cases, in_report};

cases! {
    prose_in_known_markdown: in_report(r#"out += &format!("{}\n\n", i.title);"#) => ["unescaped-value prose i.title"];
    escaped_prose: in_report(r#"out += &format!("{}\n\n", escape::text(&i.title));"#) => [];
    prose_of_unknown_origin_is_only_counted: in_report(r#"out += &other::section();"#) => [];
    text_of_another_crates_type:
        in_report(r#"let p = other::page(); out += &format!("- {} {}\n", p.title.as_deref().map(|it| it.trim()).unwrap_or(""), p.kind);"#)
        => ["unescaped-value list-item p.title.as_deref().map(|it| it.trim()).unwrap_or(\"\")", "unresolved-value list-item p.kind"];
    a_helper_that_markdown_uses_does_not_make_its_other_callers_write_it:
        in_report(r#"out += &cut(&i.title);"#)
            + r#"fn cut(text: &str) -> String { format!("{text}…") } pub fn label(i: &Issue) -> String { cut(&i.url) }"#
        => ["unescaped-value prose i.title"];
    a_function_that_only_makes_a_registrations_input:
        r#"pub fn first(text: &str) -> String { format!("{text}…") }
        md_gate::register!(Formatter::from_fn("page", |f| other::page(first(&f.text("a")))));"# => [];
    prose_elsewhere: r#"pub fn greet(i: &Issue) -> String { format!("Hello {}", i.title) }"# => [];
    a_part_for_any_place: r#"pub fn to(i: &Issue) -> String { md_safe::escape::destination(&i.url).to_string() }"# => [];
    a_helpers_prose_is_its_callers_cell:
        in_report(r#"fn bold(i: &Issue) -> String { format!("**{}**", i.title) } out += &format!("| {} |\n", bold(i));"#)
        => ["unescaped-value table-cell bold(i)"];
    a_lone_code_span_of_a_markdown_type:
        r#"pub struct MarkdownOut; impl MarkdownOut { pub fn command(&self, line: &str) -> String { format!("`{line}`") } }"#
        => ["unescaped-value code-span line"];
    a_lone_code_span_elsewhere: r#"pub fn quoted(line: &str) -> String { format!("`{line}`") }"# => [];
}
