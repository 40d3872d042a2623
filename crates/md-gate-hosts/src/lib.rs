//! The hosts of formatters that are other programs: commands, tests in Python and JavaScript, and
//! the tools of MCP servers.
//!
//! This crate is internal: depend on `md-gate`. Its API changes without notice.
#![allow(
    missing_docs,
    reason = "it is internal, so only what its name does not say has docs"
)]

#[cfg(feature = "binary")]
pub mod client;
pub mod command;
#[cfg(feature = "binary")]
pub mod mcp;
mod schema;
