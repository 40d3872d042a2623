//! How to register each shape of formatter that applications have.

use std::fmt::{self, Write as _};
use std::io;

use md_gate::{Formatter, property, register};
use md_safe::escape;
use serde::{Deserialize, Serialize};

// A `Display` implementation.
#[derive(Deserialize)]
struct Badge {
    name: String,
}

impl fmt::Display for Badge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Built by {}", escape::text(&self.name))
    }
}

register!(Formatter::of("display", Badge::to_string));

// A function that writes to `fmt::Write`.
fn write_title(out: &mut impl fmt::Write, title: &str) -> fmt::Result {
    writeln!(out, "# {}", escape::heading(title))
}

register!(Formatter::from_fn("fmt-write", |f| {
    let mut out = String::new();
    write_title(&mut out, &f.text("title")).map(|()| out)
}));

// A function that writes to `io::Write`.
fn write_log(mut out: impl io::Write, log: &str) -> io::Result<()> {
    writeln!(out, "{}", escape::fence(log))
}

register!(Formatter::from_fn("io-write", |f| {
    let mut out = Vec::new();
    write_log(&mut out, &f.text("log"))?;
    String::from_utf8(out).map_err(io::Error::other)
}));

// Several arguments.
fn review(author: &str, approved: bool, comment: Option<&str>) -> String {
    let verb = if approved { "approved" } else { "commented" };
    let mut out = format!("{} {verb}\n\n", escape::text(author));
    write!(out, "{}", escape::quote(comment.unwrap_or_default())).unwrap();
    out
}

register!(Formatter::from_fn("arguments", |f| {
    review(
        &f.text("author"),
        f.flag("approved"),
        f.optional("comment", |f| f.text("comment")).as_deref(),
    )
}));

// An async handler that fetches and formats: give it a stub to fetch from, and block on it.
async fn describe(fetch: impl AsyncFn() -> String) -> String {
    format!("- {}", escape::text(&fetch().await))
}

register!(Formatter::from_fn("async", |f| pollster::block_on(
    describe(async || f.text("description"))
)));

// A template engine, with an escaper as a filter.
fn from_template(names: &[String]) -> Result<String, minijinja::Error> {
    let mut engine = minijinja::Environment::new();
    engine.add_filter("md", |value: &str| escape::text(value).to_string());
    engine.render_str(
        "{% for name in names %}- {{ name | md }}\n{% endfor %}",
        minijinja::context! { names },
    )
}

register!(Formatter::of("template", from_template));

// An input that borrows, and is only `Serialize`.
#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
}

fn row(row: &Row<'_>) -> String {
    md_safe::Table::new(["Name"]).row([row.name]).to_string()
}

register!(Formatter::from_fn("borrowed", |f| row(&Row {
    name: &f.text("name")
})));

// A formatter that drops what it cannot parse.
fn changelog(commits: &[String]) -> String {
    let features = commits
        .iter()
        .filter_map(|commit| commit.strip_prefix("feat: "));
    features
        .map(|subject| format!("- {}\n", escape::text(subject)))
        .collect()
}

register!(Formatter::of("changelog", changelog).wrap("[]", "feat: {}"));

#[test]
fn every_shape_holds() {
    md_gate::assert_all();
}

property!(the_review_holds, "arguments");
property!(the_changelog_holds, "changelog");
property!(
    #[should_panic(expected = "no formatter is called `reviews`")]
    an_unknown_name_fails,
    "reviews"
);
