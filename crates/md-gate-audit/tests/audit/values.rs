//! Where a value comes from, within one function.

use crate::{cases, in_report};

fn item(value: &str) -> String {
    in_report(&format!("let v = {value}; writeln!(out, \"- {{v}}\");"))
}

const RAW: [&str; 1] = ["unescaped-value list-item v"];
const UNRESOLVED: [&str; 1] = ["unresolved-value list-item v"];

cases! {
    constants_numbers_flags_and_times_are_safe:
        in_report(r#"writeln!(out, "- {} {} {} {:?} {} {} {}", "a", i.count + 1, i.open, i.age, i.title.len(), Utc::now().format("%F"), other::NAME);"#) => [];
    a_choice_of_constants_is_safe: item(r#"if i.open { "open" } else { "closed" }"#) => [];
    one_raw_branch_is_enough: item(r#"match &i.note { Some(note) => note, None => "none" }"#) => RAW;
    string_transforms_keep_a_value_raw: item("i.title.trim().to_uppercase()[..4].to_string()") => RAW;
    taking_the_first_characters_keeps_a_value_raw: item("i.title.chars().take(9).collect::<String>()") => RAW;
    filtering_characters_may_have_made_it_safe: item("i.title.chars().filter(|c| c.is_alphanumeric()).collect::<String>()") => UNRESOLVED;
    replacing_only_pipes_keeps_a_value_raw: item(r#"i.title.replace('|', "\\|")"#) => RAW;
    a_thorough_replacement_may_have_made_it_safe: item(r#"i.title.replace(['[', ']'], "").replace('<', "&lt;")"#) => UNRESOLVED;
    an_option_is_followed: item(r#"i.note.as_deref().unwrap_or("none")"#) => RAW;
    a_joined_list_is_followed: item(r#"i.labels.iter().map(|label| label.trim()).collect::<Vec<_>>().join(", ")"#) => RAW;
    a_list_escaped_by_its_closure_is_safe: item(r#"i.labels.iter().map(|l| escape::text(l).to_string()).collect::<Vec<_>>().join(", ")"#) => [];
    a_foreign_call_is_unresolved: item("other::render(&i.title)") => UNRESOLVED;
    a_field_of_a_foreign_type_is_unresolved: item("fetch().await?.kind") => UNRESOLVED;
    a_type_annotation_settles_a_foreign_call: in_report(r#"let n: u64 = other::size(); writeln!(out, "- {n}");"#) => [];
    the_keys_of_a_map_are_strings_and_its_values_need_not_be:
        in_report(r#"for (n, (key, value)) in i.extra.iter().enumerate() { writeln!(out, "- {n} {key} {value}"); }"#)
        => ["unescaped-value list-item key"];
    a_nested_format_is_reported_at_its_own_hole: item(r#"format!("{} ({})", i.title, i.count)"#) => ["unescaped-value list-item i.title"];
    concatenation_is_followed: in_report(r#"out += &("- ".to_owned() + &i.title + "\n");"#) => ["unescaped-value list-item i.title"];
    shadowing_replaces_a_value_only_in_its_scope:
        in_report(r#"let v = &i.title; { let v = escape::text(v); writeln!(out, "- {v}"); } writeln!(out, "| {v} |");"#)
        => ["unescaped-value table-cell v"];
    an_assignment_in_a_branch_counts:
        in_report(r#"let mut v = "none"; if i.open { v = &i.title; } writeln!(out, "- {v}");"#) => RAW;
    a_value_from_an_earlier_pass_of_a_loop_is_not_safe:
        in_report(r#"let mut v = ""; for label in &i.labels { writeln!(out, "- {v}"); v = label; }"#) => UNRESOLVED;
    a_buffer_lent_to_foreign_code_is_not_safe:
        in_report(r#"let mut v = String::new(); stdin().read_line(&mut v); writeln!(out, "- {v}");"#) => UNRESOLVED;
    a_list_lent_to_a_helper_is_not_safe:
        in_report(r#"fn fill(all: &mut Vec<String>) {} let mut all = Vec::new(); fill(&mut all); for v in all { writeln!(out, "- {v}"); }"#) => UNRESOLVED;
    a_list_edited_in_place_is_not_called_raw:
        in_report(r#"let mut all = i.labels.clone(); for v in &mut all { tidy(v); } for v in all { writeln!(out, "- {v}"); }"#) => UNRESOLVED;
    a_validated_value_is_not_called_raw:
        in_report(r#"if !i.title.chars().all(char::is_alphanumeric) { return out; } writeln!(out, "- {}", i.title);"#)
        => ["unresolved-value list-item i.title"];
    a_closure_sees_the_locals_of_its_definition:
        in_report(r#"let v = "safe"; let line = || format!("- {v}\n"); let v = &i.title; out += &line();"#) => [];
    a_handler_closure_is_audited:
        r###"pub fn tool() -> Tool { Tool::new().handler(|Json(i): Json<Issue>| async move { Ok(Reply::text(format!("## {}", i.title))) }) }"###
        => ["unescaped-value heading i.title"];
    a_handlers_state_and_input_are_followed:
        r###"pub struct App { client: Client }
        pub struct Client;
        impl Client { async fn get(&self) -> Result<Issue, Problem> { self.send().await?.json().await } }
        pub async fn handle(State(app): State<Arc<App>>) -> Result<String, Problem> {
            let issue = app.client.get().await.map_err(Problem::from).app_context("get")?;
            Ok(format!("## {} {}", issue.title, issue.count))
        }"### => ["unescaped-value heading issue.title"];
    a_template_inside_another_macro_is_audited:
        r###"pub fn body(i: &Issue) -> Value { json!({ "body": format!("## {}", i.title) }) }"### => ["unescaped-value heading i.title"];
    the_fields_of_a_variant_are_followed:
        r###"pub enum Event { Opened { title: String, number: u32 }, Closed(String) }
        pub fn line(event: &Event) -> String {
            match event {
                Event::Opened { title, number } => format!("## {number} {title}"),
                Event::Closed(why) => format!("- {why}"),
            }
        }"### => ["unescaped-value heading title", "unescaped-value list-item why"];
    a_static_str_and_an_enum_without_fields_are_safe:
        r###"#[derive(Debug)] pub enum State { Open, Closed }
        pub fn line(label: &'static str, state: State) -> String { format!("## {label} {state:?}") }"### => [];
    a_public_parameter_is_raw_if_its_type_makes_it_a_string:
        r###"type Name = Box<str>;
        pub fn line<S>(a: Name, b: impl Into<String>, c: S, d: impl Display) -> String where S: AsRef<str> {
            format!("## {a} {} {} {d}", b.into(), c.as_ref())
        }"### => [
            "unescaped-value heading a",
            "unresolved-value heading d",
            "unescaped-value heading b.into()",
            "unescaped-value heading c.as_ref()",
        ];
    a_field_that_is_filled_with_escaped_text_is_not_called_raw:
        r###"struct Row { name: String }
        fn row(i: &Issue) -> Row { Row { name: md_safe::escape::text(&i.title).to_string() } }
        pub fn line(i: &Issue) -> String { format!("## {}", row(i).name) }"### => ["unresolved-value heading row(i).name"];
}
