//! What a binary needs to offer the gate's subcommands, and to add others that make a report.

pub use md_gate_engine::{Error, Location};
#[cfg(feature = "binary")]
pub use md_gate_hosts::mcp::{first_config, isolate};
pub use md_gate_io::config::{AuditConfig, AuditEscaper};
pub use md_gate_io::{read_text, write_file};

pub use super::args::{CheckArgs, ConfigArgs, FieldArgs, ReportArgs, limits};
pub use super::check::check_quietly;
pub use super::exit::exit_code;
pub use super::output::{markdown_report, print, tell};
pub use super::session::Session;
pub use super::subcommands::{ABOUT, GateCommand, parse};
#[cfg(feature = "binary")]
pub use crate::client::serve_client;
pub use crate::report::{
    Evidence, FieldReport, FieldStatus, Finding, FormatterReport, FormatterStatus, Job, Report,
    SharedCause, listed,
};
