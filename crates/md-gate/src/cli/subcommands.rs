//! The subcommands that every gate has.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgMatches, Parser, Subcommand};
use md_gate_hosts::command::{INTERRUPTED, catch_signals, end_all_processes};
use md_gate_io::is_interrupted;
use md_gate_judge::Rule;

use super::args::{CheckArgs, ConfigArgs};
use super::exit::{exit_code, report_on};
use super::output::print;
use super::{check, explain};
use crate::gate::Options;
use crate::isolation::{Relaunch, isolated};
use crate::registry::has_registrations;
use crate::report::Job;

/// The first line of `--help`.
pub const ABOUT: &str =
    "Finds the values that break a program's Markdown output. With no subcommand, runs `check`";

/// The subcommands that every gate has.
#[derive(Debug, Subcommand)]
pub enum GateCommand {
    /// Call each formatter with hostile values, and report what breaks
    Check(CheckArgs),
    /// Try only the saved inputs, such as those that `check --record` stored
    Replay(CheckArgs),
    /// Show each formatter's fields, where they are written, and whether they pass
    List(CheckArgs),
    /// Describe a rule, or all of them
    Explain {
        /// The name in a finding's brackets, such as text-lost
        rule: Option<Rule>,
        #[command(flatten)]
        #[expect(
            missing_docs,
            reason = "accepted and ignored, as an xtask always passes them"
        )]
        config: ConfigArgs,
    },
}

/// Parses the process's arguments. With no subcommand they are those of `check`.
pub fn parse<P: Parser>() -> (P, ArgMatches) {
    let mut args: Vec<OsString> = std::env::args_os().collect();
    let is_option_of_check = |arg: &OsString| {
        arg.as_encoded_bytes().starts_with(b"-")
            && !["-h", "--help", "-V", "--version"]
                .iter()
                .any(|own| arg == own)
    };
    if args.get(1).is_none_or(is_option_of_check) {
        args.insert(args.len().min(1), "check".into());
    }
    let matches = P::command().bin_name("md-gate").get_matches_from(args);
    (
        P::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()),
        matches,
    )
}

impl GateCommand {
    /// Runs on every registered formatter and configured command.
    pub fn run(&self, matches: &ArgMatches) -> ExitCode {
        let (args, job) = match self {
            Self::Check(args) | Self::List(args) => (args, Job::Check),
            Self::Replay(args) => (args, Job::Replay),
            Self::Explain { rule, .. } => {
                return exit_code(print(
                    &rule.map_or_else(explain::reference, explain::explanation),
                ));
            }
        };
        let is_list = matches!(self, Self::List(_));
        catch_signals();
        // A command is a process of its own already.
        let relaunch = Relaunch::of_program().filter(|_| has_registrations());
        #[cfg(feature = "coverage")]
        let folder = crate::coverage::Folder::new();
        #[cfg(feature = "coverage")]
        let relaunch = relaunch.map(|mut it| {
            it.variables = folder.variables();
            it
        });
        let code = isolated(relaunch, give_up, |isolation| {
            let options = Options {
                isolation,
                #[cfg(feature = "coverage")]
                counters: (job == Job::Check).then(|| folder.counters()),
                ..args.options(job)
            };
            report_on(&args.report, matches, job, is_list, &[], |config| {
                Ok(check::run(args, &config, options))
            })
        });
        if is_interrupted() { INTERRUPTED } else { code }.into()
    }
}

fn give_up() -> ! {
    end_all_processes();
    std::process::exit(1)
}
