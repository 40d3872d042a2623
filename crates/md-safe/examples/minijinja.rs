//! Escapes by place in a minijinja template that knows nothing of md-safe.
//!
//! The formatter marks each value that is printed, and `finish` reads the page. Print a macro's
//! output by itself: `~` would make it a value, which then shows with its marks.

#![allow(clippy::print_stdout)]

use md_safe::{Escaper, Target};
use minijinja::value::ValueKind;
use minijinja::{AutoEscape, Environment, Value, context};

const MD: Escaper = Escaper::new(Target::Github);

const TEMPLATE: &str = "\
{% macro tag(name) %}`{{ name }}`{% endmacro -%}
# Run {{ title }}

| Job | Notes |
|---|---|
| {{ tag(job) }} | {{ notes | join(', ') }} |";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", render(TEMPLATE, values())?);
    Ok(())
}

fn values() -> Value {
    context! { title => "<b>", job => "a|`", notes => ["*c*", "d"] }
}

fn render(template: &str, values: Value) -> Result<String, Box<dyn std::error::Error>> {
    let mut environment = Environment::new();
    // With any escaping on, the output of a macro or a block is a safe string.
    environment.set_auto_escape_callback(|_| AutoEscape::Custom("markdown"));
    environment.set_formatter(|out, _, value| {
        let is_own = value.is_safe() || matches!(value.kind(), ValueKind::Number | ValueKind::Bool);
        match is_own {
            true => write!(out, "{value}")?,
            false => out.write_str(&MD.mark(value.to_string()))?,
        }
        Ok(())
    });
    // These call a raw value safe. A template that uses one fails with its name.
    environment.remove_filter("safe");
    environment.remove_filter("tojson");
    Ok(MD
        .finish(&environment.render_str(template, values)?)?
        .render()?)
}

#[test]
fn each_value_is_escaped_once_and_none_gets_past() {
    let page = render(TEMPLATE, values()).unwrap();
    assert_eq!(
        page,
        "# Run \\<b>\n\n| Job | Notes |\n|---|---|\n| `` a\\|` `` | \\*c\\*, d |"
    );
    assert_eq!(render("a {{ title | e }}", values()).unwrap(), "a \\<b>");
    assert!(
        render("{{ title | safe }}", values())
            .unwrap_err()
            .to_string()
            .contains("safe")
    );
}
