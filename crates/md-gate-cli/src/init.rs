//! `md-gate init`: sets up the gate in a project.
//!
//! It only adds. Every change is worked out before the first is written, so a project that it
//! cannot handle is left as it was.

mod advice;
mod dependency;
mod mcp;
mod plan;
mod rust;
mod scripts;
mod toml_file;
mod workspace;

use std::path::{Path, PathBuf};

use dependency::Dependency;
use md_gate::__private::host::Error;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Depend on the md-gate checkout in DIR
    #[arg(long, value_name = "DIR", conflicts_with = "git")]
    path: Option<PathBuf>,
    /// Depend on the md-gate repository at URL
    #[arg(long, value_name = "URL")]
    git: Option<String>,
    /// Gate only this member of the workspace; may be repeated [default: all]
    #[arg(long, short, value_name = "NAME")]
    package: Vec<String>,
    /// Gate the MCP server that COMMAND starts; it is run now, against a local mock of its API
    #[arg(long, requires = "command", conflicts_with_all = ["path", "git", "package"])]
    mcp: bool,
    /// Set a variable for the server; {upstream} in VALUE is the mock's address
    #[arg(long, value_name = "NAME=VALUE", requires = "mcp", value_parser = mcp::variable)]
    env: Vec<(String, String)>,
    /// Also call this tool, which is not marked read-only; may be repeated
    #[arg(long, value_name = "NAME", requires = "mcp")]
    tool: Vec<String>,
    /// Has no effect here: a COMMAND that you type is always run
    #[arg(long, requires = "mcp")]
    allow_exec: bool,
    /// The server's program and its arguments
    #[arg(last = true, requires = "mcp")]
    command: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<(), Error> {
    if args.mcp {
        return mcp::plan(&args.command, &args.env, &args.tool)?.carry_out();
    }
    let has = |manifest: &str| Path::new(manifest).is_file();
    let is_for_rust = args.path.is_some() || args.git.is_some() || !args.package.is_empty();
    let mut plan = match ["Cargo.toml", "pyproject.toml", "package.json"].map(has) {
        [false, true, _] if !is_for_rust => scripts::python(),
        [false, _, true] if !is_for_rust => scripts::javascript()?,
        [false, ..] if !is_for_rust => {
            return Err(Error::new(
                "this folder has no Cargo.toml, pyproject.toml or package.json; run `md-gate init` in a project's root",
            ));
        }
        _ => {
            let dependency = Dependency::new(args.path.as_deref(), args.git.as_deref())?;
            rust::plan(&dependency, &args.package)?
        }
    };
    let config = include_str!("init/templates/md-gate.toml.txt");
    plan.create("md-gate.toml", config.to_owned());
    plan.carry_out()
}
