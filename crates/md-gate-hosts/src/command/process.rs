//! One running process. Dropping it ends its whole process group.

use std::io;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use md_gate_engine::report::{CommandEnd, quoted};
use md_gate_io::config::Mode;

use super::groups::{GLANCE, Group};
use super::pipes::{Output, Pipes};
use super::protocol::{Reply, parse};

/// What went wrong, and that in words.
pub(crate) type Failure = (CommandEnd, String);

pub(super) struct Process {
    group: Group,
    pipes: Pipes,
    mode: Mode,
    output_limit: usize,
    /// Whether something that it started held its stdout open after it had exited.
    pub(super) left_a_child: bool,
}

pub(super) enum Answer<R> {
    Reply(R),
    /// It was past the limit.
    TooLong,
}

/// How long to wait.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    pub(super) for_answer: Duration,
    /// The key of the config that sets `for_answer`.
    pub(super) key: &'static str,
    /// For stdout to close once the process has exited, as a `tee` may still be writing.
    pub(super) for_children: Duration,
}

impl Process {
    pub(super) fn start(mut command: Command, mode: Mode, output_limit: usize) -> io::Result<Self> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let group = Group::spawn(command)?;
        let pipes = (group.take_pipes().ok_or(io::ErrorKind::BrokenPipe.into()))
            .and_then(|pipes| Pipes::serve(pipes, mode, output_limit))
            .inspect_err(|_| group.end())?;
        Ok(Self {
            group,
            pipes,
            mode,
            output_limit,
            left_a_child: false,
        })
    }

    pub(super) fn exchange<R: Reply>(
        &mut self,
        input: String,
        patience: Patience,
    ) -> Result<Answer<R>, Failure> {
        let deadline = Instant::now() + patience.for_answer;
        if self.mode == Mode::Lines {
            self.skip_log::<R>(deadline)?;
        }
        // If the writer is gone, so is the process, and the answer will say so.
        drop(self.pipes.inputs.send(input));
        let (mut answer, mut exit) = (None, None);
        let (mut last_log, mut is_flooding) = (None, false);
        while answer.is_none() {
            if Instant::now() > deadline {
                return Err(self.overdue(patience, last_log, is_flooding));
            }
            match self.pipes.outputs.recv_timeout(GLANCE) {
                Ok(Output::Text(text)) => {
                    answer = (parse(&text, self.mode).transpose()).map(|reply| match reply {
                        Ok(reply) => Ok(Answer::Reply(reply)),
                        Err(why) => Err((CommandEnd::Nonsense, why)),
                    });
                    last_log = Some(text);
                }
                Ok(Output::Flooding) => is_flooding = true,
                Ok(Output::TooLong) => answer = Some(Ok(Answer::TooLong)),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {
                    if let Ok(Some(_)) = self.group.try_wait()
                        && exit.get_or_insert_with(Instant::now).elapsed()
                            >= patience.for_children.min(patience.for_answer / 2)
                    {
                        self.left_a_child = true;
                        self.end();
                    }
                }
            }
        }
        if self.mode == Mode::Lines
            && let Some(answer) = answer
        {
            return answer;
        }
        let status = self.group.wait_until(deadline);
        let status = status.ok_or_else(|| self.overdue(patience, None, false))?;
        (answer.filter(|_| status.success())).unwrap_or_else(|| Err(self.crash(status)))
    }

    /// Passes over what was written since the last answer.
    fn skip_log<R: Reply>(&self, deadline: Instant) -> Result<(), Failure> {
        let is_log = |output| matches!(output, Output::Text(line) if matches!(parse::<R>(&line, self.mode), Ok(None)));
        let waiting = self.pipes.outputs.try_iter();
        match waiting
            .take_while(|_| Instant::now() < deadline)
            .all(is_log)
        {
            true => Ok(()),
            false => Err((
                CommandEnd::Nonsense,
                "it wrote more than one answer for an input".to_owned(),
            )),
        }
    }

    fn overdue(&self, patience: Patience, last_log: Option<Vec<u8>>, is_flooding: bool) -> Failure {
        if is_flooding {
            let limit = self.output_limit;
            let why = format!("it wrote more than {limit} bytes (`limits.output_bytes`)");
            return (CommandEnd::Flooded, why);
        }
        let hint = last_log.map_or(String::new(), |line| {
            let line = quoted(String::from_utf8_lossy(&line).trim_end());
            format!("; its last line, {line}, is not an answer")
        });
        let why = format!("it did not answer in time (`{}`){hint}", patience.key);
        (CommandEnd::Hung, why)
    }

    fn crash(&self, status: ExitStatus) -> Failure {
        self.end();
        (CommandEnd::Crashed, self.pipes.stderr.describe(status))
    }

    fn end(&self) {
        self.group.end();
        self.pipes.close();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
