//! Every writer of md-safe, in each place that it is meant for.

use std::time::SystemTime;

use md_gate::{Fill, Formatter, register};
use md_safe::{Card, Inline, Table, clip, escape};

register!(Formatter::from_fn("md-safe/text", |f| {
    let [prose, item, quoted, left, right] =
        ["prose", "item", "quoted", "left", "right"].map(|name| f.text(name));
    let [prose, item, quoted, left, right] =
        [&prose, &item, &quoted, &left, &right].map(|value| escape::text(value));
    format!(
        "{prose}\n\n- {item}\n\n> {quoted}\n\nSee {left}{right}[this](https://docs.example/).\n"
    )
}));

register!(Formatter::from_fn("md-safe/heading", |f| {
    format!("## {}\n\nText.\n", escape::heading(&f.text("title")))
}));

register!(Formatter::from_fn("md-safe/cell", |f| {
    let [header, first, code, last] = ["header", "first", "code", "last"].map(|name| f.text(name));
    let [header, first, last] = [&header, &first, &last].map(|value| escape::cell(value));
    format!(
        "|{header}|Code|Last|\n|-|-|-|\n|{first}|{}|{last}|\n",
        escape::code_cell(&code)
    )
}));

register!(Formatter::from_fn("md-safe/label", |f| {
    format!(
        "[Open {}](https://docs.example/)\n",
        escape::label(&f.text("label"))
    )
}));

register!(Formatter::from_fn("md-safe/destination", |f| {
    format!("[Open]({})\n", escape::destination(&f.address("url")))
}));

register!(Formatter::from_fn("md-safe/link", |f| {
    format!(
        "See {} now.\n",
        escape::link(&f.text("label"), &f.address("url"))
    )
}));

register!(Formatter::from_fn("md-safe/code", |f| {
    format!(
        "Run {} or {}.\n",
        escape::code(&f.text("first")),
        escape::code(&f.text("second"))
    )
}));

register!(Formatter::from_fn("md-safe/fence", |f| {
    let (plain, body, language) = (f.text("plain"), f.text("body"), dialect(f));
    format!(
        "{}\n\n{}\n\nText.\n",
        escape::fence(&plain),
        escape::fence_with_language(&body, &language)
    )
}));

register!(Formatter::from_fn("md-safe/quote", |f| {
    format!("{}\n\nText.\n", escape::quote(&f.text("body")))
}));

register!(Formatter::from_fn("md-safe/html", |f| {
    let (summary, title) = (f.text("summary"), f.text("title"));
    let (summary, title) = (escape::html(&summary), escape::html(&title));
    format!("<details title=\"{title}\">\n<summary>{summary}</summary>\n\nText.\n\n</details>\n")
}));

register!(Formatter::from_fn("md-safe/clip", |f| {
    format!("- {}\n", escape::text(&clip(&f.text("value"), 24)))
}));

register!(Formatter::from_fn("md-safe/table", |f| format!(
    "{}Page 2 of 7\n",
    table(f)
)));

register!(Formatter::from_fn("md-safe/card", |f| {
    let nested = f.optional("nested", |f| {
        Card::new(f.text("nested.title")).field("Name", f.text("nested.value"))
    });
    Card::new(f.text("title"))
        .field(f.text("label"), f.optional("value", |f| f.text("value")))
        .code("Branch", f.text("code"))
        .link("Page", f.text("link_label"), f.address("link_url"))
        .flag("Draft", f.flag("draft"))
        .time("Opened", SystemTime::now())
        .section(f.text("section"))
        .quote(f.text("quote"))
        .fence(f.text("fence"), &dialect(f))
        .table(&table(f))
        .card(nested)
        .note(f.text("note"))
        .to_string()
}));

/// These writers leave the choice of a language to their caller, who may want a diagram.
fn dialect(f: &Fill<'_>) -> String {
    format!("sql-{}", f.text("language"))
}

fn table(f: &Fill<'_>) -> Table<3> {
    let rows = f.list("rows", |f| {
        let link = Inline::from(escape::link(&f.text("label"), &f.address("url")));
        [
            f.text("text").into(),
            escape::code(&f.text("code")).into(),
            link,
        ]
    });
    Table::new([f.text("header"), "Code".to_owned(), "Link".to_owned()]).rows(rows)
}
