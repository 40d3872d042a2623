//! Which escaper suits which context.

use crate::{cases, check_with, in_report};
use md_gate_audit::{Context, Escaper, Options};

cases! {
    each_escaper_suits_its_own_context:
        in_report(r##"let t = &i.title;
            writeln!(out, "# {}\n- {} {}", escape::heading(t), escape::text(t), escape::code(t));
            writeln!(out, "| {} | {} | {} |", escape::cell(t), escape::code_cell(t), escape::link(t, t));
            writeln!(out, "[{}]({})\n<summary>{}</summary>\n", escape::label(t), escape::destination(t), escape::html(t));
            writeln!(out, "{}{}{}", escape::fence(t), escape::fence_with_language(t, t), escape::quote(t));"##) => [];
    an_escaper_for_one_target_is_known_wherever_it_is_kept:
        r###"use md_safe::*;
        const MD: Escaper = Escaper::new(Target::Model);
        pub struct Page { md: Escaper }
        fn ours() -> Escaper { MD }
        pub fn titles(t: &str, page: &Page, given: &Escaper, is_file: bool) -> String {
            let local = md_safe::Escaper::new(Target::Github);
            let either = if is_file { local } else { MD };
            format!("## {} {} {} {} {} {} {}", local.heading(t), MD.text(t), page.md.code(t), given.inline(t),
                ours().link(t, t), either.heading(t), Escaper::heading(MD, t))
        }"### => [];
    a_method_of_an_escaper_suits_only_its_own_contexts:
        in_report(r#"let md = md_safe::Escaper::new(md_safe::Target::Github);
            writeln!(out, "| {} | [{}]({}) |", md.text(&i.title), md.heading(&i.title), md.cell(&i.url));"#)
        => ["unescaped-value table-cell md.text(&i.title)", "unescaped-value link-label md.heading(&i.title)", "unescaped-value link-destination md.cell(&i.url)"];
    an_escaper_for_a_place_that_the_audit_does_not_know_is_unresolved:
        in_report(r#"let md = md_safe::Escaper::new(md_safe::Target::Github);
            writeln!(out, "- {} {}", md.front_matter(&i.title), md.link_title(&i.url));"#)
        => ["unresolved-value list-item md.front_matter(&i.title)", "unresolved-value list-item md.link_title(&i.url)"];
    a_comment_that_excuses_a_method_of_an_escaper_stays_valid:
        in_report(r#"// md-gate: allow title: it is escaped
            let title = md_safe::Escaper::new(md_safe::Target::Github).text(&i.title);
            writeln!(out, "- {title}");"#) => [];
    stripping_controls_neither_escapes_nor_undoes_it:
        in_report(r#"let (raw, safe) = (&i.title, escape::text(&i.url).to_string());
            writeln!(out, "- {} {}", md_safe::strip_controls(raw), md_safe::strip_controls(&safe));"#)
        => ["unescaped-value list-item md_safe::strip_controls(raw)"];
    a_table_of_any_width_escapes_what_it_is_given:
        r#"pub fn table(i: &Issue) -> String { md_safe::DynTable::new(["a"]).row([format!("[{}](b)", i.url)]).to_string() }"# => [];
    code_does_not_suit_a_cell:
        in_report(r#"writeln!(out, "| {} |", escape::code(&i.title));"#) => ["unescaped-value table-cell escape::code(&i.title)"];
    text_does_not_suit_a_destination:
        in_report(r#"writeln!(out, "[a]({})", escape::text(&i.url));"#) => ["unescaped-value link-destination escape::text(&i.url)"];
    nothing_suits_backticks_written_by_hand:
        in_report(r#"writeln!(out, "`{}`", escape::code(&i.url));"#) => ["unescaped-value code-span escape::code(&i.url)"];
    a_fence_does_not_suit_a_cell:
        in_report(r#"writeln!(out, "| {} |", escape::fence(&i.url));"#) => ["unescaped-value table-cell escape::fence(&i.url)"];
    clip_escapes_nothing:
        in_report(r#"writeln!(out, "- {} {}", md_safe::clip(&i.title, 9), escape::text(&md_safe::clip(&i.url, 9)));"#)
        => ["unescaped-value list-item md_safe::clip(&i.title, 9)"];
    escaping_formatted_text_makes_its_syntax_inert:
        in_report(r#"let mut link = String::new(); write!(link, "[{}]({})", i.title, i.url); writeln!(out, "- {}", escape::text(&link));"#) => [];
    removing_backslashes_undoes_an_escaper:
        in_report(r#"let v = escape::text(&i.title).to_string().replace('\\', ""); writeln!(out, "- {v}");"#) => ["unresolved-value list-item v"];
    cards_and_tables_escape_what_they_are_given:
        r#"use md_safe::{Card, Table};
        pub fn card(i: &Issue) -> String {
            Card::new(&i.title).field("a", format!("[{}](b)", i.url)).table(&Table::new(["a"]).row([&i.url])).to_string()
        }"# => [];
    templates_escape_all_but_what_is_trusted:
        r#"pub fn page(md: md_safe::Escaper, i: &Issue) -> String {
            let rows = i.labels.iter().map(|label| md_safe::markdown!(md, "| {label} | {} |", md.title(&i.title)));
            let mut page = md_safe::markdown!(md, "[a]({})\n\n{}", i.url, md.join("\n", rows));
            page.push_trusted(&format!("\n\n## Page\n\n[it]({})\n", i.url));
            format!("{}\n{page}", md_safe::markdown!(md, "- `{}`", i.title).to_string())
        }"# => ["unescaped-value link-destination i.url"];
    imports_renames_and_globs_are_followed:
        r###"mod util { pub use md_safe::escape::heading as tidy; }
        use md_safe::{self as safe, escape::*};
        pub fn title(t: &str) -> String {
            use md_safe::escape::label as local;
            format!("## {} {} {} {}", util::tidy(t), safe::escape::text(t), heading(t), local(t))
        }"### => [];
    another_crates_escape_module_is_not_md_safes:
        r###"use other::escape;
        pub fn title(t: &str) -> String { format!("## {}", escape::heading(t)) }"### => ["unresolved-value heading escape::heading(t)"];
}

fn trusting(function: &str, contexts: &[Context]) -> Options {
    let escapers = vec![Escaper {
        function: function.to_owned(),
        contexts: contexts.to_vec(),
    }];
    Options {
        escapers,
        ..Options::default()
    }
}

#[test]
fn a_configured_escaper_suits_the_contexts_that_it_names() {
    let fixture =
        in_report(r#"use my::tidy; writeln!(out, "| {} |\n- {}", tidy(&i.title), tidy(&i.url));"#);
    check_with(&trusting("my::tidy", &[]), &fixture, &[]);
    check_with(
        &trusting("my::tidy", &[Context::TableCell]),
        &fixture,
        &["unescaped-value list-item tidy(&i.url)"],
    );
}

#[test]
fn a_configured_escaper_in_the_audited_source_is_trusted_inside_and_out() {
    let fixture = r###"mod text { pub fn link(t: &str) -> String { format!("[{t}](/)") } }
        pub fn title(t: &str) -> String { format!("## {}", text::link(t)) }"###;
    for path in [
        "link",
        "text::link",
        "crate::text::link",
        "my_package::text::link",
    ] {
        check_with(&trusting(path, &[]), fixture, &[]);
    }
    check_with(
        &trusting("other::module::link", &[]),
        fixture,
        &["unescaped-value link-label t"],
    );
}
