//! The last words of a process.

use std::io::{self, Read};
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

/// Room for a stack trace, as Node.js, Go and Java write the cause before theirs.
const KEPT_BYTES: usize = 4096;

pub struct StderrTail(Receiver<String>);

impl StderrTail {
    /// Reads `stderr` on a thread, so that the process never waits to write.
    pub fn follow(mut stderr: impl Read + Send + 'static) -> io::Result<Self> {
        let (closed, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let (mut tail, mut chunk) = (Vec::new(), [0; 4096]);
            let mut is_cut = false;
            while let Ok(length @ 1..) = stderr.read(&mut chunk) {
                tail.extend_from_slice(&chunk[..length]);
                is_cut |= tail.len() > KEPT_BYTES;
                tail.drain(..tail.len().saturating_sub(KEPT_BYTES));
            }
            let mark = if is_cut { "…" } else { "" };
            closed.send(format!("{mark}{}", String::from_utf8_lossy(&tail).trim()))
        })?;
        Ok(Self(receiver))
    }

    /// Says how the process ended.
    pub fn describe(&self, status: ExitStatus) -> String {
        let said = self.0.recv_timeout(Duration::from_secs(1));
        let said = said.unwrap_or_default();
        let colon = if said.is_empty() { "" } else { ": " };
        format!("it ended with {status}{colon}{said}")
    }
}
