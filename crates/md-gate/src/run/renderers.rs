//! The children that call one Rust formatter, once it is known that some formatter can hang or
//! end its process.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::call::too_slow;
use super::order::{Order, Reply};
use super::serve::TAG;
use crate::child::Relaunch;
use crate::declare::Declaration;
use crate::formatter::{Formatter, Outcome};
use crate::stderr_tail::StderrTail;
use crate::sync::lock;

const TIME_TO_START: Duration = Duration::from_secs(60);

pub(super) struct Renderers {
    relaunch: Relaunch,
    formatter: (String, Vec<Declaration>),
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

impl Renderers {
    /// Starts nothing.
    pub(super) fn new(relaunch: &Relaunch, formatter: &Formatter, time_limit: Duration) -> Self {
        Self {
            relaunch: relaunch.clone(),
            formatter: (formatter.name.clone(), formatter.declarations.clone()),
            time_limit,
            idle: Mutex::default(),
            discoveries: Mutex::default(),
        }
    }

    /// Fails if no child can be made to work.
    pub(super) fn ask(&self, order: &Order) -> io::Result<Reply> {
        let idle = lock(&self.idle).pop();
        let mut renderer = idle.map_or_else(|| self.start(), Ok)?;
        let missed = lock(&self.discoveries)[renderer.discoveries_seen..].to_vec();
        renderer.discoveries_seen += missed.len();
        let line = serde_json::to_string(order)?;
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
        match renderer.exchange(&serde_json::to_string(&self.formatter)?, TIME_TO_START)? {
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

impl Drop for Renderer {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}
