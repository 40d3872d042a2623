//! This repository's tasks. Each is another program, so that this one builds at once.

// The module that `md-gate init` gives a project.
#[path = "../../crates/md-gate-cli/src/init/templates/gate.rs"]
mod gate;

use std::ffi::OsString;
use std::process::{Command, ExitCode};

const USAGE: &str = "usage: cargo xtask md-gate [ARGS] | bench [FORMATTERS] | readers [OPTIONS] | dist [--join FOLDER...] | packages [bench]";
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const GATE_DEFAULTS: [[&str; 2]; 2] = [["--config", "gate/md-gate.toml"], ["--base", "."]];

fn main() -> ExitCode {
    if let Some(mut compiler) = gate::compiler() {
        return ExitCode::from(u8::from(!compiler.status().is_ok_and(|it| it.success())));
    }
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    let outcome = match args.split_first() {
        Some((task, rest)) if task == "md-gate" => {
            gate::command(ROOT.as_ref(), ["--package", "gate"])
                .map_err(|why| format!("cannot start cargo: {why}"))
                .and_then(|mut gate| run(gate.args(with_gate_defaults(rest))))
        }
        Some((task, rest)) if task == "bench" => {
            cargo("bench --package md-gate --bench speed", rest)
        }
        Some((task, rest)) if task == "readers" => cargo("run --package readers", rest),
        Some((task, rest)) if task == "dist" => python("dist.py", rest),
        Some((task, rest)) if task == "packages" => python("trial.py", rest),
        _ => Err(USAGE.to_owned()),
    };
    #[expect(clippy::print_stderr, reason = "a task talks to its user")]
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn with_gate_defaults(args: &[OsString]) -> Vec<OsString> {
    let has_option = |option| {
        args.iter()
            .any(|arg| arg.to_string_lossy().split('=').next() == Some(option))
    };
    let is_help = args.first().is_some_and(|first| first == "help");
    let defaults = GATE_DEFAULTS
        .iter()
        .filter(|[option, _]| !is_help && !has_option(*option));
    args.iter()
        .cloned()
        .chain(defaults.flatten().map(OsString::from))
        .collect()
}

fn cargo(subcommand: &str, args: &[OsString]) -> Result<ExitCode, String> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    run(cargo.args(subcommand.split(' ')).arg("--").args(args))
}

fn python(script: &str, args: &[OsString]) -> Result<ExitCode, String> {
    let mut python = Command::new(if cfg!(windows) { "python" } else { "python3" });
    run(python.arg(format!("xtask/packages/{script}")).args(args))
}

/// Runs a program in the workspace root, and passes its exit code on. A failed build or a death by
/// signal is an error.
fn run(command: &mut Command) -> Result<ExitCode, String> {
    command.current_dir(ROOT);
    let program = command.get_program().display().to_string();
    let status = (command.status()).map_err(|why| format!("cannot start {program}: {why}"))?;
    match status.code().map(u8::try_from) {
        Some(Ok(code @ 0..=2)) => Ok(ExitCode::from(code)),
        _ => Err(format!("the task did not finish: {status}")),
    }
}
