//! Published crates that write Markdown, called as their docs show.
//!
//! Most of them leave escaping to the caller and promise none. Their findings, which are in the
//! baseline, say where a caller has to escape.

mod clap_markdown;
mod criterion_table;
mod markdown_builder;
mod pulldown_cmark_to_cmark;
mod tables;
