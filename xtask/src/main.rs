//! This repository's tasks, one module for each.
#![expect(clippy::print_stderr, reason = "a task talks to its user")]

mod bench;
mod gate;
mod readers;

use std::error::Error;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

type TaskResult = Result<ExitCode, Box<dyn Error>>;

const USAGE: &str = "usage: cargo xtask md-gate [ARGS] | bench [FORMATTERS] | readers [OPTIONS]";

fn main() -> ExitCode {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    let outcome = match args.split_first() {
        Some((task, rest)) if task == "md-gate" => gate::run(rest),
        Some((task, rest)) if task == "readers" => readers::run(rest),
        Some((task, rest)) if task == "bench" => bench::run(rest),
        _ => Err(USAGE.into()),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn workspace_root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// The cargo that started this task, set to run in the workspace root.
fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(workspace_root());
    command
}

/// Runs `command` and passes its exit code on. A death by signal is exit 2.
fn exit_code_of(command: &mut Command) -> TaskResult {
    let status = command.status()?;
    match status.code().map(u8::try_from) {
        Some(Ok(code @ 0..=2)) => Ok(ExitCode::from(code)),
        _ => Err(format!("the task did not finish: {status}").into()),
    }
}
