//! markdown-builder.

use markdown_builder::{CodeBlock, Inline, Link, List, Markdown};
use md_gate::{Formatter, register};

register!(Formatter::from_fn("markdown-builder", |f| {
    Markdown::new()
        .header1(f.text("header"))
        .paragraph(f.text("paragraph"))
        .list(List::builder().append(f.text("list_item")).append("Another item").unordered())
        // Not `Link::builder`, which swaps the text and the address.
.link(Link::from(f.address("link_url"), f.text("link_text"), false, false))
        .paragraph(f.text("to_inline").to_inline())
        .render()
        // A paragraph is wrapped at 80 columns, which no code block survives.
        + &format!("\n{}\n\nThe end.\n", f.text("to_code_block").to_code_block())
}));
