//! A configured server: its idle processes, and the worst that has become of it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use md_gate_engine::input::Json;
use md_gate_engine::report::{CommandEnd, CommandOutcome};
use md_gate_engine::{Error, Language, lock};
use md_gate_io::config::ServerConfig;
use rmcp::model::Tool;

use super::draft::Unanswered;
use super::launch::Launch;
use super::routes::Routes;
use super::session::{Patience, Reply, Session};
use super::upstream::{Strings, Upstream};
use crate::command::process::Failure;

pub struct Server {
    pub(super) subject: String,
    launch: Launch,
    pub(super) routes: Routes,
    pub(super) restarts: bool,
    idle: Mutex<Vec<Session>>,
    /// One with a tracer, in which no tool has been called.
    spare_traced: Mutex<Option<Session>>,
    /// Held during a call if the port is stated, as only one stand-in can have it.
    turn: Mutex<()>,
    outcome: Mutex<CommandOutcome>,
}

/// A tool, and arguments with nothing hostile in them.
#[derive(Clone)]
pub(super) struct PlainCall {
    pub(super) tool: String,
    pub(super) arguments: Json,
    /// False once it is known to hang or crash.
    pub(super) works: bool,
}

/// Calls a tool with arguments and a time limit, and gives the time that it took too.
pub(super) type TrialCall<'c> =
    dyn FnMut(&Json, &mut Upstream<'_, '_>, Duration) -> Result<(Reply, Duration), Failure> + 'c;

impl Server {
    pub(super) fn new(entry: &ServerConfig, launch: Launch, routes: Routes) -> Self {
        Self {
            subject: entry.subject(),
            outcome: Mutex::new(CommandOutcome::not_run(
                &entry.command.name,
                "mcp",
                &launch.run,
            )),
            launch,
            routes,
            restarts: entry.restart,
            idle: Mutex::default(),
            spare_traced: Mutex::default(),
            turn: Mutex::default(),
        }
    }

    /// Ends its processes.
    pub fn finish(&self) -> CommandOutcome {
        lock(&self.idle).clear();
        lock(&self.spare_traced).take();
        lock(&self.outcome).clone()
    }

    /// Gives what it asked for in vain, whether it could list them or not.
    pub(super) fn try_to_list(&self) -> (Result<Vec<Tool>, Failure>, BTreeSet<Unanswered>) {
        let mut upstream = self.upstream(Strings::Plain);
        let tools = self.start(&mut upstream).and_then(|mut session| {
            let tools = session.list_tools(&mut upstream, self.patience_at_start());
            tools.map_err(|(_, why)| {
                (
                    CommandEnd::CannotStart,
                    format!("cannot list its tools: {why}"),
                )
            })
        });
        (self.note(tools), upstream.unanswered)
    }

    pub(super) fn list_tools(&self) -> Result<Vec<Tool>, Error> {
        let (tools, unanswered) = self.try_to_list();
        let tools = tools.map_err(|(_, why)| {
            let hints = unanswered.iter().map(Unanswered::blocker);
            let hints = hints.map(|it| {
                format!(
                    ". Before that, {}. {}",
                    it.observed,
                    it.fix.replace('\n', " ")
                )
            });
            let hints: String = hints.collect();
            Error::at(&self.subject, why + &hints)
        })?;
        match tools.is_empty() {
            true => Err(Error::at(&self.subject, "it has no tools")),
            false => Ok(tools),
        }
    }

    pub(super) fn upstream<'a, 'f>(&'a self, strings: Strings<'a, 'f>) -> Upstream<'a, 'f> {
        Upstream::new(&self.routes, strings)
    }

    pub(super) fn start(&self, upstream: &mut Upstream<'_, '_>) -> Result<Session, Failure> {
        Session::start(&self.launch, false, upstream).map_err(|why| (CommandEnd::CannotStart, why))
    }

    pub(super) fn traced_process(&self) -> Result<Session, Failure> {
        let spare = lock(&self.spare_traced).take();
        let start = || Session::start(&self.launch, true, &mut self.upstream(Strings::Plain));
        (spare.map_or_else(start, Ok)).map_err(|why| (CommandEnd::Crashed, why))
    }

    /// `None` if it takes no tracer.
    pub(super) fn traced_language(&self) -> Option<Language> {
        // The traced process would need the same port.
        if self.is_port_shared() {
            return None;
        }
        let patience = self.patience_at_start();
        let asked = self.traced_process().and_then(|mut session| {
            if !session.has_tracer() {
                return Ok(None);
            }
            let language = session.begin_trace(patience)?;
            *lock(&self.spare_traced) = Some(session);
            Ok(Some(Language::named(&language)))
        });
        asked.unwrap_or_else(|(_, why)| {
            let note = format!("{}: its code was not followed, as {why}", self.subject);
            lock(&self.routes.notes).push(note);
            None
        })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.launch.folder
    }

    /// A process that fails is ended, and the next call gets a new one.
    pub(super) fn call(
        &self,
        plain: &PlainCall,
        arguments: &Json,
        upstream: &mut Upstream<'_, '_>,
    ) -> Result<Reply, Failure> {
        let _turn = self.take_turn();
        self.note(match self.restarts {
            true => self.call_new_process(&plain.tool, arguments, upstream),
            false => self.call_idle_process(plain, arguments, upstream),
        })
    }

    /// What it asks for as it starts is part of the input.
    fn call_new_process(
        &self,
        tool: &str,
        arguments: &Json,
        upstream: &mut Upstream<'_, '_>,
    ) -> Result<Reply, Failure> {
        let session = self.start(upstream);
        let mut session = session.map_err(|(_, why)| (CommandEnd::Crashed, why))?;
        upstream.unanswered.clear();
        session.call(tool, arguments, upstream, self.patience_at_start())
    }

    fn call_idle_process(
        &self,
        plain: &PlainCall,
        arguments: &Json,
        upstream: &mut Upstream<'_, '_>,
    ) -> Result<Reply, Failure> {
        let mut session = self.warm_process(plain)?;
        let reply = session.call(&plain.tool, arguments, upstream, self.patience())?;
        lock(&self.idle).push(session);
        Ok(reply)
    }

    /// Lends `work` a process that no other tool meets, and that is ended unless `work` succeeds.
    /// A failure in it is no outcome of the server's.
    pub(super) fn try_out<T>(
        &self,
        plain: &PlainCall,
        work: impl FnOnce(&mut TrialCall<'_>) -> Result<T, String>,
    ) -> Result<T, String> {
        let _turn = self.take_turn();
        let mut kept = None;
        let result = work(&mut |arguments, upstream, limit| {
            let mut session = match kept.take() {
                Some(session) => session,
                None if self.restarts => self.start(upstream)?,
                None => self.warm_process(plain)?,
            };
            let (most, key) = match self.restarts {
                true => self.patience_at_start(),
                false => self.patience(),
            };
            let start = Instant::now();
            let reply = session.call(&plain.tool, arguments, upstream, (most.min(limit), key))?;
            let time = start.elapsed();
            kept = (!self.restarts).then_some(session);
            Ok((reply, time))
        })?;
        lock(&self.idle).extend(kept);
        Ok(result)
    }

    fn warm_process(&self, plain: &PlainCall) -> Result<Session, Failure> {
        let idle = lock(&self.idle).pop().filter(Session::is_alive);
        let mut session =
            idle.map_or_else(|| self.start(&mut self.upstream(Strings::Plain)), Ok)?;
        // What a process asks for only once, such as a token, is then part of no input.
        if plain.works && session.called.insert(plain.tool.clone()) {
            let mut warm_up = self.upstream(Strings::Plain);
            if session
                .call(
                    &plain.tool,
                    &plain.arguments,
                    &mut warm_up,
                    self.patience_at_start(),
                )
                .is_err()
            {
                drop(session);
                session = self.start(&mut self.upstream(Strings::Plain))?;
            }
        }
        Ok(session)
    }

    fn take_turn(&self) -> Option<MutexGuard<'_, ()>> {
        self.is_port_shared().then(|| lock(&self.turn))
    }

    fn is_port_shared(&self) -> bool {
        self.launch.port.is_some() && !self.launch.is_isolated
    }

    fn patience(&self) -> Patience {
        (self.launch.limits.render_time, "limits.render_ms")
    }

    /// Also for a tool's first call, until which a server may put off its loading.
    pub(super) fn patience_at_start(&self) -> Patience {
        (self.launch.start_time, "limits.start_ms")
    }

    fn note<T>(&self, result: Result<T, Failure>) -> Result<T, Failure> {
        let (end, why) = result
            .as_ref()
            .err()
            .map_or((CommandEnd::Ok, ""), |it| (it.0, &it.1));
        lock(&self.outcome).worsen(end, why);
        result
    }
}
