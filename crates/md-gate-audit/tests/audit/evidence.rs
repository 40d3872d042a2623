//! Telling Markdown from other text with the same markers.

use crate::cases;

cases! {
    a_marker_alone_is_not_markdown:
        r##"pub fn a(t: &str) -> String { format!("- {t}\n") }
        pub fn b(t: &str) -> String { format!("# {t}\n") }
        pub fn c(t: &str) -> String { format!("| {t} |\n") }
        pub fn d(t: &str) -> String { format!("> unknown key `{t}`") }"## => [];
    a_table_for_a_terminal_is_not_markdown:
        r#"pub fn a(i: &Issue) -> String { format!("+---+---+\n| {} | {} |\n|---|---|", i.title, i.url) }
        pub fn b(i: &Issue) -> String { format!("| {:20} | {:20} |", i.title, i.url) }
        pub fn c(i: &Issue) { println!("| {} | {} |", i.title, i.url); }
        pub fn d(i: &Issue) -> String { format!("|----------------|\n| {} |", i.title) }"# => [];
    a_config_file_or_a_script_is_not_markdown:
        r####"pub fn a(t: &str) -> String { format!("# {t}\n\nsteps:\n  - {t}\n") }
        pub fn d(t: &str) -> String { format!("- {t}:\n  |-\n") }
        pub fn b(t: &str) -> String { format!("#!/bin/sh\n## {t}\n") }
        pub fn c(t: &str) -> String { format!("### {t} ###\n") }"#### => [];
    generated_code_is_not_markdown:
        r#"pub fn a(t: &str) -> String { format!("- handlers[{t}]({t}) * a**{t}**2 src/**/{t}/**") }"# => [];
    errors_and_logs_are_not_markdown:
        r###"pub fn a(t: &str) -> Result<()> {
            eprintln!("## {t}");
            writeln!(io::stderr(), "## {t}");
            log::warn!("## {t}");
            open().with_context(|| format!("## {t}"))?;
            let mut message = String::new();
            write!(message, "## {t}");
            Err(Problem::new(message))
        }
        pub struct ParseError(String);
        impl Display for ParseError { fn fmt(&self, f: &mut Formatter) -> Result { write!(f, "```\n{}\n```", self.0) } }"### => [];
    distinctive_syntax_vouches_for_the_holes_before_it:
        r##"pub fn a(t: &str) -> String { format!("# {t}\n\n**Open**") }"## => ["unescaped-value heading t"];
    an_escaper_vouches_for_its_neighbours:
        r#"pub fn a(i: &Issue) -> String { format!("- {} {}", md_safe::escape::text(&i.title), i.url) }"# => ["unescaped-value list-item i.url"];
    a_compact_row_is_markdown:
        r#"pub fn a(i: &Issue) -> String { format!("| {} | {} |\n", i.title, i.count) }"# => ["unescaped-value table-cell i.title"];
    a_compact_row_vouches_for_its_file:
        r##"pub fn row(i: &Issue) -> String { format!("| {} | {} |", i.count, i.open) }
        pub fn top(i: &Issue) -> String { format!("# {}", i.title) }"## => ["unescaped-value heading i.title"];
    a_title_over_a_list_is_markdown:
        r##"pub fn a(i: &Issue) -> String { format!("# {}\n\n- {}\n", i.title, i.count) }"## => ["unescaped-value heading i.title"];
    a_name_or_a_doc_comment_can_say_markdown:
        r#"pub fn to_markdown(a: &str) -> String { format!("- {a}") }
        /// One line of Markdown.
        pub fn line(b: &str) -> String { format!("- {b}") }
        pub fn checksum_md5(c: &str) -> String { format!("- {c}") }"# => ["unescaped-value list-item a", "unescaped-value list-item b"];
    a_file_that_writes_markdown_vouches_for_returned_text_only:
        r###"pub fn title(a: &str) -> String { format!("## {a}") }
        pub fn line(b: &str) -> String { format!("- {b}") }
        pub fn progress(c: &str) { println!("- {c}"); bar().set_message(format!("- {c}")); }
        pub fn to_yaml(d: &str) -> String { format!("- {d}") }"### => ["unescaped-value heading a", "unescaped-value list-item b"];
    one_output_format_does_not_vouch_for_another:
        r###"pub fn render(format: Format, a: &str, b: &str) -> String {
            match format { Format::Markdown => format!("## {a}"), Format::Bare => format!("- {b}") }
        }"### => ["unescaped-value heading a"];
    test_code_is_skipped:
        r###"//- src/lib.rs
        #[cfg(test)] mod checks;
        #[cfg(test)] #[path = "support/odd.rs"] mod support;
        #[cfg(all(unix, test))] mod inline { pub fn a(t: &str) -> String { format!("## {t}") } }
        #[tokio::test] pub async fn b(t: &str) { println!("## {t}"); }
        #[cfg(not(test))] pub fn c(shipped: &str) -> String { format!("## {shipped}") }
        #[cfg(any(test, feature = "x"))] pub fn d(optional: &str) -> String { format!("## {optional}") }
        //- src/checks/deep.rs
        pub fn e(t: &str) -> String { format!("## {t}") }
        //- src/support/odd.rs
        pub fn f(t: &str) -> String { format!("## {t}") }
        //- crates/a/tests/it.rs
        pub fn g(t: &str) -> String { format!("## {t}") }
        //- benches/speed.rs
        pub fn h(t: &str) -> String { format!("## {t}") }"###
        => ["unescaped-value heading shipped", "unescaped-value heading optional"];
}
