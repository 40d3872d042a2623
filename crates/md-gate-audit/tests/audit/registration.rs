//! Which functions a `register!` reaches.

use crate::cases;

cases! {
    a_formatter_that_nothing_reaches_is_unregistered:
        r###"use md_safe::escape::text;
        fn page(i: &Issue) -> String { title(i) }
        fn title(i: &Issue) -> String { format!("## {}", text(&i.title)) }
        fn forgotten(i: &Issue) -> String { format!("**Note**: {}", i.title) }
        fn card(i: &Issue) -> String { md_safe::Card::new(&i.title).to_string() }
        fn main() { println!("{}", forgotten(&load())); }
        md_gate::register!(Formatter::of("page", page));"### => ["unregistered forgotten", "unescaped-value prose i.title", "unregistered card"];
    markdown_without_a_string_needs_no_registration:
        r###"fn totals(i: &Issue) -> String { format!("## Totals\n- {}", i.count) }
        md_gate::register!(Formatter::of("other", other));"### => [];
    a_registered_function_writes_markdown_and_takes_raw_strings:
        r#"fn line(text: &str) -> String { format!("- {text}") }
        md_gate::register!(Formatter::from_fn("line", |f| line(&f.text("text"))));"# => ["unescaped-value list-item text"];
    methods_and_display_are_reached:
        r#"impl Issue { fn render(&self) -> String { format!("**a** {self}") } }
        impl Display for Issue { fn fmt(&self, f: &mut Formatter) -> Result { write!(f, "**{}**", self.title) } }
        md_gate::register!(Formatter::of("issue", |issue: &Issue| issue.render()));"# => ["unescaped-value prose self.title"];
    a_registration_in_test_code_counts:
        r#"//- src/lib.rs
        fn private(i: &Issue) -> String { format!("**{}**", i.title) }
        pub fn public(i: &Issue) -> String { format!("**{}**", i.title) }
        #[cfg(test)] mod tests { use super::*; use md_gate::register as add; add!(F::of("a", private)); }
        //- tests/gate.rs
        fn adapter(i: &Issue) -> String { my_package::public(i) }
        md_gate::register!(Formatter::of("b", adapter));"# => ["unescaped-value prose i.title", "unescaped-value prose i.title"];
    a_registration_in_another_crate_reaches_only_the_function_that_it_names:
        r#"//- crates/my-app/src/lib.rs
        pub mod old { pub fn note(i: &crate::Issue) -> String { format!("**{}**", i.title) } }
        pub fn note(i: &Issue) -> String { format!("**{}**", i.title) }
        //- xtask/src/main.rs
        md_gate::register!(Formatter::of("note", my_app::note));"# => ["unregistered note", "unescaped-value prose i.title", "unescaped-value prose i.title"];
    another_crates_register_macro_does_not_count:
        r#"fn note(i: &Issue) -> String { format!("**{}**", i.title) }
        plugins::register!(note);"# => ["unregistered note", "unescaped-value prose i.title"];
    an_allow_can_excuse_a_function:
        r#"// md-gate: allow note: it has no register! because it needs a network
        fn note(i: &Issue) -> String { format!("**{}**", i.title) }"# => ["unescaped-value prose i.title"];
}
