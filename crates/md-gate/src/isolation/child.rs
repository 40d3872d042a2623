//! Outlives a Rust formatter that hangs or ends its process.
//!
//! A job runs first in a child of this same program, with the formatters on its threads. If that
//! child dies, the job runs again here, and each call of a formatter goes to a child that only
//! renders. That is slower, and a hang or an abort then costs one input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use md_gate_io::{interrupt, is_interrupted};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Holds the program's path, so that another gate which inherits it is not misled.
const CHILD_OF: &str = "MD_GATE_CHILD";
/// The file for the job's result. A child without one renders.
const RESULT_FILE: &str = "MD_GATE_RESULT";
/// A test may wait, before it comes to the gate, for a lock that its parent holds.
const TIME_TO_ARRIVE: Duration = Duration::from_secs(10);
/// How long an interrupted child may take to report, as its formatter may hang.
const TIME_TO_REPORT: Duration = Duration::from_secs(5);

/// Where Rust formatters are called.
#[derive(Clone, Default)]
pub(crate) enum Isolation {
    /// In this process, which has no other to fall back on.
    #[default]
    None,
    /// In this process, which can give up: the function ends it, and its parent takes over.
    Expendable(fn() -> !),
    /// In children.
    Renderers(Relaunch),
    /// This process is such a child.
    IsRenderer,
}

/// How to run this program again so that it comes to the same job.
#[derive(Clone)]
pub(crate) struct Relaunch {
    program: PathBuf,
    args: Vec<OsString>,
    pub(crate) variables: Vec<(&'static str, OsString)>,
    /// Whether a child that does the job writes to this process's stdout.
    shares_stdout: bool,
}

impl Relaunch {
    pub(crate) fn of_program() -> Option<Self> {
        Some(Self {
            program: env::current_exe().ok()?,
            args: env::args_os().skip(1).collect(),
            variables: Vec::new(),
            shares_stdout: true,
        })
    }

    /// The test harness names a test's thread after the test. A doctest runs on `main`.
    pub(crate) fn of_test() -> Option<Self> {
        let program = Self::of_program()?;
        let thread = thread::current();
        let name = thread.name()?;
        if name == "main" {
            return Some(program);
        }
        let is_uncaptured = |arg: &&OsString| *arg == "--nocapture" || *arg == "--no-capture";
        let uncaptured = program.args.iter().find(is_uncaptured).cloned();
        let args = [name, "--exact", "--include-ignored"].map(OsString::from);
        Some(Self {
            shares_stdout: uncaptured.is_some(),
            args: args.into_iter().chain(uncaptured).collect(),
            ..program
        })
    }

    /// The child ends when its stdin is closed, so none outlives this process.
    pub(crate) fn renderer(&self) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(&self.args)
            .envs(self.variables.iter().cloned())
            .env(CHILD_OF, &self.program)
            .stdin(Stdio::piped());
        command
    }

    /// `None` if the child died at the job. Fails if it never came to it.
    fn run_job<T: DeserializeOwned>(&self) -> io::Result<Option<T>> {
        let result = tempfile::NamedTempFile::new()?.into_temp_path();
        let mut command = self.renderer();
        if !self.shares_stdout {
            command.stdout(Stdio::null());
        }
        // Ctrl-C then ends only this process, or is passed on from here, and the child can report.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.env(RESULT_FILE, &result).spawn()?;
        let (started, mut has_arrived) = (Instant::now(), false);
        while child.try_wait()?.is_none() {
            has_arrived = has_arrived || !fs::read(&result)?.is_empty();
            if !has_arrived && started.elapsed() > TIME_TO_ARRIVE {
                child.kill()?;
            }
            child.stdin.take_if(|_| is_interrupted());
            thread::sleep(
                (started.elapsed() / 50).clamp(Duration::from_millis(2), Duration::from_millis(50)),
            );
        }
        Ok(serde_json::from_slice(&fs::read(&result)?)?)
    }
}

/// Gives the result of `job`, from whichever process could finish it. `give_up` ends a child.
///
/// A program that cannot be brought to the same job again does it here, unprotected.
pub(crate) fn isolated<T: Serialize + DeserializeOwned>(
    relaunch: Option<Relaunch>,
    give_up: fn() -> !,
    job: impl FnOnce(Isolation) -> T,
) -> T {
    let Some(relaunch) = relaunch else {
        return job(Isolation::None);
    };
    if env::var_os(CHILD_OF).is_some_and(|program| program == relaunch.program) {
        match env::var_os(RESULT_FILE) {
            Some(file) => drop(work_for_parent(Path::new(&file), give_up, job)),
            None => drop(job(Isolation::IsRenderer)),
        }
        process::exit(0);
    }
    match relaunch.run_job() {
        Ok(Some(result)) => result,
        Ok(None) => job(Isolation::Renderers(relaunch)),
        Err(_) => job(Isolation::None),
    }
}

fn work_for_parent<T: Serialize>(
    result: &Path,
    give_up: fn() -> !,
    job: impl FnOnce(Isolation) -> T,
) -> io::Result<()> {
    fs::write(result, "null")?;
    thread::Builder::new().spawn(move || {
        drop(io::copy(&mut io::stdin(), &mut io::sink()));
        interrupt();
        thread::sleep(TIME_TO_REPORT);
        give_up()
    })?;
    let finished = job(Isolation::Expendable(give_up));
    fs::write(result, serde_json::to_vec(&finished)?)
}
