//! `check` and `replay`: gathers the Rust formatters and the commands, and runs the gate.

use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::args::CheckArgs;
use crate::command::{self, Program};
use crate::error::Error;
use crate::formatter::Formatter;
use crate::gate;
use crate::report::{Job, Report};

/// Runs `check` on `formatters` and writes nothing, for the benchmark.
pub fn check_quietly(args: &CheckArgs, formatters: Vec<Formatter>) -> Result<Report, Error> {
    run(args, Job::Check, formatters)
}

pub(super) fn run(
    args: &CheckArgs,
    job: Job,
    mut formatters: Vec<Formatter>,
) -> Result<Report, Error> {
    let config = args.report.config.load()?;
    let mut options = args.options(job);
    let (mut programs, mut errors) = (Vec::new(), Vec::new());
    let mut admit = |entry, role| {
        let program = Arc::new(Program::new(entry, role, &config));
        programs.push(Arc::clone(&program));
        let refusal = || {
            Error::at(
                program.subject(),
                "it runs a program; pass `--allow-exec` if you trust this config",
            )
        };
        if args.allow_exec {
            Ok(Arc::clone(&program))
        } else {
            Err(vec![refusal()])
        }
    };
    for entry in config
        .commands
        .iter()
        .filter(|entry| options.selection.includes(&entry.name))
    {
        match admit(entry, "command")
            .and_then(|program| command::formatter(entry, &config, program))
        {
            Ok(formatter) => formatters.push(formatter),
            Err(failures) => errors.extend(failures),
        }
    }
    for entry in &config.readers {
        match admit(entry, "reader") {
            Ok(program) => options
                .readers
                .push(Arc::new(command::reader(entry, program))),
            Err(failures) => errors.extend(failures),
        }
    }

    let bar = progress_bar();
    let shown = bar.clone();
    options.on_progress = Some(Arc::new(move |total| {
        shown.set_length(total as u64);
        shown.inc(1);
    }));
    let mut report = gate::run(&config, formatters, &options, errors);
    bar.finish_and_clear();
    programs.iter().for_each(|program| program.shut_down());
    command::end_all_processes();
    report.commands = programs.iter().map(|program| program.outcome()).collect();
    Ok(report)
}

/// It draws only on a terminal.
fn progress_bar() -> ProgressBar {
    let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
    if !bar.is_hidden() {
        let style = ProgressStyle::with_template(
            "{spinner} Checking [{bar:30}] {pos}/{len} formatters, {elapsed}",
        );
        bar.set_style(
            style
                .unwrap_or_else(|_| ProgressStyle::default_bar())
                .progress_chars("=> "),
        );
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}
