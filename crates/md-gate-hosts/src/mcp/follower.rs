//! Follows one tool through the server's code, in a process that makes only its traced calls.

use std::sync::{Arc, Mutex};

use md_gate_engine::input::Json;
use md_gate_engine::{Code, SourceFile, Trace, lock};

use super::server::{PlainCall, Server};
use super::session::{Reply, Session};
use super::upstream::{Strings, Upstream};
use crate::client::traced::Numbering;
use crate::command::process::Failure;

/// Python's tracer has a call made again for as long as that leads into new files.
const MOST_REPEATS: usize = 8;

pub(super) struct Follower {
    pub(super) code: Arc<Code>,
    server: Arc<Server>,
    files: Arc<[SourceFile]>,
    plain: PlainCall,
    process: Mutex<Option<Process>>,
}

struct Process {
    session: Session,
    numbering: Numbering,
}

impl Follower {
    /// `selectors` are the values of the arguments that select an operation.
    pub(super) fn new(
        server: &Arc<Server>,
        files: Arc<[SourceFile]>,
        plain: &PlainCall,
        selectors: &[String],
    ) -> Self {
        let code = Code::default();
        code.lock().fixed_words = [selectors, &["tools/call".into(), plain.tool.clone()]].concat();
        Self {
            code: Arc::new(code),
            server: Arc::clone(server),
            files,
            plain: plain.clone(),
            process: Mutex::default(),
        }
    }

    /// A process that fails is ended, and the next call gets a new one.
    pub(super) fn call(
        &self,
        arguments: &Json,
        upstream: &mut Upstream<'_, '_>,
    ) -> Result<(Reply, Trace), Failure> {
        let mut kept = lock(&self.process);
        let process = kept.take().map_or_else(|| self.warm_process(), Ok);
        let result = process.and_then(|mut process| {
            let traced = self.trace(&mut process, arguments, upstream)?;
            *kept = (!self.server.restarts).then_some(process);
            Ok(traced)
        });
        let mut code = self.code.lock();
        // The tool's code is out of the tracer's sight, so its files are read instead.
        if code.points.is_empty() {
            let (name, text) = (self.plain.tool.clone(), String::new());
            let files = self.files.iter().cloned();
            (files.chain([SourceFile { name, text }])).for_each(|it| code.add_unfollowed(it));
        }
        result
    }

    /// With tagged answers, any other string that the tracer sees is the server's own, though a
    /// sample may have the same words.
    fn warm_process(&self) -> Result<Process, Failure> {
        let mut process = Process {
            session: self.server.traced_process()?,
            numbering: Numbering::after(&self.code),
        };
        if self.plain.works && !self.server.restarts {
            let mut upstream = self.server.upstream(Strings::Tagged);
            self.trace(&mut process, &self.plain.arguments, &mut upstream)?;
        }
        Ok(process)
    }

    fn trace(
        &self,
        Process { session, numbering }: &mut Process,
        arguments: &Json,
        upstream: &mut Upstream<'_, '_>,
    ) -> Result<(Reply, Trace), Failure> {
        let (patience, mut repeats) = (self.server.patience_at_start(), 0);
        let (reply, traced) = loop {
            session.begin_trace(patience)?;
            let reply = session.call(&self.plain.tool, arguments, upstream, patience)?;
            match session.end_trace(&upstream.take_given(), repeats < MOST_REPEATS, patience)? {
                Some(traced) => break (reply, traced),
                None => repeats += 1,
            }
        };
        let mut trace = traced.into_trace(&self.code, numbering, self.server.folder());
        let (given, output) = (arguments.to_string(), reply.texts.concat());
        trace.drop_bystanders(&self.code.lock(), &given, &output);
        Ok((reply, trace))
    }

    pub(super) fn finish(&self) {
        lock(&self.process).take();
    }
}
