//! The lines that go to a client and back.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use md_gate_engine::{Error, Outcome, lock};
use md_gate_io::interrupt;
use serde::Deserialize;
use serde_json::json;

use crate::command::input::Renderer;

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
pub struct Connection(Mutex<()>);

impl Connection {
    pub fn read_request(&self) -> Result<String, Error> {
        read_line().map_err(lost)
    }

    /// `input` is JSON on one line.
    fn render(&self, input: &str, limit: Duration) -> Outcome {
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
            Err(why) => {
                // The test was stopped, so the run ends with what it knows.
                interrupt();
                Outcome::CannotRun(lost(why))
            }
        }
    }

    pub fn conclude(&self, verdict: Result<String, String>) -> Result<(), Error> {
        let (Ok(report) | Err(report)) = &verdict;
        write_line(&json!({ "passed": verdict.is_ok(), "report": report }).to_string())
            .map_err(lost)
    }
}

/// The test's function, with the time that one call may take.
pub(super) struct Function(pub(super) Arc<Connection>, pub(super) Duration);

impl Renderer for Function {
    fn render(&self, input: String) -> Outcome {
        self.0.render(&input, self.1)
    }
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
