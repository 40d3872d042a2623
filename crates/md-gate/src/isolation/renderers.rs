//! The children that call one Rust formatter, once it is known that some formatter can hang or
//! end its process.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use md_gate_engine::{Declared, Error, Formatter, Host, Order, Outcome, Reply, lock};
use md_gate_io::StderrTail;

use super::child::Relaunch;
use super::serve::TAG;

const TIME_TO_START: Duration = Duration::from_secs(60);

pub(super) struct Renderers {
    relaunch: Relaunch,
    formatter: Formatter,
    time_limit: Duration,
    idle: Mutex<Vec<Renderer>>,
    /// A first call with a shape teaches a process how to fill the type, so each gets them all.
    discoveries: Mutex<Vec<String>>,
}

/// Dropping it ends the process.
struct Renderer {
    child: Child,
    stdin: ChildStdin,
    replies: Receiver<String>,
    stderr: StderrTail,
    discoveries_seen: usize,
}

impl Host for Renderers {
    fn call(&self, order: &Order, declared: &Declared) -> Reply {
        self.ask(order, declared).unwrap_or_else(|why| {
            let Formatter { location, name, .. } = &self.formatter;
            let cause = format_args!("cannot be run in a child process: {why}");
            Outcome::CannotRun(Error::at(
                format_args!("{location}: formatter `{name}`"),
                cause,
            ))
            .into()
        })
    }

    fn samples(&self) -> usize {
        self.formatter.host.samples()
    }

    fn processes(&self) -> Option<usize> {
        Some(1)
    }
}

impl Renderers {
    /// Starts nothing.
    pub(super) fn new(relaunch: &Relaunch, formatter: &Formatter, time_limit: Duration) -> Self {
        Self {
            relaunch: relaunch.clone(),
            formatter: formatter.clone(),
            time_limit,
            idle: Mutex::default(),
            discoveries: Mutex::default(),
        }
    }

    /// Fails if no child can be made to work.
    fn ask(&self, order: &Order, declared: &Declared) -> io::Result<Reply> {
        let idle = lock(&self.idle).pop();
        let mut renderer = idle.map_or_else(|| self.start(), Ok)?;
        let missed = lock(&self.discoveries)[renderer.discoveries_seen..].to_vec();
        renderer.discoveries_seen += missed.len();
        let line = serde_json::to_string(&(order, &declared.declarations))?;
        let mut reply = String::new();
        for line in missed.iter().chain([&line]) {
            match renderer.exchange(line, self.time_limit)? {
                Ok(text) => reply = text,
                Err(loss) => return Ok(loss.into()),
            }
        }
        if let Order::Discover { .. } = order {
            let mut discoveries = lock(&self.discoveries);
            renderer.discoveries_seen +=
                usize::from(renderer.discoveries_seen == discoveries.len());
            discoveries.push(line);
        }
        lock(&self.idle).push(renderer);
        Ok(serde_json::from_str(&reply)?)
    }

    fn start(&self) -> io::Result<Renderer> {
        let mut command = self.relaunch.renderer();
        let mut child = (command.stdout(Stdio::piped()).stderr(Stdio::piped())).spawn()?;
        let pipes = (child.stdin.take().zip(child.stdout.take())).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, replies) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
            lines
                .filter_map(|line| Some(str::from_utf8(&line).ok()?.strip_prefix(TAG)?.to_owned()))
                .try_for_each(|reply| sender.send(reply))
        })?;
        let mut renderer = Renderer {
            stderr: StderrTail::follow(stderr)?,
            child,
            stdin,
            replies,
            discoveries_seen: 0,
        };
        match renderer.exchange(&serde_json::to_string(&self.formatter.name)?, TIME_TO_START)? {
            Ok(_) => Ok(renderer),
            Err(Outcome::Crashed(why)) => Err(io::Error::other(why)),
            Err(_) => Err(io::ErrorKind::TimedOut.into()),
        }
    }
}

impl Renderer {
    /// The reply to `line`, or what became of the process.
    fn exchange(&mut self, line: &str, limit: Duration) -> io::Result<Result<String, Outcome>> {
        // If this fails the process is gone, and no reply comes.
        drop(self.stdin.write_all([line, "\n"].concat().as_bytes()));
        Ok(match self.replies.recv_timeout(limit) {
            Ok(reply) => Ok(reply),
            Err(RecvTimeoutError::Timeout) => Err(Outcome::Hung(too_slow(limit))),
            Err(RecvTimeoutError::Disconnected) => {
                let why = self.stderr.describe(self.child.wait()?);
                // The runtime's own words hold a thread's id, which differs from run to run.
                Err(Outcome::Crashed(
                    match why.contains("overflowed its stack") {
                        true => "it overflowed its stack".to_owned(),
                        false => why,
                    },
                ))
            }
        })
    }
}

pub(super) fn too_slow(limit: Duration) -> String {
    format!("it did not return within {limit:?} (`limits.render_ms`)")
}

impl Drop for Renderer {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}
