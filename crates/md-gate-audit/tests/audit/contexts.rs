//! Where a hole is, by its line and by what was written before it.

use crate::{cases, in_report};

cases! {
    each_block_is_known_by_its_marker:
        in_report(r##"writeln!(out, "# {}\n1. {}\n> {}\n\n| {} |", i.title, i.url, i.labels[0], i.labels[1]);"##) => [
            "unescaped-value heading i.title",
            "unescaped-value list-item i.url",
            "unescaped-value blockquote i.labels[0]",
            "unescaped-value table-cell i.labels[1]",
        ];
    a_link_has_a_label_and_a_destination:
        in_report(r#"writeln!(out, "See [{}](https://a.example/{})", i.title, i.url);"#)
        => ["unescaped-value link-label i.title", "unescaped-value link-destination i.url"];
    a_reference_definition_is_a_link:
        in_report(r#"writeln!(out, "[{}]: {}", i.title, i.url);"#)
        => ["unescaped-value link-label i.title", "unescaped-value link-destination i.url"];
    brackets_alone_are_no_link:
        in_report(r#"writeln!(out, "[{}] (see {})", i.title, i.url);"#) => ["unescaped-value prose i.title", "unescaped-value prose i.url"];
    backticks_make_a_code_span:
        in_report(r#"writeln!(out, "Run `{}` or \\`{}\\`", i.title, i.url);"#) => ["unescaped-value code-span i.title", "unescaped-value prose i.url"];
    a_summary_is_html:
        in_report(r#"writeln!(out, "<details><summary>{}</summary>", i.title);"#) => ["unescaped-value html i.title"];
    html_lasts_until_a_blank_line:
        in_report(r#"writeln!(out, "<div>"); writeln!(out, "- {}\n</div>\n\n{}", i.title, i.url);"#)
        => ["unescaped-value html i.title", "unescaped-value prose i.url"];
    preformatted_html_lasts_until_its_end_tag:
        in_report(r#"writeln!(out, "<pre>\n\n{}\n</pre>\n{}", i.title, i.url);"#)
        => ["unescaped-value html i.title", "unescaped-value prose i.url"];
    any_block_tag_starts_html:
        in_report(r#"writeln!(out, "</details>\n- {}\n\n<UL>\n{}", i.title, i.url);"#)
        => ["unescaped-value html i.title", "unescaped-value html i.url"];
    html_is_not_followed_where_it_may_have_ended:
        in_report(r#"let t = escape::text(&i.title);
            writeln!(out, "- <details>x</details>\n- {t}\n\n> <details>\n>\n> {t}\n\n<pre>x</PRE>\n\n- {t}\n");
            out += "<details>\n"; out += &other::gap(); writeln!(out, "- {t}\n");
            if i.open { out += "<details>\n"; } if i.open { out += "\n"; } writeln!(out, "- {t}");"#) => [];
    a_comment_ends_with_its_line:
        in_report(r#"writeln!(out, "<!-- {} -->\n- {}", i.title, i.url);"#)
        => ["unescaped-value html i.title", "unescaped-value list-item i.url"];
    marks_inside_a_line_leave_it_prose:
        in_report(r#"writeln!(out, "Opened as {} - {} | #{}", i.title, i.url, i.title);"#) => ["unescaped-value prose i.title", "unescaped-value prose i.url"];
    a_line_is_put_together_from_several_writes:
        in_report(r#"out.push_str("- ["); out.push_str(&i.title); out += "]("; out += &i.url; out.push(')');"#)
        => ["unescaped-value link-label i.title", "unescaped-value link-destination i.url"];
    a_row_is_put_together_in_a_loop:
        in_report(r#"out.push('|'); for label in &i.labels { write!(out, " {label} |"); }"#)
        => ["unescaped-value table-cell label"];
    a_row_needs_no_outer_pipes_after_a_delimiter_row:
        in_report(r#"writeln!(out, "a | b\n--- | ---\n{} | 1\n\n{} | 2", i.title, i.url);"#)
        => ["unescaped-value table-cell i.title", "unescaped-value prose i.url"];
    a_fence_lasts_until_its_closing_write:
        in_report(r#"out.push_str("```text\n"); writeln!(out, "- {}", i.title); out.push_str("```\n"); writeln!(out, "- {}", i.url);"#)
        => ["unescaped-value fence i.title", "unescaped-value list-item i.url"];
    a_shorter_run_does_not_close_a_fence:
        in_report(r#"writeln!(out, "````\n```\n{}\n````", i.title);"#) => ["unescaped-value fence i.title"];
    a_fence_in_another_buffer_does_not_count:
        in_report(r#"let mut other = String::from("```text\n"); writeln!(out, "{}", i.title); other.push_str("```");"#) => ["unescaped-value prose i.title"];
    a_fence_opened_and_closed_under_one_condition_does_not_leak:
        in_report(r#"if i.open { out += "```sh\n"; } out += "ls\n"; if i.open { out += "```\n"; } writeln!(out, "{}", i.title);"#) => ["unescaped-value prose i.title"];
    a_fence_of_computed_length_is_left_alone:
        in_report(r#"let ticks = "`".repeat(longest(&i.title) + 1); writeln!(out, "{ticks}{}{ticks}", i.title);"#) => [];
    a_branch_that_returns_does_not_start_the_next_line:
        in_report(r#"if i.open { out.push_str("- "); return out; } writeln!(out, "{}", i.title);"#) => ["unescaped-value prose i.title"];
    a_marker_may_come_from_a_constant_or_a_number:
        in_report(r##"const DOT: &str = "*"; writeln!(out, "{DOT} {}\n{}. {}\n{} {}", i.title, i.count, i.url, "#".repeat(n), i.labels[0]);"##)
        => ["unescaped-value list-item i.title", "unescaped-value list-item i.url", "unescaped-value heading i.labels[0]"];
    a_fragment_takes_the_context_of_the_line_that_it_joins:
        in_report(r#"let tail = format!("- {}", i.title); writeln!(out, "Title {tail}");"#) => ["unescaped-value prose i.title"];
    lines_pushed_to_a_list_keep_their_order:
        r#"pub fn log(i: &Issue) -> String {
            let mut lines = vec!["```".to_owned()];
            lines.push(i.title.clone());
            lines.push("```".to_owned());
            lines.push(format!("* {}", i.url));
            lines.join("\n")
        }"# => ["unescaped-value fence i.title.clone()", "unescaped-value list-item i.url"];
    printed_lines_are_one_text:
        r#"pub fn show(i: &Issue) { println!("| a |\n|---|"); print!("| "); println!("{} |", i.title); }"#
        => ["unescaped-value table-cell i.title"];
    a_field_can_be_the_buffer:
        r###"struct Page { out: String }
        impl Page {
            fn open(&mut self) { self.out.push_str("## "); }
            pub fn title(&mut self, title: &str) { self.open(); self.out.push_str(title); }
        }"### => ["unescaped-value heading title"];
    a_file_can_be_the_buffer:
        r###"pub fn save(i: &Issue) -> Result<()> {
            let mut file = File::create("a")?;
            writeln!(file, "## {}", i.title)?;
            Ok(())
        }"### => ["unescaped-value heading i.title"];
    arguments_may_be_positional_named_or_captured:
        in_report(r#"let url = &i.url; writeln!(out, "{0}\n- {1} {name} {url:>9}", i.labels[0], i.title, name = i.labels[1]);"#)
        => ["unescaped-value list-item url", "unescaped-value prose i.labels[0]", "unescaped-value list-item i.title", "unescaped-value list-item i.labels[1]"];
    doubled_braces_are_no_hole:
        in_report(r#"let url = &i.url; writeln!(out, "- {{url}} {{}}\n\n{}", i.title);"#) => ["unescaped-value prose i.title"];
    a_starred_precision_takes_an_argument_and_a_brace_can_fill:
        in_report(r#"writeln!(out, "- {:.*} {:}<4}", 9, i.title, i.url);"#)
        => ["unescaped-value list-item i.title", "unescaped-value list-item i.url"];
    debug_formatting_escapes_no_markdown:
        in_report(r#"writeln!(out, "- {:?} {:#x}", i.note, unknown());"#) => ["unescaped-value list-item i.note"];
}
