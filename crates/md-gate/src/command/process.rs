//! One running process. Its pipes are served by threads, so that nothing it does or fails to
//! do can block the gate, and dropping it ends its whole process group.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::groups::Group;
use crate::config::Mode;
use crate::report::CommandEnd;

/// What went wrong, and that in words.
pub(super) type Failure = (CommandEnd, String);

/// JSON can spell one byte of Markdown as six.
const MOST_ESCAPED_GROWTH: usize = 6;
const KEPT_STDERR_BYTES: usize = 300;

pub(super) struct Process {
    group: Group,
    mode: Mode,
    output_limit: usize,
    inputs: Sender<String>,
    /// `None` stands for too much output.
    answers: Receiver<Option<Vec<u8>>>,
    /// Gives the end of stderr once that is closed.
    stderr: Receiver<String>,
}

impl Process {
    pub(super) fn start(mut command: Command, mode: Mode, output_limit: usize) -> io::Result<Self> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let group = Group::spawn(command)?;
        let pipes = group.take_pipes();
        let (inputs, to_write) = mpsc::channel();
        let (answered, answers) = mpsc::sync_channel(1);
        let (closed, stderr) = mpsc::channel();
        let process = Self {
            group,
            mode,
            output_limit,
            inputs,
            answers,
            stderr,
        };
        if let Some((stdin, stdout, stderr)) = pipes {
            thread::Builder::new().spawn(move || write_inputs(stdin, &to_write, mode))?;
            thread::Builder::new()
                .spawn(move || read_answers(stdout, &answered, mode, output_limit))?;
            thread::Builder::new().spawn(move || closed.send(tail_of(stderr)))?;
        }
        Ok(process)
    }

    pub(super) fn exchange(
        &mut self,
        input: String,
        time_limit: Duration,
    ) -> Result<Vec<u8>, Failure> {
        let deadline = Instant::now() + time_limit;
        let hung = || {
            (
                CommandEnd::Hung,
                format!("it did not answer within {time_limit:?} (`limits.render_ms`)"),
            )
        };
        if self.mode == Mode::Lines && self.answers.try_recv().is_ok() {
            return Err((
                CommandEnd::Nonsense,
                "it wrote more than one line for an input".to_owned(),
            ));
        }
        // If the writer is gone, so is the process, and the answer will say so.
        drop(self.inputs.send(input));
        let answer = match self.answers.recv_timeout(time_limit) {
            Ok(Some(line)) if self.mode == Mode::Lines => return Ok(line),
            Ok(Some(whole)) => Some(whole),
            Ok(None) => {
                let why = format!(
                    "it wrote more than {} bytes (`limits.output_bytes`)",
                    self.output_limit
                );
                return Err((CommandEnd::Flooded, why));
            }
            Err(RecvTimeoutError::Timeout) => return Err(hung()),
            Err(RecvTimeoutError::Disconnected) => None,
        };
        let status = self.wait_until(deadline).ok_or_else(hung)?;
        answer.filter(|_| status.success()).ok_or_else(|| {
            self.group.end();
            let said = self
                .stderr
                .recv_timeout(Duration::from_secs(1))
                .unwrap_or_default();
            let colon = if said.is_empty() { "" } else { ": " };
            (
                CommandEnd::Crashed,
                format!("it ended with {status}{colon}{said}"),
            )
        })
    }

    fn wait_until(&self, deadline: Instant) -> Option<ExitStatus> {
        let mut pause = Duration::from_micros(50);
        loop {
            match self.group.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(pause),
                outcome => return outcome.ok().flatten(),
            }
            pause = (pause * 2).min(Duration::from_millis(5));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.end();
    }
}

fn write_inputs(mut stdin: ChildStdin, inputs: &Receiver<String>, mode: Mode) -> io::Result<()> {
    match mode {
        Mode::Once => inputs
            .recv()
            .map_or(Ok(()), |input| stdin.write_all(input.as_bytes())),
        Mode::Lines => inputs
            .iter()
            .try_for_each(|input| stdin.write_all((input + "\n").as_bytes())),
    }
}

fn read_answers(
    stdout: ChildStdout,
    answers: &SyncSender<Option<Vec<u8>>>,
    mode: Mode,
    output_limit: usize,
) -> io::Result<()> {
    let mut stdout = BufReader::new(stdout);
    let most = if mode == Mode::Lines {
        output_limit.saturating_mul(MOST_ESCAPED_GROWTH)
    } else {
        output_limit
    };
    loop {
        let mut answer = Vec::new();
        let mut bounded = stdout.by_ref().take((most as u64).saturating_add(1));
        let length = match mode {
            Mode::Once => bounded.read_to_end(&mut answer)?,
            Mode::Lines => bounded.read_until(b'\n', &mut answer)?,
        };
        let has_ended = mode == Mode::Lines && length == 0;
        if has_ended
            || answers.send((length <= most).then_some(answer)).is_err()
            || mode == Mode::Once
        {
            return Ok(());
        }
    }
}

fn tail_of(mut stderr: ChildStderr) -> String {
    let (mut tail, mut chunk) = (Vec::new(), [0; 4096]);
    while let Ok(length @ 1..) = stderr.read(&mut chunk) {
        tail.extend_from_slice(&chunk[..length]);
        tail.drain(..tail.len().saturating_sub(KEPT_STDERR_BYTES));
    }
    String::from_utf8_lossy(&tail).trim().to_owned()
}
