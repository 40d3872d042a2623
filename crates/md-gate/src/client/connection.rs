//! The lines that go to a client and back.

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::error::Error;
use crate::formatter::{Outcome, Processes};
use crate::sync::lock;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Markdown(String),
    Rejected(String),
    Crashed(String),
    /// Only the client can stop its own function.
    Hung(()),
}

/// The lock is held from an input to its answer.
#[derive(Default)]
pub(super) struct Connection(Mutex<()>);

impl Connection {
    pub(super) fn read_request(&self) -> Result<String, Error> {
        read_line().map_err(lost)
    }

    /// `input` is JSON on one line.
    pub(super) fn render(&self, input: &str, limit: Duration) -> Outcome {
        let _turn = lock(&self.0);
        let milliseconds = limit.as_millis();
        let answer = write_line(&format!(r#"{{"input":{input},"limit_ms":{milliseconds}}}"#))
            .and_then(|()| Ok(serde_json::from_str(&read_line()?)?));
        match answer {
            Ok(Answer::Markdown(markdown)) => Outcome::Markdown(markdown),
            Ok(Answer::Rejected(why)) => Outcome::Rejected(why),
            Ok(Answer::Crashed(why)) => Outcome::Crashed(why),
            Ok(Answer::Hung(())) => {
                Outcome::Hung("it did not return in time (`limits.render_ms`)".to_owned())
            }
            Err(why) => Outcome::CannotRun(lost(why)),
        }
    }

    pub(super) fn conclude(&self, verdict: Result<String, String>) -> Result<(), Error> {
        let (Ok(report) | Err(report)) = &verdict;
        write_line(&json!({ "passed": verdict.is_ok(), "report": report }).to_string())
            .map_err(lost)
    }
}

impl Processes for Connection {
    fn count(&self) -> usize {
        1
    }

    /// The test's process is not ours to end.
    fn shut_down(&self) {}
}

fn read_line() -> io::Result<String> {
    let mut line = String::new();
    match io::stdin().read_line(&mut line)? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ => Ok(line),
    }
}

fn write_line(line: &str) -> io::Result<()> {
    io::stdout().write_all(format!("{line}\n").as_bytes())
}

fn lost(why: io::Error) -> Error {
    Error::new(format_args!("the test does not answer: {why}"))
}
