//! A configured command: its idle processes, and the worst that has become of it.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::process::{Failure, Process};
use crate::config::{CommandConfig, Config, Mode};
use crate::location::Location;
use crate::report::{CommandEnd, CommandOutcome, quoted};

pub(crate) struct Program {
    name: String,
    role: &'static str,
    run: Vec<String>,
    mode: Mode,
    location: Location,
    folder: PathBuf,
    time_limit: Duration,
    output_limit: usize,
    idle: Mutex<Vec<Process>>,
    worst: Mutex<(CommandEnd, Option<String>)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Program {
    /// Starts nothing. `role` is `command` or `reader`.
    pub(crate) fn new(command: &CommandConfig, role: &'static str, config: &Config) -> Self {
        Self {
            name: command.name.clone(),
            role,
            run: command.run.clone(),
            mode: command.mode,
            location: command.location.clone(),
            folder: config.folder.clone(),
            time_limit: config.limits.render_time,
            output_limit: config.limits.output_bytes,
            idle: Mutex::default(),
            worst: Mutex::new((CommandEnd::NotRun, None)),
        }
    }

    pub(crate) fn subject(&self) -> String {
        format!("{}: {} `{}`", self.location, self.role, self.name)
    }

    pub(crate) fn outcome(&self) -> CommandOutcome {
        let (outcome, message) = lock(&self.worst).clone();
        CommandOutcome {
            name: self.name.clone(),
            role: self.role,
            run: self.run.clone(),
            outcome,
            message,
        }
    }

    pub(crate) fn shut_down(&self) {
        lock(&self.idle).clear();
    }

    /// Gives `input` to a process, and reads its answer with `parse`.
    pub(super) fn ask<T>(
        &self,
        input: String,
        parse: impl FnOnce(&str) -> serde_json::Result<T>,
    ) -> Result<T, Failure> {
        let exchange = || {
            let idle = lock(&self.idle).pop();
            let mut process = idle.map_or_else(|| self.start(), Ok)?;
            let answer = process.exchange(input, self.time_limit)?;
            let nonsense = |why: &dyn std::fmt::Display| {
                (
                    CommandEnd::Nonsense,
                    format!(
                        "it answered {} ({why})",
                        quoted(&String::from_utf8_lossy(&answer))
                    ),
                )
            };
            let reply = parse(str::from_utf8(&answer).map_err(|why| nonsense(&why))?)
                .map_err(|why| nonsense(&why))?;
            if self.mode == Mode::Lines {
                lock(&self.idle).push(process);
            }
            Ok(reply)
        };
        let result = exchange().map_err(|(end, why)| self.note(end, why));
        self.note(CommandEnd::Ok, String::new());
        result
    }

    pub(super) fn note(&self, end: CommandEnd, why: String) -> Failure {
        let mut worst = lock(&self.worst);
        if end > worst.0 {
            // Of many crashes the first depends on the threads, and each has its finding.
            *worst = (end, (end >= CommandEnd::Flooded).then(|| why.clone()));
        }
        (end, why)
    }

    fn start(&self) -> Result<Process, Failure> {
        let program = &self.run[0];
        let cannot_start = |why| {
            (
                CommandEnd::CannotStart,
                format!("cannot start `{program}`: {why}"),
            )
        };
        // Where a relative program is looked for differs between systems, so it is pinned here.
        let mut command = match program.contains(std::path::is_separator) {
            true => {
                Command::new(std::path::absolute(self.folder.join(program)).map_err(cannot_start)?)
            }
            false => Command::new(program),
        };
        command.args(&self.run[1..]).current_dir(&self.folder);
        Process::start(command, self.mode, self.output_limit).map_err(cannot_start)
    }
}
