//! The lines that go to a client and back.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use md_gate_engine::{Code, Error, Outcome, Rendered, Trace, Tracing, lock};
use md_gate_io::interrupt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::traced::{Numbering, Traced};
use crate::command::input::Renderer;
use crate::command::protocol::ReaderReply;

const OVERDUE: &str = "it did not return in time (`limits.render_ms`)";

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Markdown(String),
    Rejected(String),
    Crashed(String),
    /// Only the client can stop its own function.
    Hung(()),
}

#[derive(Deserialize)]
struct Reply {
    #[serde(flatten)]
    answer: Answer,
    trace: Option<Traced>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Read {
    Reply(ReaderReply),
    Failed(Answer),
}

/// The lock is held from an input to its answer.
#[derive(Default)]
pub struct Connection(Mutex<()>);

impl Connection {
    pub fn read_request(&self) -> Result<String, Error> {
        read_line().map_err(lost)
    }

    /// Has the test's own reader, a function, read `markdown`.
    pub(super) fn read(&self, markdown: &str, limit: Duration) -> Result<Rendered, String> {
        let message = json!({ "read": markdown, "limit_ms": limit.as_millis() });
        match self
            .exchange(&message.to_string())
            .map_err(|why| why.to_string())?
        {
            Read::Reply(reply) => Ok(reply.into()),
            Read::Failed(Answer::Crashed(why)) => Err(why),
            Read::Failed(_) => Err(OVERDUE.to_owned()),
        }
    }

    fn exchange<R: DeserializeOwned>(&self, message: &str) -> Result<R, Error> {
        let _turn = lock(&self.0);
        let reply = write_line(message).and_then(|()| Ok(serde_json::from_str(&read_line()?)?));
        reply.map_err(|why| {
            // The test was stopped, so the run ends with what it knows.
            interrupt();
            lost(why)
        })
    }

    /// A pass has its report, and what it left unchecked.
    pub fn conclude(&self, verdict: Result<(String, String), String>) -> Result<(), Error> {
        let message = match verdict {
            Ok((report, gaps)) => json!({ "passed": true, "report": report, "gaps": gaps }),
            Err(report) => json!({ "passed": false, "report": report }),
        };
        write_line(&message.to_string()).map_err(lost)
    }
}

/// The test's function.
pub(super) struct Function {
    pub(super) connection: Arc<Connection>,
    /// The time that one call may take.
    pub(super) limit: Duration,
    pub(super) code: Arc<Code>,
    pub(super) numbering: Mutex<Numbering>,
    pub(super) project: PathBuf,
}

impl Function {
    /// `input` is JSON on one line.
    fn call(&self, input: &str, tracing: Option<Tracing>) -> (Outcome, Option<Trace>) {
        // A traced call may have to read the source first.
        let limit = self.limit.as_millis() * if tracing.is_some() { 5 } else { 1 };
        let tracing = json!(tracing);
        let reply = self.connection.exchange(&format!(
            r#"{{"input":{input},"limit_ms":{limit},"trace":{tracing}}}"#
        ));
        let Reply { answer, trace } = match reply {
            Ok(reply) => reply,
            Err(error) => return (Outcome::CannotRun(error), None),
        };
        let outcome = match answer {
            Answer::Markdown(markdown) => Outcome::Markdown(markdown),
            Answer::Rejected(why) => Outcome::Rejected(why),
            Answer::Crashed(why) => Outcome::Crashed(why),
            Answer::Hung(()) => Outcome::Hung(OVERDUE.to_owned()),
        };
        (
            outcome,
            trace.map(|it| it.into_trace(&self.code, &mut lock(&self.numbering), &self.project)),
        )
    }
}

impl Renderer for Function {
    fn render(&self, input: String) -> Outcome {
        self.call(&input, None).0
    }

    fn trace(&self, input: String, tracing: Tracing) -> (Outcome, Option<Trace>) {
        self.call(&input, Some(tracing))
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
