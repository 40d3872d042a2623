//! `check` and `replay`: gathers the Rust formatters, the commands and the servers' tools, and runs the gate.

use std::sync::Arc;

use md_gate_engine::{Error, Formatter};
use md_gate_hosts::command::{self, Program};
use md_gate_io::config::Config;

use super::args::CheckArgs;
use super::progress_bar::ProgressBar;
use crate::gate::{self, Options};
use crate::registry::{has_registrations, registered};
use crate::report::{Job, Report};

const NEEDS_CONSENT: &str = "it runs a program; pass `--allow-exec` if you trust this config";
const NEEDS_FEATURE: &str = "the gate binary lacks md-gate's feature `coverage`; `md-gate init` adds it, and the xtask that it needs";

/// Runs `check` on `formatters` and writes nothing, for the benchmark.
pub fn check_quietly(args: &CheckArgs, formatters: Vec<crate::Formatter>) -> Result<Report, Error> {
    let formatters = formatters.into_iter().map(|it| it.0).collect();
    let config = args.report.config.load()?;
    let mut report = check(args, &config, args.options(Job::Check), formatters);
    report.mask();
    Ok(report)
}

pub(super) fn run(args: &CheckArgs, config: &Config, mut options: Options) -> Report {
    let bar = ProgressBar::start();
    options.on_progress = Some(bar.on_progress());
    let mut report = check(args, config, options, registered());
    if cfg!(not(feature = "coverage")) && report.command == Job::Check && has_registrations() {
        report.note_unmeasured(NEEDS_FEATURE);
    }
    report
}

fn check(
    args: &CheckArgs,
    config: &Config,
    mut options: Options,
    mut formatters: Vec<Formatter>,
) -> Report {
    let (mut programs, mut errors) = (Vec::new(), Vec::new());
    let mut admit = |entry, role| {
        let program = Arc::new(Program::new(entry, role, config));
        programs.push(Arc::clone(&program));
        if args.allow_exec {
            Ok(Arc::clone(&program))
        } else {
            Err(vec![Error::at(program.subject(), NEEDS_CONSENT)])
        }
    };
    for entry in config
        .commands
        .iter()
        .filter(|entry| options.selection.includes(&entry.name))
    {
        match admit(entry, "command").and_then(|program| command::formatter(entry, config, program))
        {
            Ok(formatter) => formatters.push(formatter),
            Err(failures) => errors.extend(failures),
        }
    }
    for entry in &config.readers {
        match admit(&entry.command, "reader") {
            Ok(program) => options
                .readers
                .push(Arc::new(command::reader(entry, program))),
            Err(failures) => errors.extend(failures),
        }
    }

    let selected = config.servers.iter();
    let selected: Vec<_> = selected
        .filter(|it| options.selection.may_include(&it.prefix()))
        .collect();
    let refusal = match args.allow_exec {
        false => Some(NEEDS_CONSENT),
        true => {
            cfg!(not(feature = "binary")).then_some("only the installed `md-gate` runs servers")
        }
    };
    errors.extend(
        selected
            .iter()
            .filter_map(|server| Some(Error::at(server.subject(), refusal?))),
    );
    #[cfg(feature = "binary")]
    let servers = match refusal {
        None => {
            let asked = md_gate_hosts::mcp::Asked {
                is_selected: &|name| options.selection.includes(name),
                profile: options.profile,
            };
            md_gate_hosts::mcp::start_all(&selected, config, asked, &mut formatters, &mut errors)
        }
        Some(_) => Vec::new(),
    };

    let mut report = gate::run(config, formatters, &options, errors);
    programs.iter().for_each(|program| program.shut_down());
    command::end_all_processes();
    report.commands = programs.iter().map(|program| program.outcome()).collect();
    #[cfg(feature = "binary")]
    report
        .commands
        .extend(servers.iter().map(|server| server.finish()));
    report
}
