//! The threads that serve a process's pipes, so that nothing it does or fails to do can block
//! the gate.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;

use md_gate_io::StderrTail;
use md_gate_io::config::Mode;

/// JSON can spell one byte of Markdown as six.
const MOST_ESCAPED_GROWTH: usize = 6;

pub(super) struct Pipes {
    pub(super) inputs: Sender<String>,
    pub(super) outputs: Receiver<Output>,
    pub(super) stderr: StderrTail,
    is_over: Arc<AtomicBool>,
}

/// A line of stdout, or in `once` mode all of it.
pub(super) enum Output {
    Text(Vec<u8>),
    /// It has passed the limit, and the rest is dropped.
    Flooding,
    /// It has ended after all.
    TooLong,
}

impl Pipes {
    pub(super) fn serve(
        (stdin, stdout, stderr): (ChildStdin, ChildStdout, ChildStderr),
        mode: Mode,
        output_limit: usize,
    ) -> io::Result<Self> {
        let (inputs, to_write) = mpsc::channel();
        let (written, outputs) = mpsc::sync_channel(1);
        let is_over = Arc::new(AtomicBool::new(false));
        let stdout = Pipe(stdout, Arc::clone(&is_over));
        let stderr = Pipe(stderr, Arc::clone(&is_over));
        thread::Builder::new().spawn(move || write_inputs(stdin, &to_write, mode))?;
        thread::Builder::new().spawn(move || read_outputs(stdout, &written, mode, output_limit))?;
        Ok(Self {
            inputs,
            outputs,
            stderr: StderrTail::follow(stderr)?,
            is_over,
        })
    }

    /// Ends stdout and stderr after what they hold now, though a daemon may keep them open.
    pub(super) fn close(&self) {
        self.is_over.store(true, Ordering::Release);
    }
}

/// With the flag that [`Pipes::close`] sets.
struct Pipe<P>(P, Arc<AtomicBool>);

#[cfg(unix)]
impl<P: Read + std::os::fd::AsFd> Read for Pipe<P> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        loop {
            let is_over = self.1.load(Ordering::Acquire);
            let wait = Timespec {
                tv_sec: 0,
                tv_nsec: if is_over { 0 } else { 20_000_000 },
            };
            if poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&wait))? > 0 {
                return self.0.read(buffer);
            } else if is_over {
                return Ok(0);
            }
        }
    }
}

#[cfg(not(unix))]
impl<P: Read> Read for Pipe<P> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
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

fn read_outputs(
    stdout: impl Read,
    outputs: &SyncSender<Output>,
    mode: Mode,
    output_limit: usize,
) -> io::Result<()> {
    let mut stdout = BufReader::new(stdout);
    let send = |output| outputs.send(output).map_err(|_| io::ErrorKind::BrokenPipe);
    let most = match mode {
        Mode::Once => output_limit,
        Mode::Lines => output_limit.saturating_mul(MOST_ESCAPED_GROWTH),
    };
    loop {
        let mut text = Vec::new();
        let mut bounded = stdout.by_ref().take((most as u64).saturating_add(1));
        let length = match mode {
            Mode::Once => bounded.read_to_end(&mut text)?,
            Mode::Lines => bounded.read_until(b'\n', &mut text)?,
        };
        if mode == Mode::Lines && length == 0 {
            return Ok(());
        } else if length <= most {
            send(Output::Text(text))?;
        } else {
            send(Output::Flooding)?;
            match mode {
                Mode::Once => _ = io::copy(&mut stdout, &mut io::sink())?,
                Mode::Lines if text.ends_with(b"\n") => {}
                Mode::Lines => _ = stdout.skip_until(b'\n')?,
            }
            send(Output::TooLong)?;
        }
        if mode == Mode::Once {
            return Ok(());
        }
    }
}
