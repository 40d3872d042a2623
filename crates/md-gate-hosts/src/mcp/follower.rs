//! Follows one tool through the server's code, in a process that makes only its traced calls.

use std::sync::{Arc, Mutex};

use md_gate_engine::input::Json;
use md_gate_engine::{Code, SourceFile, Trace, Tracing, lock};
use serde::de::IgnoredAny;
use serde_json::json;

use super::server::Server;
use super::session::{Reply, Session};
use super::upstream::Upstream;
use crate::client::traced::{Numbering, Traced};
use crate::command::process::Failure;

/// Python's tracer has a call made again for as long as that leads into new files.
const MOST_REPEATS: usize = 8;

pub(super) struct Follower {
    pub(super) code: Arc<Code>,
    server: Arc<Server>,
    files: Arc<[SourceFile]>,
    tool: String,
    process: Mutex<Option<(Session, Numbering)>>,
}

impl Follower {
    /// `selectors` are the values of the arguments that select an operation.
    pub(super) fn new(
        server: &Arc<Server>,
        files: Arc<[SourceFile]>,
        tool: &str,
        selectors: &[String],
    ) -> Self {
        let code = Code::default();
        code.lock().fixed_words = [selectors, &["tools/call".into(), tool.into()]].concat();
        Self {
            code: Arc::new(code),
            server: Arc::clone(server),
            files,
            tool: tool.to_owned(),
            process: Mutex::default(),
        }
    }

    pub(super) fn call(
        &self,
        arguments: &Json,
        upstream: &mut Upstream<'_, '_>,
        tracing: Tracing,
    ) -> Result<(Reply, Trace), Failure> {
        let result = self.call_process(arguments, upstream, tracing);
        let mut code = self.code.lock();
        // The tool's code is out of the tracer's sight, so its files are read instead.
        if code.points.is_empty() {
            let (name, text) = (self.tool.clone(), String::new());
            let files = self
                .files
                .iter()
                .cloned()
                .chain([SourceFile { name, text }]);
            files.for_each(|it| code.add_unfollowed(it));
        }
        result
    }

    /// A process that fails is ended, and the next call gets a new one.
    fn call_process(
        &self,
        arguments: &Json,
        upstream: &mut Upstream<'_, '_>,
        tracing: Tracing,
    ) -> Result<(Reply, Trace), Failure> {
        let (server, mut kept) = (&self.server, lock(&self.process));
        let (mut session, mut numbering) = match kept.take() {
            Some(process) => process,
            None => (server.traced_process()?, Numbering::after(&self.code)),
        };
        let (begin, mut repeats) = (json!({ "tracing": tracing }).to_string(), 0);
        let patience = server.patience_at_start();
        let (reply, traced) = loop {
            session.ask_tracer::<IgnoredAny>(&begin, patience)?;
            let reply = session.call(&self.tool, arguments, upstream, patience)?;
            let (input, may_repeat) = (upstream.take_given(), repeats < MOST_REPEATS);
            let end = format!(r#"{{"input":{input},"may_repeat":{may_repeat}}}"#);
            match session.ask_tracer::<Option<Traced>>(&end, patience)? {
                Some(traced) => break (reply, traced),
                None => repeats += 1,
            }
        };
        let trace = traced.into_trace(&self.code, &mut numbering, server.folder());
        *kept = (!server.restarts).then_some((session, numbering));
        Ok((reply, trace))
    }

    pub(super) fn finish(&self) {
        lock(&self.process).take();
    }
}
