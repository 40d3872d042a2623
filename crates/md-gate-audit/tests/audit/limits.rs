//! Source that would overflow the stack or never finish, were it followed naively.

use crate::{cases, in_report, run};
use md_gate_audit::Options;

const RAW: [&str; 1] = ["unescaped-value list-item i.title"];

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// `code`, and then a fault that must still be found.
fn before_a_fault(code: &str) -> String {
    in_report(&format!("{code}\nwriteln!(out, \"\\n- {{}}\", i.title);"))
}

cases! {
    helpers_that_double_at_each_step_finish:
        before_a_fault(&numbered(60, |n| format!("fn f{n}(s: &str) -> String {{ f{0}(s) + &f{0}(s) }}", n + 1))) => RAW;
    a_long_chain_of_calls_finishes:
        before_a_fault(&numbered(3_000, |n| format!("fn f{n}(s: &str) -> String {{ f{}(s) }}", n + 1))) => RAW;
    mutual_recursion_is_unresolved:
        in_report(r#"fn a(s: &str) -> String { b(s) } fn b(s: &str) -> String { a(s) } writeln!(out, "- {}", a(&i.title));"#)
        => ["unresolved-value list-item a(&i.title)"];
    closures_that_double_at_each_step_finish:
        before_a_fault(&format!("let f = |s| s; {} f(1);", "let f = |s| f(f(s));".repeat(60))) => RAW;
    a_closure_applied_to_itself_finishes:
        before_a_fault("let f = |g| g(g); f(f); let h = || h; other(h);") => RAW;
    a_long_chain_of_writes_finishes:
        before_a_fault(&format!("builder(){};", r#".push_str("a")"#.repeat(60))) => RAW;
    values_that_double_at_each_step_finish:
        before_a_fault(&format!("let (s, t) = (&i.url, 1); {}", r#"let s = format!("{s}{s}"); let t = (t, t);"#.repeat(60))) => RAW;
    choices_that_double_at_each_step_finish:
        before_a_fault(&format!("let (a, b) = (&i.url, &i.title); {}", "let a = if x { a } else { b }; let b = if y { b } else { a };".repeat(60))) => RAW;
    many_branches_on_one_line_finish:
        before_a_fault(&numbered(300, |n| format!("if x {{ out.push_str(\"{n} \"); }}"))) => RAW;
    a_huge_function_is_read_to_its_end:
        before_a_fault(&r#"writeln!(out, "- {}", i.count);"#.repeat(5_000)) => RAW;
    cyclic_imports_aliases_and_constants_finish:
        before_a_fault(&format!(
            "use a as b; use b as a; type T = (T, T); const C: &str = C; let t: T = a::f(C); {}",
            numbered(30, |n| format!("mod m{n} {{ use super::*; {} fn f() {{ g() }} }}", numbered(30, |m| format!("pub use m{m}::*;")))),
        )) => RAW;
}

/// What to repeat before and after a core, for each way in which syntax nests.
const NESTINGS: [(&str, &str, &str); 9] = [
    ("(", "1", ")"),
    ("{", "1", "}"),
    ("!", "x", ""),
    ("return ", "1", ""),
    ("|a, b| ", "1", ""),
    ("", "x", ".a()"),
    ("", "1", " + 1"),
    ("if x {} else ", "{}", ""),
    ("A::<B, ", "C", ">"),
];

fn nested((open, core, close): (&str, &str, &str), depth: usize) -> String {
    before_a_fault(&format!(
        "let x = {}{core}{};",
        open.repeat(depth),
        close.repeat(depth)
    ))
}

#[test]
fn deep_nesting_is_audited() {
    for nesting in NESTINGS {
        crate::check(&nested(nesting, 1_000), &RAW);
    }
}

#[test]
fn nesting_too_deep_for_the_stack_is_a_parse_error() {
    for nesting in NESTINGS {
        let errors = run(&nested(nesting, 20_000), &Options::default()).parse_errors;
        let messages: Vec<_> = errors.iter().map(|error| &error.message).collect();
        assert_eq!(messages, ["nested too deeply to audit"], "{nesting:?}");
    }
}
