//! What a binary needs to offer the gate's subcommands, and to add others that make a report.

pub use super::args::{CheckArgs, ConfigArgs, FieldArgs, ReportArgs, limits};
pub use super::check::check_quietly;
pub use super::exit::exit_code;
pub use super::output::{markdown_report, print, tell};
pub use super::session::Session;
pub use super::subcommands::{ABOUT, GateCommand, parse};
pub use crate::client::serve_client;
pub use crate::config::{AuditConfig, AuditEscaper};
pub use crate::error::Error;
pub use crate::location::Location;
#[cfg(feature = "mcp")]
pub use crate::mcp::first_config;
pub use crate::report::{
    Evidence, FieldReport, FieldStatus, Finding, FormatterReport, FormatterStatus, Job, Report,
    SharedCause, listed,
};
pub use crate::store::{read_text, write_file};
