//! A configured command: its idle processes, and the worst that has become of it.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use md_gate_engine::report::{CommandEnd, CommandOutcome};
use md_gate_engine::{Location, lock};
use md_gate_io::config::{CommandConfig, Config, Mode};

use super::process::{Answer, Failure, Patience, Process};
use super::protocol::Reply;

/// How much longer than its Markdown a reader's page may be.
const HTML_GROWTH: usize = 8;

pub struct Program {
    name: String,
    role: &'static str,
    run: Vec<String>,
    env: BTreeMap<String, String>,
    mode: Mode,
    location: Location,
    folder: PathBuf,
    start_limit: Duration,
    time_limit: Duration,
    output_limit: usize,
    /// They take turns, so that a few calls in a row reach every one.
    idle: Mutex<VecDeque<Process>>,
    /// The first input that it answered, and how long that took with start-up.
    first: OnceLock<(String, Duration)>,
    leaves_children: AtomicBool,
    worst: Mutex<CommandOutcome>,
}

impl Program {
    /// How many of its processes wait for an input.
    pub(super) fn idle_count(&self) -> usize {
        lock(&self.idle).len()
    }

    pub fn shut_down(&self) {
        lock(&self.idle).clear();
    }

    /// Starts nothing. `role` is `command` or `reader`.
    pub fn new(command: &CommandConfig, role: &'static str, config: &Config) -> Self {
        Self {
            name: command.name.clone(),
            role,
            run: command.run.clone(),
            env: command.env.clone(),
            mode: command.mode,
            location: command.location.clone(),
            folder: config.folder.clone(),
            start_limit: config.start_time,
            time_limit: config.limits.render_time,
            output_limit: match role {
                "reader" => config.limits.output_bytes.saturating_mul(HTML_GROWTH),
                _ => config.limits.output_bytes,
            },
            idle: Mutex::default(),
            first: OnceLock::new(),
            leaves_children: AtomicBool::new(false),
            worst: Mutex::new(CommandOutcome::not_run(&command.name, role, &command.run)),
        }
    }

    pub fn subject(&self) -> String {
        format!("{}: {} `{}`", self.location, self.role, self.name)
    }

    pub fn outcome(&self) -> CommandOutcome {
        lock(&self.worst).clone()
    }

    /// Gives `input` to a process. One that fails is ended, and the next input gets a new one.
    pub(super) fn ask<R: Reply>(&self, input: String) -> Result<Answer<R>, Failure> {
        let idle = lock(&self.idle).pop_front();
        let result = match (idle, self.first.get()) {
            (Some(process), _) => self.exchange(process, input, self.patience(Duration::ZERO)),
            (None, None) => self.ask_first(input),
            (None, Some((known, took))) => self.ask_new_process(input, known, *took),
        };
        self.note(CommandEnd::Ok, String::new());
        result.map_err(|(end, why)| self.note(end, why))
    }

    fn ask_first<R: Reply>(&self, input: String) -> Result<Answer<R>, Failure> {
        let started = Instant::now();
        let answer = self.exchange(self.start()?, input.clone(), self.patience_at_start());
        let answer = answer.map_err(|(end, why)| match end {
            CommandEnd::Hung => (CommandEnd::CannotStart, why),
            _ => (end, why),
        })?;
        self.first.get_or_init(|| (input, started.elapsed()));
        Ok(answer)
    }

    /// The protocol has no word for "ready", so start-up is told from a hang by the `known`
    /// input: a process that stays answers it first, and any other gets twice what it `took`.
    fn ask_new_process<R: Reply>(
        &self,
        input: String,
        known: &str,
        took: Duration,
    ) -> Result<Answer<R>, Failure> {
        let mut process = self.start()?;
        let start_up = match self.mode {
            Mode::Once => (took * 2).min(self.start_limit),
            Mode::Lines => {
                let ready = process.exchange::<R>(known.to_owned(), self.patience_at_start());
                ready.map_err(|(_, why)| {
                    let why = format!("another process of it did not start: {why}");
                    (CommandEnd::CannotStart, why)
                })?;
                Duration::ZERO
            }
        };
        self.exchange(process, input, self.patience(start_up))
    }

    fn exchange<R: Reply>(
        &self,
        mut process: Process,
        input: String,
        patience: Patience,
    ) -> Result<Answer<R>, Failure> {
        let answer = process.exchange(input, patience);
        (self.leaves_children).fetch_or(process.left_a_child, Ordering::Relaxed);
        if self.mode == Mode::Lines && answer.is_ok() {
            lock(&self.idle).push_back(process);
        }
        answer
    }

    fn patience(&self, start_up: Duration) -> Patience {
        Patience {
            for_answer: start_up + self.time_limit,
            key: "limits.render_ms",
            for_children: match self.leaves_children.load(Ordering::Relaxed) {
                true => Duration::ZERO,
                false => Duration::from_secs(1),
            },
        }
    }

    fn patience_at_start(&self) -> Patience {
        Patience {
            key: "limits.start_ms",
            ..self.patience(self.start_limit)
        }
    }

    pub(super) fn note(&self, end: CommandEnd, why: String) -> Failure {
        lock(&self.worst).worsen(end, &why);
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
        let mut command = command_in(&self.folder, &self.run).map_err(cannot_start)?;
        command.envs(&self.env);
        Process::start(command, self.mode, self.output_limit).map_err(cannot_start)
    }
}

/// `run` is a program and its arguments.
pub(crate) fn command_in(folder: &Path, run: &[String]) -> io::Result<Command> {
    let program = &run[0];
    // Where a relative program is looked for differs between systems, so it is pinned here.
    let mut command = match program.contains(std::path::is_separator) {
        true => Command::new(std::path::absolute(folder.join(program))?),
        false => Command::new(program),
    };
    command.args(&run[1..]).current_dir(folder);
    Ok(command)
}
