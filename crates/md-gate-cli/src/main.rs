//! The `md-gate` binary: a gate's subcommands, and `init`, `lint`, `disarm` and `audit`.

mod audit;
mod disarm;
mod init;
mod input;
mod lint;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use md_gate::__private::host::{self, GateCommand};

/// A fifth of a run on a large input goes to the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(name = "md-gate", version, about = host::ABOUT)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Gate(GateCommand),
    /// Set up the gate in the Rust, Python or JavaScript project in this folder
    Init(init::Args),
    /// Check finished Markdown for broken tables, open blocks and lines that run together
    Lint(lint::Args),
    /// Make untrusted Markdown, such as a model's reply, safe to post
    Disarm(disarm::Args),
    /// Read Rust source for unescaped values and formatters that nobody registered
    Audit(audit::Args),
    /// What `check` in a Python or JavaScript test starts
    #[command(hide = true)]
    Client,
    /// What starts an MCP server in a network namespace
    #[command(hide = true)]
    Isolate {
        socket: PathBuf,
        port: u16,
        #[arg(last = true, required = true)]
        run: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    let (cli, matches) = host::parse::<Cli>();
    match cli.command {
        Command::Gate(command) => command.run(&matches),
        Command::Init(args) => host::exit_code(init::run(&args)),
        Command::Lint(args) => lint::run(&args, &matches),
        Command::Disarm(args) => host::exit_code(disarm::run(&args)),
        Command::Client => host::exit_code(host::serve_client()),
        Command::Isolate { socket, port, run } => {
            // It has told the gate why the server did not start.
            drop(host::isolate(&socket, port, &run));
            ExitCode::FAILURE
        }
        Command::Audit(args) => audit::run(&args, &matches),
    }
}
