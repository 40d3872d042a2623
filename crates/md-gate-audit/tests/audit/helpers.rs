//! Values that cross from one function to another.

use crate::{cases, in_report};

cases! {
    a_private_helper_is_judged_at_each_call:
        in_report(r#"fn row(name: &str) -> String { format!("| {name} |\n") }
            out += &row("total");
            out += &row(&escape::cell(&i.url).to_string());
            out += &row(&i.title);"#) => ["unescaped-value table-cell i.title"];
    a_helper_that_escapes_is_safe:
        in_report(r#"fn clean(text: &str) -> String { escape::text(text.trim()).to_string() } writeln!(out, "- {}", clean(&i.title));"#) => [];
    a_helper_is_not_trusted_for_its_name:
        in_report(r#"fn escape_cell(text: &str) -> String { text.to_owned() } writeln!(out, "| {} |", escape_cell(&i.title));"#)
        => ["unescaped-value table-cell i.title"];
    a_helper_that_escapes_character_by_character_is_unresolved:
        in_report(r#"fn clean(text: &str) -> String {
                let mut clean = String::new();
                for c in text.chars() { if c.is_ascii_punctuation() { clean.push('\\'); } clean.push(c); }
                clean
            }
            writeln!(out, "- {}", clean(&i.title));"#) => ["unresolved-value list-item clean(&i.title)"];
    a_helpers_prose_takes_the_context_of_its_caller:
        in_report(r#"fn describe(i: &Issue) -> String { format!("about {}", i.title) } writeln!(out, "| {} |", describe(i));"#)
        => ["unescaped-value table-cell describe(i)"];
    a_fault_in_a_helper_is_reported_there_and_only_there:
        in_report(r#"fn line(issue: &Issue) -> String { format!("- {}\n", issue.title) } out += &line(i);"#)
        => ["unescaped-value list-item issue.title"];
    a_public_helper_answers_for_its_own_parameter:
        r###"pub fn title(text: &str) -> String { format!("## {text}") }
        pub fn page(i: &Issue) -> String { title(&i.title) }"### => ["unescaped-value heading text"];
    a_parameter_is_followed_through_several_helpers:
        r###"fn send(text: &str) { post(format!("## {text}")); }
        pub(crate) fn relay(message: &str) { send(message); }
        pub fn notify(i: &Issue) { relay(&i.title); }"### => ["unescaped-value heading i.title"];
    a_private_function_without_callers_is_unresolved:
        r###"fn title(text: &str) -> String { format!("## {text}") }"### => ["unresolved-value heading text"];
    a_function_handed_to_foreign_code_is_unresolved:
        r###"fn title(text: &str) -> String { format!("## {text}") }
        pub fn serve() { title("a"); route(title); }"### => ["unresolved-value heading text"];
    a_function_given_to_map_is_called:
        in_report(r#"out += "- "; out += &i.labels.iter().map(String::as_str).map(escape::text).map(|e| e.to_string()).collect::<String>();"#) => [];
    a_link_escaped_in_halves_is_safe_in_a_helpers_cell:
        in_report(r#"fn row(cell: &str) -> String { format!("| {cell} |\n|---|") }
            out += &row(&format!("[{}]({})", escape::label(&i.title), escape::destination(&i.url)));"#) => [];
    a_helper_can_open_a_fence_in_its_callers_buffer:
        in_report(r#"fn ticks(out: &mut String) { out.push_str("```\n"); } ticks(&mut out); writeln!(out, "{}", i.title); ticks(&mut out);"#)
        => ["unescaped-value fence i.title"];
    a_character_is_judged_by_the_caller:
        in_report(r#"fn pad(out: &mut String, fill: char) { out.push(fill); } out += "| "; pad(&mut out, ' ');"#) => [];
    a_display_implementation_is_followed:
        r###"pub struct Raw(String);
        impl Display for Raw { fn fmt(&self, f: &mut Formatter) -> Result { f.write_str(&self.0) } }
        pub struct Clean(String);
        impl Display for Clean { fn fmt(&self, f: &mut Formatter) -> Result { md_safe::escape::text(&self.0).fmt(f) } }
        pub fn title(raw: Raw, clean: Clean) -> String { format!("## {raw} {clean}") }"### => ["unescaped-value heading raw"];
    methods_and_extension_traits_are_followed:
        r###"impl Issue { fn state(&self) -> &str { if self.open { "open" } else { "closed" } } fn name(&self) -> &str { &self.title } }
        impl Clean for str { fn clean(&self) -> String { md_safe::escape::text(self).to_string() } }
        pub fn title(i: &Issue) -> String { format!("## {} {} {}", i.state(), i.name(), i.url.clean()) }"###
        => ["unescaped-value heading i.name()"];
    a_recursive_writer_is_judged:
        r###"pub struct Node { name: String, children: Vec<Node> }
        fn tree(out: &mut String, node: &Node, depth: usize) {
            writeln!(out, "{}- [ ] {}", "  ".repeat(depth), node.name);
            for child in &node.children { tree(out, child, depth + 1); }
        }"### => ["unescaped-value list-item node.name"];
    names_are_resolved_across_modules_and_crates:
        r###"//- crates/data-model/src/lib.rs
        mod text;
        pub use text::*;
        //- crates/data-model/src/text/mod.rs
        pub fn clean(text: &str) -> String { md_safe::escape::text(text).to_string() }
        //- crates/app/src/other.rs
        pub fn clean(text: &str) -> &str { text }
        //- crates/app/src/page.rs
        use data_model::{Issue, clean};
        pub fn title(i: &Issue) -> String { format!("## {} {}", clean(&i.title), super::other::clean(&i.url)) }"###
        => ["unescaped-value heading i.url"];
}
