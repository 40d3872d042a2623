//! Every method of `Escaper`, for the target that `MD_SAFE_TARGET` names.
//!
//! A target holds only under the profile of its name. The default of both is `github`.

use md_gate::{Formatter, register};
use md_safe::{Card, DynTable, Escaper, Inline, Target};

fn target() -> Target {
    match std::env::var("MD_SAFE_TARGET").as_deref() {
        Err(_) | Ok("github") => Target::Github,
        Ok("github-file") => Target::GithubFile,
        Ok("commonmark") => Target::Commonmark,
        Ok("model") => Target::Model,
        Ok("mattermost") => Target::Mattermost,
        Ok("gitlab") => Target::Gitlab,
        Ok("mdx") => Target::Mdx,
        Ok(other) => panic!("MD_SAFE_TARGET names no target: {other}"),
    }
}

fn md() -> Escaper {
    Escaper::new(target())
}

register!(Formatter::from_fn("escaper/text", |f| {
    let values = ["prose", "item", "quoted", "bold", "left", "right"].map(|name| f.text(name));
    let [prose, item, quoted, bold, left, right] = values.each_ref().map(|value| md().text(value));
    let bold = if bold.is_empty() {
        String::new()
    } else {
        format!("**{bold}**")
    };
    format!(
        "{prose}\n\n- {item}\n\n> {quoted}\n\nBy {bold} now.\n\n\
         See {left}{right}[this](https://docs.example/).\n"
    )
}));

register!(Formatter::from_fn("escaper/heading", |f| {
    format!("## {}\n\nText.\n", md().heading(&f.text("title")))
}));

register!(Formatter::from_fn("escaper/cell", |f| {
    let [header, first, code, last] = ["header", "first", "code", "last"].map(|name| f.text(name));
    let [header, first, last] = [&header, &first, &last].map(|value| md().cell(value));
    let code = md().code_cell(&code);
    format!("|{header}|Code|Last|\n|-|-|-|\n|{first}|{code}|{last}|\n")
}));

register!(
    Formatter::from_fn("escaper/inline", |f| {
        let values = ["heading", "item", "cell"].map(|name| f.text(name));
        let [heading, item, cell] = values.each_ref().map(|value| md().inline(value));
        format!("## {heading}\n\n- {item} ([a](/a))\n\n|A|B|\n|-|-|\n|{cell}|b|\n")
    })
    .inline(
        "*",
        "titles keep their code spans, emphasis and issue numbers"
    )
);

register!(Formatter::from_fn("escaper/link", |f| {
    let [label, title, whole] = ["label", "title", "whole"].map(|name| f.text(name));
    format!(
        "[Open {}]({} \"{}\") or {} now.\n",
        md().label(&label),
        md().destination(&f.address("url")),
        md().link_title(&title),
        md().link(&whole, &f.address("whole_url")),
    )
}));

register!(Formatter::from_fn("escaper/blocks", |f| {
    let [code, body, quote] = ["code", "body", "quote"].map(|name| f.text(name));
    let (code, body, quote) = (md().code(&code), md().fence(&body), md().quote(&quote));
    format!("Run {code}.\n\n{body}\n{quote}Text.\n")
}));

register!(Formatter::from_fn("escaper/page", |f| {
    let [title, language] = ["title", "language"].map(|name| f.text(name));
    let code = md().fence_with_language("code", &language);
    format!("---\ntitle: {}\n---\n\n{code}", md().front_matter(&title))
}));

register!(Formatter::from_fn("escaper/html", |f| {
    let (summary, title) = (f.text("summary"), f.text("title"));
    let (summary, title) = (md().html(&summary), md().html(&title));
    format!("<details title=\"{title}\">\n<summary>{summary}</summary>\n\nText.\n\n</details>\n")
}));

register!(Formatter::from_fn("escaper/card", |f| {
    let row = [
        Inline::from(f.text("cell")),
        md().code(&f.text("code")).into(),
    ];
    Card::new(f.text("title"))
        .target(target())
        .field(f.text("label"), f.text("value"))
        .link("Page", f.text("link_label"), f.address("link_url"))
        .quote(f.text("quote"))
        .dyn_table(&DynTable::new([f.text("header"), "Code".to_owned()]).row(row))
        .note(f.text("note"))
        .to_string()
}));
