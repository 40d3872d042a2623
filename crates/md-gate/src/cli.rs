//! The command line that a gate binary and the installed `md-gate` share.

mod args;
mod check;
mod commit;
mod exit;
mod explain;
pub mod host;
mod output;
mod progress_bar;
mod session;
mod subcommands;

use std::process::ExitCode;

/// Runs the gate's command line on every registered formatter: `check`, `replay`, `list` and
/// `explain`. Exits with 0 on a pass, 1 on an error finding, and 2 if the job could not be done.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     md_gate::main()
/// }
/// ```
#[must_use = "it is the process's exit code"]
pub fn main() -> ExitCode {
    #[derive(clap::Parser)]
    #[command(name = "md-gate", version, about = host::ABOUT)]
    struct Cli {
        #[command(subcommand)]
        command: host::GateCommand,
    }
    let (cli, matches) = host::parse::<Cli>();
    cli.command.run(&matches)
}
